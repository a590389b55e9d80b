// The AES-GCM core's units wired for SystemC.
#include "gcm/core.hpp"
#include "systemc/circuit.hpp"

namespace aesim::gcm {
namespace {

template <class T>
using LaneWires = std::array<Wire<T>*, kLanes>;

template <class T>
LaneWires<T> lane_wires(Circuit& circuit, const std::string& name) {
  return {&circuit.wire<T>(name + "0"), &circuit.wire<T>(name + "1")};
}

std::string lane_name(int lane) { return "lane" + std::to_string(lane); }

/// The wires that cross from one part of the diagram to another.
struct Wires {
  explicit Wires(CircuitOf<Core>& circuit)
      : inputs(circuit.inputs()),
        command(circuit.wire<Command>("command")),
        aes(lane_wires<Block>(circuit, "aes_out")),
        word(circuit.wire<Slots>("word")),
        keystream(circuit.wire<Pair>("keystream")),
        backlog(circuit.wire<Backlog>("backlog")),
        feed(circuit.wire<Feed>("feed")),
        product(lane_wires<Product>(circuit, "product")),
        ghash(circuit.wire<Block>("ghash_out")),
        delivery(circuit.wire<Delivery>("delivery")),
        verdict(circuit.wire<Verdict>("verdict")) {}

  Wire<Inputs>& inputs;
  Wire<Command>& command;
  LaneWires<Block> aes;
  Wire<Slots>& word;  // the one that meets the keystream
  Wire<Pair>& keystream;
  Wire<Backlog>& backlog;
  Wire<Feed>& feed;
  LaneWires<Product> product;
  Wire<Block>& ghash;
  Wire<Delivery>& delivery;
  Wire<Verdict>& verdict;
};

void wire_cipher(CircuitOf<Core>& circuit, const Wires& w) {
  Core& core = circuit.core();
  const Shape shape = core.shape;
  auto& round_keys = circuit.wire<RoundKeys>("round_keys");
  auto& counters = circuit.wire<Pair>("counter_blocks");

  circuit.module("keys", [&, u = &core.keys](UnitModule& m) {
    m.clocked(
        [u](auto isa, const Command& c, const Inputs& in) { u->clock(isa, c.start, in.start_key); },
        w.command, w.inputs);
    m.drives(round_keys, [u](auto) { return u->keys(); });
  });
  circuit.module("counter", [&, u = &core.counter](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.inputs, w.ghash);
    m.drives(counters, [u](auto) { return u->blocks; });
  });
  circuit.group("aes", [&] {
    for (int lane = 0; lane < kLanes; ++lane) {
      circuit.module(lane_name(lane), [&, u = &core.aes[lane]](UnitModule& m) {
        m.clocked(
            [u, shape, lane](auto isa, const Command& c, const Pair& from, const RoundKeys& keys) {
              u->clock(isa, shape, c, from.lane[lane], keys);
            },
            w.command, counters, round_keys);
        m.drives(*w.aes[lane], [u, shape](auto) { return u->output(shape); });
      });
    }
  });
  circuit.module("crossing", [&, u = &core.crossing](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.word, *w.aes[1]);
    m.drives(
        w.keystream, [u](auto, const auto&... from) { return u->keystream(from...); }, w.word,
        *w.aes[0], *w.aes[1]);
  });
}

void wire_datapath(CircuitOf<Core>& circuit, const Wires& w) {
  Core& core = circuit.core();
  auto& lengths = circuit.wire<Block>("length_block");

  circuit.module("length", [&, u = &core.length](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.inputs);
    m.drives(lengths, [u](auto) { return u->block(); });
  });
  circuit.module("look_ahead", [&, u = &core.look_ahead](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.inputs,
              w.keystream, lengths);
    m.drives(w.word, [u](auto) { return u->stage2; });
    m.drives(w.backlog, [u](auto) { return u->backlog(); });
    m.drives(w.feed, [u](auto) { return u->feed(); });
  });
  circuit.module("out", [&, u = &core.out](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.inputs, w.word,
              w.keystream);
    m.drives(w.delivery, [u](auto) { return u->held; });
  });
  circuit.module("mac", [&, u = &core.mac](UnitModule& m) {
    m.clocked([u](auto, const auto&... from) { u->clock(from...); }, w.command, w.inputs, *w.aes[1],
              w.ghash);
    m.drives(w.verdict, [u](auto) { return u->verdict; });
  });
}

void wire_ghash(CircuitOf<Core>& circuit, const Wires& w) {
  Core& core = circuit.core();
  const LaneWires<Operands> operands = lane_wires<Operands>(circuit, "operands");

  circuit.module("powers", [&, u = &core.powers](UnitModule& m) {
    m.clocked([u](auto, const Command& c, const Block& aes0, const Product& p0,
                  const Product& p1) { u->clock(c, aes0, {{p0.value, p1.value}}); },
              w.command, *w.aes[0], *w.product[0], *w.product[1]);
    for (int lane = 0; lane < kLanes; ++lane) {
      m.drives(
          *operands[lane],
          [u, lane](auto, const Command& c, const Feed& feed, const Product& own,
                    const Product& p0) { return u->operands(lane, c, feed, own.value, p0.value); },
          w.command, w.feed, *w.product[lane], *w.product[0]);
    }
  });
  for (int lane = 0; lane < kLanes; ++lane) {
    circuit.module(lane_name(lane), [&, u = &core.multiplier[lane]](UnitModule& m) {
      m.clocked([u](auto isa, const auto&... from) { u->clock(isa, from...); }, w.command,
                *operands[lane]);
      m.drives(*w.product[lane], [u](auto) { return u->output(); });
    });
  }
  circuit.module("accumulator", [&, u = &core.accumulator](UnitModule& m) {
    m.clocked([u](auto, const Command& c, const Feed& feed, const Product& p0,
                  const Product& p1) { u->clock(c, feed, {{p0.value, p1.value}}); },
              w.command, w.feed, *w.product[0], *w.product[1]);
    m.drives(w.ghash, [u](auto) { return u->sum; });
  });
}

void wire(CircuitOf<Core>& circuit) {
  const Wires w(circuit);
  const Shape shape = circuit.core().shape;

  circuit.module("control", [&, u = &circuit.core().control](UnitModule& m) {
    m.clocked(
        [u, shape](auto, const Inputs& in, Backlog backlog, const Delivery& out,
                   const Product& p0) {
          u->clock(u->command(shape, in, backlog, out), in, backlog, p0);
        },
        w.inputs, w.backlog, w.delivery, *w.product[0]);
    m.drives(
        w.command, [u, shape](auto, const auto&... from) { return u->command(shape, from...); },
        w.inputs, w.backlog, w.delivery);
  });
  wire_cipher(circuit, w);
  wire_datapath(circuit, w);
  circuit.group("ghash", [&] { wire_ghash(circuit, w); });
  circuit.outputs([](auto, const auto&... from) { return Core::gather(from...); }, w.command,
                  w.delivery, w.verdict);
}

}  // namespace

std::unique_ptr<Circuit> elaborate(const Site& site) { return build_circuit(site, wire); }

}  // namespace aesim::gcm
