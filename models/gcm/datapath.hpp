// The message's way through the AES-GCM core: lengths, look-ahead, output and tag.
#pragma once

#include <algorithm>
#include <bit>

#include "engine/field.hpp"
#include "gcm/signals.hpp"
#include "primitives/byte_mask.hpp"
#include "primitives/carryless.hpp"

namespace aesim::gcm {

struct LengthCounters {
  std::uint64_t aad = 0;
  std::uint64_t text = 0;

  void declare(Declarations reg) {
    reg.add("aad", 64, aad, "bits of AAD accepted");
    reg.add("text", 64, text, "bits of text, or of a long IV, accepted");
  }

  Block block() const { return carryless::from_halves(aad, text); }

  void clock(const Command& c, const Inputs& in) {
    if (c.start || c.load_j0) aad = text = 0;
    if (!c.accept) return;
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto bytes = static_cast<std::uint64_t>(std::popcount(in.keep(lane)));
      (in.kind(lane) == Kind::aad ? aad : text) += 8 * bytes;
    }
  }
};

/// Three registers a lane, so that GHASH sees the end of a message three cycles ahead. The
/// keystream, the masks and the length block come in between the second and the third.
struct LookAhead {
  Slots stage1, stage2, stage3;  // the third is already masked, and has no `keep`

  void declare(const Declarations& unit) {
    const char* kinds = "0 nothing, 1 IV, 2 AAD, 3 text, 4 the length block";
    for (int lane = 0; lane < kLanes; ++lane) {
      int number = 0;
      for (Slot* slot : {&stage1[lane], &stage2[lane], &stage3[lane]}) {
        Declarations reg = unit.scope("lane", lane).scope("stage", ++number);
        reg.control("kind", 3, slot->kind, 0, kinds);
        reg.add("data", 128, slot->data,
                number < 3 ? "the block as it was offered" : "the block that GHASH takes next");
        if (number < 3) reg.add("keep", 16, slot->keep, "a bit for each byte that counts");
      }
    }
  }

  Backlog backlog() const {
    return {blocks_in_lane(0) + blocks_in_lane(1) == 0, stage2[1].kind == Kind::text};
  }

  /// Block i of m is multiplied by H^min(6, m - i + 1), and the blocks in sight tell which that is.
  Feed feed() const {
    const bool end_in_sight = stage1[1].kind == Kind::none || stage1[1].kind == Kind::lengths;
    int left = blocks_in_lane(0) + blocks_in_lane(1) + (end_in_sight ? 0 : 1);
    Feed result{{{stage3[0].data, stage3[1].data}}};
    for (int lane = 0; lane < kLanes; ++lane) {
      if (stage3[lane].kind != Kind::none) result.exponent[lane] = std::min(kPowers, left--);
    }
    return result;
  }

  void clock(const Command& c, const Inputs& in, const Pair& keystream, Block lengths) {
    if (!c.advance) return;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Slot& from = stage2[lane];
      const bool encrypt = from.kind == Kind::text && !c.decrypt;
      const Block hashed = encrypt ? from.data ^ keystream.lane[lane] : from.data;
      stage3[lane].data = from.kind == Kind::lengths ? lengths : keep_bytes(hashed, from.keep);
      stage3[lane].kind = from.kind;
      stage2[lane] = stage1[lane];
      stage1[lane] = {in.in_data.lane[lane], c.accept ? in.keep(lane) : std::uint16_t{0},
                      entering(c, in, lane)};
    }
  }

 private:
  int blocks_in_lane(int lane) const {
    return int{stage1[lane].kind != Kind::none} + int{stage2[lane].kind != Kind::none} +
           int{stage3[lane].kind != Kind::none};
  }

  /// The length block takes the first free lane.
  static Kind entering(const Command& c, const Inputs& in, int lane) {
    if (!c.accept) return c.append_lengths && lane == 0 ? Kind::lengths : Kind::none;
    if (in.fills(lane)) return in.kind(lane);
    return lane == 0 || in.fills(lane - 1) ? Kind::lengths : Kind::none;
  }
};

/// Stands beside the third look-ahead register, which holds the ciphertext in both directions.
struct OutputRegister {
  Delivery held;

  void declare(Declarations unit) {
    unit.control("valid", 1, held.valid, 0, "the word has text and is not yet delivered");
    for (int lane = 0; lane < kLanes; ++lane) {
      Declarations reg = unit.scope("lane", lane);
      reg.add("data", 128, held.data.lane[lane], "text XOR keystream, masked");
      reg.add("keep", 16, held.keep[lane], "a bit for each byte of text");
    }
  }

  void clock(const Command& c, const Inputs& in, const Slots& word, const Pair& keystream) {
    if (in.out_ready) held.valid = false;
    if (!c.advance) return;
    for (int lane = 0; lane < kLanes; ++lane) {
      held.keep[lane] = word[lane].kind == Kind::text ? word[lane].keep : 0;
      held.data.lane[lane] = keep_bytes(word[lane].data ^ keystream.lane[lane], held.keep[lane]);
    }
    held.valid = (held.keep[0] | held.keep[1]) != 0;
  }
};

struct Verdict {
  Block tag;
  bool valid = false;
  bool ok = false;
  bool operator==(const Verdict&) const = default;
};

/// The tag register and the comparator.
struct Mac {
  Block mask, expected;
  std::uint8_t bytes = 0;
  Verdict verdict;

  void declare(Declarations reg) {
    reg.add("mask", 128, mask, "E(J0)");
    reg.add("expected", 128, expected, "tag_in, as it came with the last word");
    reg.add("bytes", 5, bytes, "tag_bytes, as it came with the last word");
    reg.add("tag", 128, verdict.tag, "the latest tag, cut to its size");
    reg.control("valid", 1, verdict.valid, 0, "the tag was made at the latest edge");
    reg.control("ok", 1, verdict.ok, 0, "and it is the one that a decryption expected");
  }

  void clock(const Command& c, const Inputs& in, Block aes1, Block ghash) {
    verdict.valid = c.finish;
    verdict.ok = false;
    if (c.finish) {
      const auto keep = static_cast<std::uint16_t>(~(0xffffU >> bytes));
      const bool allowed = bytes == 4 || bytes == 8 || (bytes >= 12 && bytes <= 16);
      verdict.tag = keep_bytes(ghash ^ mask, keep);
      verdict.ok = c.decrypt && allowed && verdict.tag == keep_bytes(expected, keep);
    }
    if (c.store_mask) mask = aes1;
    if (c.accept && in.in_last) {
      expected = in.tag_in;
      bytes = in.tag_bytes;
    }
  }
};

}  // namespace aesim::gcm
