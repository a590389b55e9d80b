// The GHASH module: the powers of H, two pipelined multipliers and the accumulator.
#pragma once

#include "engine/field.hpp"
#include "gcm/signals.hpp"
#include "primitives/carryless.hpp"

namespace aesim::gcm {

/// A multiplier's inputs: I(lane, 0) and I(lane, 1) of the paper's Tables I and II. An idle
/// multiplier is given zeros, so a product that belongs to no block adds nothing to any sum.
struct Operands {
  Block a, b;
  bool block = false;  // they come from a block, and not from H alone
  bool operator==(const Operands&) const = default;
};

/// H to H^6, and the multiplexers in front of the multipliers.
struct Powers {
  std::array<Block, kPowers> stored;

  void declare(Declarations reg) {
    for (int n = 1; n <= kPowers; ++n) {
      reg.add("h" + std::to_string(n), 128, h(n), "H^" + std::to_string(n));
    }
  }

  /// A new power is used as it emerges, in the cycle that stores it.
  Operands operands(int lane, const Command& c, const Feed& feed, Block own, Block lane0) const {
    if (c.power_step == Command::kNoPower) {
      const int exponent = feed.exponent[lane];
      if (exponent == 0) return {};
      return {feed.blocks.lane[lane] ^ own, h(exponent), true};
    }
    if (c.power_step == 0 && lane == 0) return {h(1), h(1)};          // H^2
    if (c.power_step == 3) return {lane0, lane == 0 ? h(1) : lane0};  // H^3 and H^4
    if (c.power_step == 6) return {lane0, lane == 0 ? h(2) : lane0};  // H^5 and H^6
    return {};
  }

  void clock(const Command& c, Block aes0, const Pair& products) {
    if (c.store_h) h(1) = aes0;
    if (c.power_step == 3) h(2) = products.lane[0];
    for (int lane = 0; lane < kLanes; ++lane) {
      if (c.power_step == 6) h(3 + lane) = products.lane[lane];
      if (c.power_step == 9) h(5 + lane) = products.lane[lane];
    }
  }

 private:
  Block& h(int n) { return stored[n - 1]; }
  const Block& h(int n) const { return stored[n - 1]; }
};

/// A four-level Karatsuba multiplier in three stages.
struct Multiplier {
  std::uint8_t valid = 0;
  carryless::Products16 partial1{};
  carryless::Products64 partial2{};
  Block product;

  void declare(Declarations reg) {
    reg.control("valid", 3, valid, 0, "bits 0, 1, 2: partial1, partial2, product hold a block");
    reg.add("partial1", Lanes{27, 31, 4}, partial1.data(), "the 27 products of 16-bit operands");
    reg.add("partial2", Lanes{3, 127, 16}, partial2.data(), "the 3 products of 64-bit operands");
    reg.add("product", 128, product, "the reduced product");
  }

  Product output() const { return {product, (valid & 3) != 0}; }

  void clock(auto isa, const Command& c, const Operands& operands) {
    if (!c.advance && c.power_step == Command::kNoPower) return;
    product = carryless::reduce(partial2);
    partial2 = carryless::products64(partial1);
    carryless::products16(isa, operands.a, operands.b, partial1);
    valid = (valid << 1 | int{operands.block}) & 7;
  }
};

/// Adds up the products that emerge with no block to join: the paper's R1 to R6.
struct Accumulator {
  Block sum;

  void declare(Declarations reg) { reg.add("sum", 128, sum, "the finished products, added"); }

  void clock(const Command& c, const Feed& feed, const Pair& products) {
    if (c.start || c.load_j0) sum = {};
    for (int lane = 0; lane < kLanes; ++lane) {
      if (c.advance && feed.exponent[lane] == 0) sum = sum ^ products.lane[lane];
    }
  }
};

}  // namespace aesim::gcm
