// The tables of aesim-bench.
#pragma once

#include "report/table.hpp"
#include "traffic/line_rate.hpp"
#include "traffic/sweep.hpp"

namespace aesim {

/// Cycles by cause.
Value::Object breakdown(const Measurement& measured);

/// The three have the same rows, and show different columns of them.
Table throughput_table(const std::vector<BenchRow>& rows);
Table packet_table(const std::vector<BenchRow>& rows);
Table breakdown_table(const std::vector<BenchRow>& rows);

/// For programs: a row for each design and message size.
Table sweep_rows(const std::vector<Sweep>& sweeps);
/// For people: a row for each design.
Table sweep_table(const std::vector<Sweep>& sweeps);

/// The rows of one design are neighbours. The notes give the verdict.
Table line_rate_table(const std::vector<LineRateRow>& rows, double line_gbps);

}  // namespace aesim
