// The register map of a block cipher on the APB. See docs/designs/data_cell.md.
#pragma once

#include <cstdint>

namespace aesim::apb {

// Byte addresses. Each access to KEY, IV, DIN or DOUT moves the next word.
inline constexpr std::uint8_t kCtrl = 0x00;
inline constexpr std::uint8_t kStatus = 0x04;
inline constexpr std::uint8_t kKey = 0x08;
inline constexpr std::uint8_t kIv = 0x0c;
inline constexpr std::uint8_t kDin = 0x10;
inline constexpr std::uint8_t kDout = 0x14;

// Bits of CTRL.
inline constexpr std::uint8_t kDecrypt = 1;
inline constexpr std::uint8_t kCbc = 2;

// Bits of STATUS.
inline constexpr std::uint8_t kEmpty = 1;
inline constexpr std::uint8_t kDone = 2;
inline constexpr std::uint8_t kKeyComplete = 4;

}  // namespace aesim::apb
