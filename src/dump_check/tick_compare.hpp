#pragma once

#include <vector>

#include "dump_check/design_check.hpp"
#include "dump_check/step_compare.hpp"
#include "waveform/replay.hpp"

namespace aesim {

/// Replays the whole dump, and compares the outputs and these registers at every edge.
void compare_ticks(Engine& engine, Replay& replay, const std::vector<const Field*>& registers,
                   std::vector<StepCompare>& steps, DesignVerdict& verdict);

}  // namespace aesim
