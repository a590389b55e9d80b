// What `aesim list` and `aesim describe` say.
#pragma once

#include "harness/engines.hpp"
#include "report/table.hpp"

namespace aesim {

Table catalog_table();

/// Simulates the design to find its latency and interval. The format is table or json.
std::string design_report(const DesignInfo& design, EngineKind engine, Format format);

}  // namespace aesim
