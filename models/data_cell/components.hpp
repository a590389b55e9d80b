// How many of each component a data unit has. The units are sized from these counts, and so are
// the area tables.
#pragma once

namespace aesim::data_cell {

inline constexpr int kCells = 16;
inline constexpr int kMultipliers = kCells;  // each makes one byte of MixColumns
inline constexpr int kStandardSboxes = 4;    // one for each column
inline constexpr int kFastSboxes = kCells;

/// Which module is built: the paper's standard or high-performance one.
struct Shape {
  bool fast = false;
  bool apb = false;
  int key_bits = 128;

  constexpr int sboxes() const { return fast ? kFastSboxes : kStandardSboxes; }
  /// The state passes the S-boxes, P empties, and the cells mix.
  constexpr int steps() const {
    return (fast ? kCells / kFastSboxes : kCells / kStandardSboxes) + 2;
  }
  constexpr int key_words() const { return key_bits / 32; }
};

}  // namespace aesim::data_cell
