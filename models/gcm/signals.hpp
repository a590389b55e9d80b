// The ports of Lin and Chuang's AES-GCM core, and the bundles that pass between its units.
// See docs/designs/gcm.md.
#pragma once

#include <array>
#include <cstdint>

#include "engine/activity.hpp"
#include "primitives/key_window.hpp"

namespace aesim::gcm {

inline constexpr int kLanes = 2;
/// A product returns to its lane after three cycles, and so meets the sixth block after its own.
inline constexpr int kPowers = 3 * kLanes;

struct Shape {
  int key_bits = 128;
  bool composite = false;  // the ASIC's S-boxes, with a register inside

  constexpr int rounds() const { return round_count(key_bits); }
  constexpr int aes_stages() const { return 1 + rounds() * (composite ? 3 : 2); }
};

/// A block for each lane.
struct Pair {
  static constexpr int kBytes = kLanes * Block::kBytes;
  std::array<Block, kLanes> lane;
  bool operator==(const Pair&) const = default;
};

/// What a lane carries. The three that come from outside are `in_kind` plus one.
enum class Kind : std::uint8_t { none, iv, aad, text, lengths };

struct Inputs {
  bool rst, in_valid, in_last, out_ready;
  bool start_valid, start_long_iv, start_decrypt;
  std::uint8_t in_kind, tag_bytes;
  std::uint32_t in_keep;
  Pair in_data;
  KeyWindow start_key;
  Block start_iv, tag_in;

  std::uint16_t keep(int lane) const {
    return static_cast<std::uint16_t>(in_keep >> (16 - 16 * lane));
  }
  /// Only the last word may end early.
  bool fills(int lane) const { return !in_last || (lane == 0 ? in_keep : keep(1)) != 0; }
  Kind kind(int lane) const {
    const int code = in_kind >> (2 - 2 * lane) & 3;
    return code == 0 ? Kind::iv : code == 1 ? Kind::aad : Kind::text;
  }
  bool operator==(const Inputs&) const = default;
};

struct Outputs {
  bool start_ready, in_ready, out_valid, tag_valid, tag_ok;
  std::uint32_t out_keep;
  Pair out_data;
  Block tag;
  Activity activity;
};

/// What the controller tells the datapath to do at the coming edge.
struct Command {
  static constexpr std::uint8_t kNoPower = 0xff;

  bool start_ready = false;
  bool in_ready = false;
  bool start = false;                  // capture key and IV
  bool aes_advance = false;            // the counters and both AES lanes move
  bool store_h = false;                // AES lane 0 shows H
  bool store_mask = false;             // AES lane 1 shows E(J0)
  std::uint8_t power_step = kNoPower;  // 0 to 9 while the powers of H are made
  bool advance = false;                // the look-ahead registers and GHASH move
  bool accept = false;                 // and take a word from the port,
  bool append_lengths = false;         // or the length block that did not fit the last word
  bool load_j0 = false;                // GHASH has finished a long IV,
  bool finish = false;                 // or the message
  bool decrypt = false;
  Activity activity;

  bool operator==(const Command&) const = default;
};

/// One lane of a look-ahead register.
struct Slot {
  Block data;
  std::uint16_t keep = 0;
  Kind kind = Kind::none;
  bool operator==(const Slot&) const = default;
};
using Slots = std::array<Slot, kLanes>;

/// What the look-ahead registers offer to GHASH.
struct Feed {
  Pair blocks;
  std::array<std::uint8_t, kLanes> exponent{};  // of H; 0 for a lane with no block
  bool operator==(const Feed&) const = default;
};

/// What the controller needs to know of the look-ahead registers.
struct Backlog {
  bool empty = true;
  bool uses_keystream = false;  // the words that meet the keystream use up a pair of it
  bool operator==(const Backlog&) const = default;
};

/// The output register.
struct Delivery {
  Pair data;
  std::array<std::uint16_t, kLanes> keep{};
  bool valid = false;
  bool operator==(const Delivery&) const = default;
};

/// What a multiplier shows.
struct Product {
  Block value;
  bool more = false;  // another block is behind this one
  bool operator==(const Product&) const = default;
};

}  // namespace aesim::gcm
