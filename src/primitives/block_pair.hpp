// Two rounds of an AES-128 pipeline in one 256-bit vector. These overloads let a round that is
// written for a Block run on a pair, with AVX2 and AES-NI, or with VAES.
#pragma once

#include "primitives/key_window.hpp"

#ifdef AESIM_X86
#include <immintrin.h>

namespace aesim {

struct BlockPair {
  using Vector = std::uint32_t __attribute__((vector_size(32)));
  alignas(32) Vector words{};

  BlockPair() = default;
  explicit BlockPair(const Vector& value) : words(value) {}
  // Not trivial, so that it is passed by address: code with and without AVX disagrees about where
  // a trivial one goes.
  BlockPair(const BlockPair& other) : words(other.words) {}
  BlockPair& operator=(const BlockPair& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    words = other.words;
    return *this;
  }

  Block half(int i) const {
    return {i == 0 ? __builtin_shufflevector(words, words, 0, 1, 2, 3)
                   : __builtin_shufflevector(words, words, 4, 5, 6, 7)};
  }
  static BlockPair of(Block first, Block second) {
    return BlockPair(__builtin_shufflevector(first.words, second.words, 0, 1, 2, 3, 4, 5, 6, 7));
  }
  friend BlockPair operator^(const BlockPair& a, const BlockPair& b) {
    return BlockPair(a.words ^ b.words);
  }
};

struct WordPair {
  Block words;  // words 0 and 1; nothing reads the other two
};

/// The numbers of the two rounds.
struct RoundPair {
  int first, second;
};

struct KeyStepPair {
  Byte first_rcon, second_rcon;
};

namespace x86 {

AESIM_AESNI inline __m256i vector(const BlockPair& b) { return reinterpret_cast<__m256i>(b.words); }
AESIM_AESNI inline BlockPair pair(__m256i v) {
  return BlockPair(reinterpret_cast<BlockPair::Vector>(v));
}

/// The same shuffle in both halves.
AESIM_AESNI inline BlockPair shuffle(const BlockPair& source, Block::ByteVector index) {
  return pair(_mm256_shuffle_epi8(vector(source),
                                  vector(BlockPair::of(Block::of(index), Block::of(index)))));
}

}  // namespace x86

AESIM_AESNI inline BlockPair shift_rows(Aesni, const BlockPair& b) {
  return x86::shuffle(b, x86::kShiftRows);
}

AESIM_AESNI inline BlockPair sub_bytes(Aesni, const BlockPair& b) {
  const BlockPair unshifted = x86::shuffle(b, x86::kInvShiftRows);
  const __m128i second = _mm256_extracti128_si256(x86::vector(unshifted), 1);
  return x86::pair(
      _mm256_set_m128i(_mm_aesenclast_si128(second, __m128i{}),
                       _mm_aesenclast_si128(x86::vector(unshifted.half(0)), __m128i{})));
}

AESIM_VAES inline BlockPair sub_bytes(Vaes, const BlockPair& b) {
  return x86::pair(
      _mm256_aesenclast_epi128(x86::vector(x86::shuffle(b, x86::kInvShiftRows)), __m256i{}));
}

AESIM_AESNI inline BlockPair mix_columns(Aesni isa, const BlockPair& b) {
  const Block second = x86::block(_mm256_extracti128_si256(x86::vector(b), 1));
  return x86::pair(_mm256_set_m128i(x86::vector(mix_columns(isa, second)),
                                    x86::vector(mix_columns(isa, b.half(0)))));
}

/// Only the second of a pair can be the last round.
BlockPair mix_unless_last(auto isa, const BlockPair& b, RoundPair round, int last) {
  const BlockPair mixed = mix_columns(isa, b);
  if (round.second != last) return mixed;
  return BlockPair(__builtin_shufflevector(mixed.words, b.words, 0, 1, 2, 3, 12, 13, 14, 15));
}

// The key schedule, for 128-bit keys alone.

constexpr KeyStepPair key_step(int key_bits, RoundPair round) {
  return {key_step(key_bits, round.first).rcon, key_step(key_bits, round.second).rcon};
}

AESIM_AESNI inline BlockPair p_words(const KeyWindowOf<BlockPair>& window, KeyStepPair step) {
  const __m256i k = x86::vector(window.head);
  const BlockPair sums = x86::pair(k ^ _mm256_slli_epi64(k, 32));
  constexpr Byte z = 0x80;  // takes no byte
  const std::uint32_t a = step.first_rcon;
  const std::uint32_t b = step.second_rcon;
  return sums ^
         x86::shuffle(sums, Block::ByteVector{z, z, z, z, z, z, z, z, 4, 5, 6, 7, 4, 5, 6, 7}) ^
         BlockPair(BlockPair::Vector{a, a, a, a, b, b, b, b});
}

/// RotWord of both last words, placed so that the ShiftRows of AESENCLAST puts them side by side.
struct ShiftedWords {
  Block bytes;
};

AESIM_AESNI inline ShiftedWords sub_word_input(const KeyWindowOf<BlockPair>& window, KeyStepPair) {
  const __m256i last =
      _mm256_permutevar8x32_epi32(x86::vector(window.head), _mm256_set1_epi64x(0x700000003));
  return {
      x86::shuffle(x86::pair(last).half(0),
                   Block::of(Block::ByteVector{1, 6, 3, 4, 5, 2, 7, 0, 1, 6, 3, 4, 5, 2, 7, 0}))};
}

AESIM_AESNI inline WordPair sub_word(Aesni, ShiftedWords words) {
  return {x86::block(_mm_aesenclast_si128(x86::vector(words.bytes), __m128i{}))};
}

AESIM_AESNI inline KeyWindowOf<BlockPair> finish_window(const BlockPair& /*tail*/,
                                                        const BlockPair& p, WordPair subword,
                                                        KeyStepPair) {
  const __m256i both = _mm256_castsi128_si256(x86::vector(subword.words));
  return {
      p ^ x86::pair(_mm256_permutevar8x32_epi32(both, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1))),
      {}};
}

}  // namespace aesim
#endif
