#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aesim {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Reads hex as people paste it: either case, after `0x` or `128'h`, with `_`, `:` or spaces.
/// Throws Error on any other character, or on an odd number of digits.
Bytes parse_hex(std::string_view text);
std::string to_hex(ByteView bytes);

/// The value of a port or register. Bit 0 is the least significant; byte 0 is the most
/// significant, as in FIPS 197. Whatever does not fit the width throws Error.
class Bits {
 public:
  Bits() = default;
  explicit Bits(int width, std::uint64_t value = 0);
  /// `bytes` has (width + 7) / 8 bytes, most significant first.
  Bits(int width, ByteView bytes);
  /// Leading zeros may be left out.
  static Bits from_hex(int width, std::string_view text);

  int width() const { return width_; }
  const Bytes& bytes() const { return bytes_; }
  bool bit(int index) const;
  void set_bit(int index, bool value);
  std::uint64_t to_uint() const;
  /// (width + 3) / 4 lower-case digits.
  std::string to_hex() const;

  bool operator==(const Bits&) const = default;

 private:
  int width_ = 0;
  Bytes bytes_;
};

}  // namespace aesim
