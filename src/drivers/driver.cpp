#include "drivers/driver.hpp"

#include "drivers/block_driver.hpp"
#include "drivers/gcm_driver.hpp"

namespace aesim {

std::unique_ptr<Driver> make_driver(Testbench& bench, Sink& sink) {
  if (bench.engine().has("start_valid")) return make_gcm_driver(bench, sink);
  if (bench.engine().has("psel")) return make_block_driver(bench, sink, make_apb_port);
  return make_block_driver(bench, sink, make_stream_port);
}

void check_fits(const DesignInfo& design, const Message& message) {
  check_message(message);
  if (const auto reason = why_unsupported(design, message.mode, message.decrypt)) {
    throw Error(design.name + " " + *reason);
  }
  if (8 * message.key.size() != static_cast<std::size_t>(design.key_bits)) {
    throw Error(design.name + " is built for a " + std::to_string(design.key_bits) +
                "-bit key, not a " + std::to_string(8 * message.key.size()) + "-bit one");
  }
}

}  // namespace aesim
