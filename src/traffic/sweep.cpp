#include "traffic/sweep.hpp"

#include <algorithm>

namespace aesim {
namespace {

constexpr std::uint64_t kLargestMessage = 32768;

BenchRow with_size(BenchRow row, EngineKind engine, std::uint64_t bytes) {
  row.traffic.lengths = {bytes};
  row.run = run_traffic(row.design, engine, row.traffic);
  return row;
}

std::optional<std::uint64_t> smallest_for(double share, const std::vector<BenchRow>& points,
                                          EngineKind engine) {
  const auto reaches = [&](const BenchRow& row) { return row.share_of_peak() >= share - 1e-12; };
  const auto first = std::ranges::find_if(points, reaches);
  if (first == points.end()) return std::nullopt;
  const auto enough = [&](std::uint64_t blocks) {
    const BenchRow row = with_size(*first, engine, blocks * kBlockBytes);
    if (row.run.mismatch) throw ProtocolError(row.design.name + ": " + *row.run.mismatch);
    return reaches(row);
  };
  std::uint64_t high = first->traffic.lengths.front() / kBlockBytes;
  const std::uint64_t too_few = high / 2;
  for (std::uint64_t low = too_few; high - low > 1;) {
    const std::uint64_t middle = (low + high) / 2;
    (enough(middle) ? high : low) = middle;
  }
  // With several lanes the rate is a sawtooth, so a slightly smaller message may do as well.
  const auto lanes = static_cast<std::uint64_t>(1 / first->best.interval);
  for (std::uint64_t blocks = high - 1; blocks > too_few && blocks + lanes >= high; --blocks) {
    if (enough(blocks)) high = blocks;
  }
  return high * kBlockBytes;
}

}  // namespace

Sweep sweep(const DesignInfo& design, EngineKind engine, Traffic traffic) {
  traffic.lengths = {kBlockBytes};
  Sweep result{{bench(design, engine, traffic)}};
  for (std::uint64_t bytes = 2 * kBlockBytes; bytes <= kLargestMessage; bytes *= 2) {
    result.points.push_back(with_size(result.points.front(), engine, bytes));
  }
  result.bytes_for_50_percent = smallest_for(0.5, result.points, engine);
  result.bytes_for_90_percent = smallest_for(0.9, result.points, engine);
  return result;
}

}  // namespace aesim
