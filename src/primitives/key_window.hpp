// The key schedule (FIPS 197, 5.2) as hardware runs it: a window of Nk words that moves four words
// a round. After round r it holds w[4r .. 4r + Nk - 1], so its first four words are round key r.
#pragma once

#include "primitives/aes_steps.hpp"

namespace aesim {

/// As a register it is the first Nk words. The others are always zero.
template <class Value>
struct KeyWindowOf {
  static constexpr int kBytes = 32;
  Value head;  // words 0 to 3: the round key
  Value tail;  // words 4 to 7

  bool operator==(const KeyWindowOf&) const = default;
};
using KeyWindow = KeyWindowOf<Block>;

/// How one round makes its four new words. At most one of them needs SubWord.
struct KeyStep {
  static constexpr int kNoSubWord = 4;
  int nk = 4;
  int position = 0;    // of the new word that takes SubWord: 0, 2 or kNoSubWord
  bool rotate = true;  // RotWord first; false only for AES-256's extra SubWord
  Byte rcon = 0;
};

constexpr KeyStep key_step(int key_bits, int round) {
  constexpr std::array<Byte, 11> kRcon{0, 1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};
  // A counter that was upset may name any round.
  const auto rcon = [&](int i) { return i >= 0 && i <= 10 ? kRcon[i] : Byte{0}; };
  if (key_bits == 128) return {4, 0, true, rcon(round)};
  if (key_bits == 256) {
    return round % 2 == 1 ? KeyStep{8, 0, true, rcon((round + 1) / 2)} : KeyStep{8, 0, false, 0};
  }
  if (round % 3 == 0) return {6, KeyStep::kNoSubWord, true, 0};
  return {6, round % 3 == 1 ? 0 : 2, true, rcon((2 * round + 2) / 3)};
}

inline Word last_word(const KeyWindow& window, KeyStep step) {
  return step.nk == 4 ? window.head.word(3) : window.tail.word(step.nk == 6 ? 1 : 3);
}

/// The four new words without their SubWord term: Nam's P0..P3.
inline Block p_words(const KeyWindow& window, KeyStep step) {
  constexpr Block::WordVector kZero{};
  const Word rcon = Word::of(step.rcon, 0, 0, 0);
  const Word last = last_word(window, step);
  auto p = window.head.words;
  if (step.position == 2) {  // the chain of XORs starts again at word 2
    p ^= __builtin_shufflevector(p, kZero, 4, 0, 4, 2);
    return Block{p} ^ Block::of(last, last, rcon, rcon);
  }
  p ^= __builtin_shufflevector(kZero, p, 3, 4, 5, 6);
  p ^= __builtin_shufflevector(kZero, p, 2, 3, 4, 5);
  const Word first = step.position == 0 ? rcon : last;
  return Block{p} ^ Block::of(first, first, first, first);
}

/// What enters the key schedule's four S-boxes, after RotWord where the round has one.
/// A round with no SubWord feeds them the rotated last word and ignores the result.
inline Word sub_word_input(const KeyWindow& window, KeyStep step) {
  Word w = last_word(window, step);
  if (step.position == 2) w = w ^ window.head.word(0) ^ window.head.word(1);
  return step.rotate ? rotate_left(w, 1) : w;
}

/// The next window, from the last one's tail, its P words and its SubWord.
inline KeyWindow finish_window(Block tail, Block p, Word subword, KeyStep step) {
  const Word early = step.position == 0 ? subword : Word{};
  const Word late = step.position <= 2 ? subword : Word{};
  const Block fresh = p ^ Block::of(early, early, late, late);
  if (step.nk == 4) return {fresh, {}};
  if (step.nk == 8) return {tail, fresh};
  return {{__builtin_shufflevector(tail.words, fresh.words, 0, 1, 4, 5)},
          {__builtin_shufflevector(fresh.words, Block::WordVector{}, 2, 3, 4, 5)}};
}

/// A whole step in one piece of logic.
KeyWindow next_window(auto isa, const KeyWindow& window, KeyStep step) {
  return finish_window(window.tail, p_words(window, step),
                       sub_word(isa, sub_word_input(window, step)), step);
}

}  // namespace aesim
