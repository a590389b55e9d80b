// The AES-GCM core: its units wired for the native engine.
#pragma once

#include "aesim/catalog.hpp"
#include "engine/core.hpp"
#include "gcm/cipher.hpp"
#include "gcm/controller.hpp"
#include "gcm/datapath.hpp"
#include "gcm/ghash.hpp"

namespace aesim::gcm {

struct Core {
  using Inputs = gcm::Inputs;
  using Outputs = gcm::Outputs;

  Shape shape;
  Controller control;
  KeyStore keys;  // shared by the lanes; one round key a cycle keeps ahead of the first pair
  CounterBlocks counter;
  std::array<AesLane, kLanes> aes;
  Crossing crossing;
  LengthCounters length;
  LookAhead look_ahead;
  OutputRegister out;
  Powers powers;
  std::array<Multiplier, kLanes> multiplier;
  Accumulator accumulator;
  Mac mac;

  explicit Core(const DesignInfo& design);

  void declare_ports(Declarations in, Inputs& inputs, Declarations to, Outputs& outputs) const;
  void declare(const Declarations& registers);
  Labels labels() const;

  static Outputs gather(const Command& c, const Delivery& text, const Verdict& verdict) {
    return {.start_ready = c.start_ready,
            .in_ready = c.in_ready,
            .out_valid = text.valid,
            .tag_valid = verdict.valid,
            .tag_ok = verdict.ok,
            .out_keep = std::uint32_t{text.keep[0]} << 16 | text.keep[1],
            .out_data = text.data,
            .tag = verdict.tag,
            .activity = c.activity};
  }

  Outputs outputs(auto /*isa*/, const Inputs& in) const {
    return gather(control.command(shape, in, look_ahead.backlog(), out.held), out.held,
                  mac.verdict);
  }

  /// Each unit is clocked before those whose registers it reads in place.
  void clock(auto isa, const Inputs& in) {
    const Backlog backlog = look_ahead.backlog();
    const Command c = control.command(shape, in, backlog, out.held);
    const Block aes0 = aes[0].output(shape);
    const Block aes1 = aes[1].output(shape);
    const Pair keystream = crossing.keystream(look_ahead.stage2, aes0, aes1);
    const Feed feed = look_ahead.feed();
    const Pair products{{multiplier[0].product, multiplier[1].product}};

    control.clock(c, in, backlog, multiplier[0].output());
    for (int lane = 0; lane < kLanes; ++lane) {
      aes[lane].clock(isa, shape, c, counter.blocks.lane[lane], keys.keys());
      multiplier[lane].clock(isa, c,
                             powers.operands(lane, c, feed, products.lane[lane], products.lane[0]));
    }
    keys.clock(isa, c.start, in.start_key);
    counter.clock(c, in, accumulator.sum);
    mac.clock(c, in, aes1, accumulator.sum);
    powers.clock(c, aes0, products);
    accumulator.clock(c, feed, products);
    crossing.clock(c, look_ahead.stage2, aes1);
    out.clock(c, in, look_ahead.stage2, keystream);
    look_ahead.clock(c, in, keystream, length.block());
    length.clock(c, in);
  }
};

}  // namespace aesim::gcm
