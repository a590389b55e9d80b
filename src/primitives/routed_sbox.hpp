// Up to sixteen table S-boxes, each behind a multiplexer that picks one byte of a block.
#pragma once

#include "primitives/aes_steps.hpp"

namespace aesim {

/// The result is cut into lanes of equal size, with one S-box on the last byte of each.
struct Route {
  static constexpr Byte kNothing = 0x80;
  int lane_bytes = 1;  // 1, 2 or 4
  /// For each byte of the result, the input byte that its S-box reads; kNothing if it has none.
  std::array<Byte, 16> source{};
};

/// The S-box once for each row, with its output already in that row's place in a column.
inline constexpr auto kSboxInRow = [] {
  std::array<std::array<std::uint32_t, 256>, 4> tables{};
  for (int row = 0; row < 4; ++row) {
    for (int x = 0; x < 256; ++x) tables[row][x] = std::uint32_t{kSbox[x]} << (8 * row);
  }
  return tables;
}();

/// Bytes without an S-box are zero. Columns are gathered in integers: a processor stalls when it
/// reads a vector that was just stored a byte at a time.
inline Block sub_routed(Portable, const Block& b, const Route& route) {
  const auto* in = reinterpret_cast<const Byte*>(&b);
  const auto column = [&](int c) {
    const auto cell = [&](int row) { return kSboxInRow[row][in[route.source[4 * c + row]]]; };
    if (route.lane_bytes == 4) return Word{cell(3)};
    if (route.lane_bytes == 2) return Word{cell(1) | cell(3)};
    return Word{cell(0) | cell(1) | cell(2) | cell(3)};
  };
  return Block::of(column(0), column(1), column(2), column(3));
}

#ifdef AESIM_X86
AESIM_AESNI inline Block sub_routed(Aesni isa, const Block& b, const Route& route) {
  return x86::shuffle(sub_bytes(isa, b), Block::of(route.source));
}
#endif

}  // namespace aesim
