#pragma once

#include <cstdint>
#include <vector>

#include "dump_check/design_check.hpp"
#include "dump_check/step_compare.hpp"
#include "waveform/replay.hpp"

namespace aesim {

/// For a core whose timing is not the design's. The design is given each word that the core
/// accepted, and is never refused an output. The two must deliver the same words; the core's come
/// `offset` ticks later, unless its sink held it up.
void compare_blocks(Engine& engine, Replay& replay, std::int64_t offset,
                    std::vector<StepCompare>& steps, DesignVerdict& verdict);

}  // namespace aesim
