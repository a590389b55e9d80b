#pragma once

#include "cli/message_options.hpp"
#include "traffic/traffic.hpp"

namespace aesim::cli {

/// The options that describe random traffic, but for --mode and --decrypt.
class TrafficOptions {
 public:
  explicit TrafficOptions(std::uint64_t default_blocks) { fields_.blocks = default_blocks; }

  void declare(Arguments& arguments);
  /// Reads the file of lengths, if one was named.
  Traffic traffic(const ModeOptions& mode) const;
  /// The design at --key-bits, unless its string has a key size of its own.
  DesignInfo design(const std::string& text) const;
  bool fixes_key_size() const { return key_bits_ != 0; }
  /// What --packets was given: it may be an input file.
  const std::string& packets() const { return packets_; }

 private:
  Traffic fields_;
  std::string packets_, column_;
  int key_bits_ = 0;
};

}  // namespace aesim::cli
