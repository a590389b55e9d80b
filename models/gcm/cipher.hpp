// The keystream side of the AES-GCM core: counters, AES lanes and their crossing.
#pragma once

#include "engine/key_store.hpp"
#include "gcm/signals.hpp"
#include "primitives/composite_sbox.hpp"

namespace aesim::gcm {

inline constexpr int kMostRounds = round_count(256);

/// The IV encoder and the paper's registers J_0 and J_1.
struct CounterBlocks {
  Pair blocks;

  void declare(Declarations reg) {
    for (int lane = 0; lane < kLanes; ++lane) {
      reg.add("lane" + std::to_string(lane), 128, blocks.lane[lane], "the lane's next AES input");
    }
  }

  /// The first pair is zero and J0, which AES turns into H and the tag's mask.
  void clock(const Command& c, const Inputs& in, Block ghash) {
    const Block latest = blocks.lane[kLanes - 1];
    if (c.start) {
      blocks = {{Block{}, with_count(in.start_iv, 1)}};
    } else if (c.load_j0) {
      blocks = {{Block{}, ghash}};
    } else if (c.aes_advance) {
      const std::uint32_t count = __builtin_bswap32(latest.word(3).packed);
      blocks = {{with_count(latest, count + 1), with_count(latest, count + 2)}};
    }
  }

 private:
  static Block with_count(Block b, std::uint32_t count) {
    b.set_word(3, {__builtin_bswap32(count)});
    return b;
  }
};

/// An unrolled AES with registers inside and between its rounds.
struct AesLane {
  struct Round {
    Block iso, norm, sub, state;
  };
  std::array<Round, kMostRounds + 1> round;  // round 0 has only a state

  void declare(const Declarations& lane, Shape shape) {
    lane.scope("round", 0).add("state", 128, round[0].state, "the block after the first key XOR");
    for (int r = 1; r <= shape.rounds(); ++r) {
      Declarations reg = lane.scope("round", r);
      if (shape.composite) {
        reg.add("iso", 128, round[r].iso, "the S-boxes' inputs in GF((2^4)^2)");
        reg.add("norm", Lanes{16, 4, 1}, &round[r].norm, "their norms in GF(2^4)");
      }
      reg.add("sub", 128, round[r].sub, "the state after SubBytes");
      reg.add("state", 128, round[r].state, "the state after AddRoundKey");
    }
  }

  Block output(Shape shape) const { return round[shape.rounds()].state; }

  /// From the last register back, so that each reads the one before it as it was before the edge.
  void clock(auto isa, Shape shape, const Command& c, Block counter, const RoundKeys& keys) {
    if (!c.aes_advance) return;
    for (int r = shape.rounds(); r > 0; --r) {
      Round& own = round[r];
      const Block shifted = shift_rows(isa, own.sub);
      own.state = (r == shape.rounds() ? shifted : mix_columns(isa, shifted)) ^ keys[r];
      if (shape.composite) {
        namespace sbox = composite_sbox;
        own.sub = sbox::map_out(isa, sbox::multiply(isa, own.iso, sbox::invert(isa, own.norm)));
        own.iso = sbox::map_in(isa, round[r - 1].state);
        own.norm = sbox::norm(isa, own.iso);
      } else {
        own.sub = sub_bytes(isa, round[r - 1].state);
      }
    }
    round[0].state = counter ^ keys[0];
  }
};

/// After an odd number of AAD blocks the text starts in lane 1. AES lane 0 then serves data lane 1,
/// and AES lane 1 serves data lane 0 of the next word.
struct Crossing {
  bool crossed = false;
  Block held;

  void declare(Declarations reg) {
    reg.control("crossed", 1, crossed, 0, "the text began in lane 1");
    reg.add("held", 128, held, "AES lane 1's previous output");
  }

  Pair keystream(const Slots& word, Block aes0, Block aes1) const {
    return {{crossed ? held : aes0, crossed || word[0].kind != Kind::text ? aes0 : aes1}};
  }

  void clock(const Command& c, const Slots& word, Block aes1) {
    if (c.aes_advance) held = aes1;
    if (c.start) crossed = false;
    if (c.advance && word[0].kind != Kind::text && word[1].kind == Kind::text) crossed = true;
  }
};

}  // namespace aesim::gcm
