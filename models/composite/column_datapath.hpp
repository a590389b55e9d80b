// The paper's proposal (2.3): a 32-bit pipeline with four S-boxes and eleven stages a round.
#pragma once

#include "composite/handshake.hpp"
#include "engine/labels.hpp"
#include "primitives/composite_sbox.hpp"

namespace aesim::composite {

/// What passes from round to round.
struct Column {
  Word word;
  bool valid = false;
  bool operator==(const Column&) const = default;
};

struct ColumnRound {
  static constexpr int kBufferStage = 4;
  static constexpr int kLastStage = 11;

  Block buffer;                 // stage 4
  std::array<Word, 3> collect;  // stages 1 to 3
  Word iso;                     // 5
  Word norm, norm_hl;           // 6
  Word inverse, inverse_hl;     // 7
  Word product;                 // 8
  Word sub, mix, state;         // 9 to 11
  std::uint8_t valid = 0;
  std::uint8_t in_column = 0, buffer_column = 0, key_column = 0;

  void declare(Declarations reg) {
    constexpr Lanes kNibbles{4, 4, 1};
    reg.control("valid", 8, valid, 0, "bit i: stage 4 + i holds a column, not a bubble");
    reg.control("in_column", 2, in_column, 0, "how many columns are collected");
    reg.control("buffer_column", 2, buffer_column, 0, "the column that the buffer gives");
    reg.control("key_column", 2, key_column, 0, "the round key word for the next column in mix");
    reg.add("collect1", 32, collect[0], "stage 1: the latest column collected");
    reg.add("collect2", 32, collect[1], "stage 2: the one before it");
    reg.add("collect3", 32, collect[2], "stage 3: the one before that");
    reg.add("buffer", 128, buffer, "stage 4: the state after ShiftRows, before SubBytes");
    reg.add("iso", 32, iso, "stage 5: four elements h*y + l of GF((2^4)^2)");
    reg.add("norm", kNibbles, &norm, "stage 6: their norms, in GF(2^4)");
    reg.add("norm_hl", 32, norm_hl, "stage 6: the elements, delayed");
    reg.add("inverse", kNibbles, &inverse, "stage 7: the inverses of the norms");
    reg.add("inverse_hl", 32, inverse_hl, "stage 7: the elements, delayed again");
    reg.add("product", 32, product, "stage 8: the elements' inverses, in GF((2^4)^2)");
    reg.add("sub", 32, sub, "stage 9: a column after ShiftRows and SubBytes");
    reg.add("mix", 32, mix, "stage 10: a column after MixColumns (none in the last round)");
    reg.add("state", 32, state, "stage 11: a column after AddRoundKey");
  }

  bool holds(int stage) const { return (valid >> (stage - kBufferStage) & 1) != 0; }
  Column output() const { return {state, holds(kLastStage)}; }

  /// The pipeline's progress as far as this round, from that of the rounds before it.
  Progress progress(bool first, const Progress& before) const {
    return {.empty = before.empty && (valid | in_column) == 0,
            .out_valid = holds(kLastStage),
            .last_word = key_column == 0,
            .mid_block = first ? in_column != 0 : before.mid_block};
  }

  /// Only at an edge where the pipeline advances. From the last stage back.
  void clock(auto isa, Column in, const Block& round_key, bool last) {
    state = mix ^ round_key.word(key_column);
    mix = last ? sub : mix_column(sub);
    sub = composite_sbox::map_out(isa, product);
    product = composite_sbox::multiply(isa, inverse_hl, inverse);
    inverse = composite_sbox::invert(isa, norm);
    inverse_hl = norm_hl;
    norm = composite_sbox::norm(isa, iso);
    norm_hl = iso;
    iso = composite_sbox::map_in(isa, buffer.word(buffer_column));

    const bool load = in.valid && in_column == 3;
    const bool more = holds(kBufferStage) && buffer_column != 3;
    key_column = (key_column + int{holds(kLastStage - 1)}) & 3;
    buffer_column = more && !load ? buffer_column + 1 : 0;
    valid = static_cast<std::uint8_t>(valid << 1 | int{load || more});

    // A bubble must not come between the columns of a block, so it ends here.
    if (!in.valid) return;
    if (load) buffer = shift_rows(isa, Block::of(collect[2], collect[1], collect[0], in.word));
    collect = {in.word, collect[0], collect[1]};
    in_column = (in_column + 1) & 3;
  }
};

/// The first key XOR, which has no register. `column` is round 1's `in_column`.
inline Column initial_round(Word data, bool accept, const RoundKeys& keys, int column) {
  return {data ^ keys[0].word(column), accept};
}

struct Pipe110 {
  using Data = Word;

  int rounds;
  std::array<ColumnRound, 14> round;  // round[0] is round 1

  explicit Pipe110(int count) : rounds(count) {}

  void declare(Declarations registers);
  Labels labels() const;

  Progress progress() const {
    Progress so_far = round[0].progress(true, {});
    // The rounds in between can only say that it is not empty.
    for (int r = 2; r < rounds && so_far.empty; ++r) so_far = round[r - 1].progress(false, so_far);
    return round[rounds - 1].progress(false, so_far);
  }
  Word output() const { return round[rounds - 1].state; }

  /// From the last round back, so that each reads the one before it as it was before the edge.
  void clock(auto isa, const Status& s, Word in_data, const RoundKeys& keys) {
    if (!s.advance) return;
    const Column first = initial_round(in_data, s.accept, keys, round[0].in_column);
    for (int r = rounds; r >= 1; --r) {
      round[r - 1].clock(isa, r == 1 ? first : round[r - 2].output(), keys[r], r == rounds);
    }
  }
};

}  // namespace aesim::composite
