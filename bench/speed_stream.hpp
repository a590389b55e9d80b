// The two things that aesim-speed times.
#pragma once

#include <memory>
#include <optional>

#include "drivers/driver.hpp"
#include "judge/openssl_cipher.hpp"
#include "trace/vcd_writer.hpp"

namespace aesim {

/// Bulk AES-128-ECB, for about that many seconds.
double openssl_blocks_per_second(double seconds);

/// One endless message through the design's ordinary driver; every Stream of a design gets the
/// same one. Only the simulation is timed. OpenSSL checks its output between the timed stretches.
class Stream {
 public:
  struct Rates {
    double blocks_per_second, cycles_per_second;
  };

  /// With `vcd`, every port and register is written to /dev/null.
  Stream(std::unique_ptr<Engine> engine, bool vcd);

  /// Sends the first few hundred blocks, untimed, and returns the cycles that they took.
  std::uint64_t warm_up();
  Rates run_for(double seconds);
  /// Ends the message. True if OpenSSL agreed with all of it.
  bool finish();

 private:
  std::vector<TickObserver*> observers(bool vcd);
  /// Returns the seconds that the simulation took.
  double send(std::size_t bytes);
  void check(ByteView expected);

  std::unique_ptr<Engine> engine_;
  std::optional<OutputFile> vcd_file_;
  std::optional<VcdWriter> vcd_;
  Testbench bench_;
  Collector output_;
  std::unique_ptr<Driver> driver_;
  Random random_;
  Message message_;
  OpensslCipher openssl_;
  std::size_t piece_bytes_ = 16 * kBlockBytes;
  Bytes owed_;
  bool equal_ = true;
};

}  // namespace aesim
