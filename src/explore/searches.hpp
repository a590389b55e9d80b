// The searches of `aesim explore`. docs/explore.md says what each measures.
#pragma once

#include <optional>
#include <vector>

#include "report/plot.hpp"
#include "report/table.hpp"
#include "synthesis/yosys.hpp"
#include "traffic/benchmark.hpp"

namespace aesim {

/// A table of points, whose notes give the verdict.
struct Findings {
  Table table;
  std::optional<Plot> plot{};
  std::vector<std::string> mismatches{};  // with OpenSSL, in the simulations
};

/// Nam's Algorithm 1.
Findings search_cuts(const Yosys& yosys, EngineKind engine, int key_bits);
Findings compare_key_schedules(const Yosys& yosys);

Findings search_karatsuba_depths(const Yosys& yosys);

struct Needs {
  std::optional<double> least_gbps;
  std::optional<std::uint64_t> most_luts;
};

/// Only the designs that meet the needs are listed, but the front is that of them all.
Findings search_designs(const Yosys& yosys, EngineKind engine, const std::vector<DesignInfo>& all,
                        const Traffic& traffic, const Needs& needs);
Findings compare_sboxes(const Yosys& yosys);

/// Adds an estimate's fields to a point, and its label.
Value::Object with_estimate(Value::Object point, const Estimate& estimate, const Yosys& yosys);
/// What a table of estimates is, with the same label.
std::string estimates_title(const std::string& what, const Yosys& yosys);

}  // namespace aesim
