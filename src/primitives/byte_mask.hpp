#pragma once

#include "primitives/block.hpp"

namespace aesim {

/// Keeps the bytes whose bit is set and clears the others. Bit 15 stands for byte 0.
inline Block keep_bytes(Block b, std::uint16_t keep) {
  const std::uint32_t first = (keep >> 8) * 0x01010101U;
  const std::uint32_t second = (keep & 0xff) * 0x01010101U;
  const Block own_bit{Block::WordVector{first, first, second, second} &
                      Block::WordVector{0x10204080, 0x01020408, 0x10204080, 0x01020408}};
  return b & Block{reinterpret_cast<Block::WordVector>(own_bit.bytes() != 0)};
}

}  // namespace aesim
