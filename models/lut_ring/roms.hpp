// The S-boxes of a LUT ring design, counted from its units.
#pragma once

#include "aesim/catalog.hpp"

namespace aesim::lut_ring {

/// An M4K has two read ports.
inline constexpr int kRomsPerM4k = 2;

struct Roms {
  int core = 0;  // in the rolling parts: the paper's "memory for core"
  int key = 0;   // in the key schedule; on the EP1S20 the paper builds these from logic

  int core_m4ks() const { return core / kRomsPerM4k; }
};

/// Throws Error if the design is of another family.
Roms count_roms(const DesignInfo& design);

}  // namespace aesim::lut_ring
