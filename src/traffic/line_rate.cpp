#include "traffic/line_rate.hpp"

#include <algorithm>

namespace aesim {

LineRateRow line_rate(const DesignInfo& design, EngineKind engine, Traffic traffic,
                      double line_gbps, std::uint64_t frame_bytes) {
  if (frame_bytes <= kFrameBytesNotEncrypted) {
    throw Error("an Ethernet frame has more than 16 bytes, not " + std::to_string(frame_bytes));
  }
  const bool aes_only = std::ranges::count(design.modes, Mode::gcm) == 0;
  const std::uint64_t text = frame_bytes - kFrameBytesNotEncrypted;
  traffic.mode = aes_only ? Mode::ctr : Mode::gcm;
  traffic.aad_bytes = 12 + 16;                               // the addresses and the SecTAG
  traffic.lengths = {aes_only ? text + kBlockBytes : text};  // one block more for E(J0)
  // The steady state lies between the first frame's end and the last one's. It must hold a whole
  // number of key changes.
  const std::uint64_t frame_blocks = (traffic.lengths.front() + kBlockBytes - 1) / kBlockBytes;
  const std::uint64_t period = std::max<std::uint64_t>(traffic.rekey_every, 1);
  const std::uint64_t periods = std::max<std::uint64_t>(traffic.blocks / frame_blocks / period, 1);
  traffic.blocks = (periods * period + 1) * frame_blocks;
  const TrafficRun run = run_traffic(design, engine, traffic);
  return {design,
          frame_bytes,
          aes_only,
          run.cycles_per_message,
          frames_per_second(line_gbps, frame_bytes),
          run.mismatch};
}

}  // namespace aesim
