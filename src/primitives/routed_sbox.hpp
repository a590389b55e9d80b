// Up to sixteen table S-boxes, each behind a multiplexer that picks one byte of a block.
#pragma once

#include "primitives/aes_steps.hpp"

namespace aesim {

/// The result is cut into lanes of equal size, with one S-box on the last byte of each.
struct Route {
  static constexpr Byte kNothing = 0x80;
  int lane_bytes = 1;
  /// For each byte of the result, the input byte that its S-box reads; kNothing if it has none.
  std::array<Byte, 16> source{};
};

/// Bytes without an S-box are zero.
inline Block sub_routed(Portable, Block b, const Route& route) {
  const auto in = std::bit_cast<std::array<Byte, 16>>(b);
  std::array<Byte, 16> out{};
  for (int i = route.lane_bytes - 1; i < 16; i += route.lane_bytes) {
    out[i] = kSbox[in[route.source[i]]];
  }
  return Block::of(out);
}

#ifdef AESIM_X86
AESIM_AESNI inline Block sub_routed(Aesni isa, Block b, const Route& route) {
  return x86::shuffle(sub_bytes(isa, b), Block::of(route.source));
}
#endif

}  // namespace aesim
