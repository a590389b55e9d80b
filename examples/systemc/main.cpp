// aesim's SystemC module and a Verilated design side by side, on the same clock and inputs.
#include <aesim/systemc.hpp>
#include <iostream>
#include <random>

#include "Vdut.h"

using sc_core::sc_signal;
using Block = aesim::PortType<128>;

struct Outputs {
  sc_signal<bool> in_ready, out_valid;
  sc_signal<Block> out_data;
};

int sc_main(int, char*[]) {
  const sc_core::sc_time period(10, sc_core::SC_NS);
  sc_core::sc_clock clk("clk", period, 0.5, period / 2);
  sc_signal<bool> rst, in_valid, out_ready;
  sc_signal<Block> in_data, in_key;
  Outputs expected, observed;

  aesim::SystemcModule model("model", "subpipe");
  model.clk(clk);
  model.input<1>("rst")(rst);
  model.input<1>("in_valid")(in_valid);
  model.input<128>("in_data")(in_data);
  model.input<128>("in_key")(in_key);
  model.input<1>("out_ready")(out_ready);
  model.output<1>("in_ready")(expected.in_ready);
  model.output<1>("out_valid")(expected.out_valid);
  model.output<128>("out_data")(expected.out_data);

  Vdut dut("dut");
  dut.clk(clk);
  dut.rst(rst);
  dut.in_valid(in_valid);
  dut.in_data(in_data);
  dut.in_key(in_key);
  dut.out_ready(out_ready);
  dut.in_ready(observed.in_ready);
  dut.out_valid(observed.out_valid);
  dut.out_data(observed.out_data);

  std::mt19937 random(1);
  const auto random_block = [&] {
    Block block;
    for (int word = 0; word < 4; ++word) block.set_word(word, random());
    return block;
  };
  const auto agrees = [&](const char* port, const auto& ours, const auto& theirs) {
    if (ours.read() == theirs.read()) return true;
    std::cout << port << " differs after tick " << model.counters().ticks << std::hex
              << "\n  expected  " << ours.read() << "\n  observed  " << theirs.read() << "\n";
    return false;
  };

  for (int edge = 0; edge < 1000; ++edge) {
    rst = edge == 0;
    in_valid = random() % 4 != 0;
    out_ready = random() % 4 != 0;
    in_data = random_block();
    in_key = random_block();
    sc_core::sc_start(period);  // the rising edge is in the middle

    if (!agrees("in_ready", expected.in_ready, observed.in_ready)) return 1;
    if (!agrees("out_valid", expected.out_valid, observed.out_valid)) return 1;
    if (expected.out_valid && !agrees("out_data", expected.out_data, observed.out_data)) return 1;
  }
  dut.final();
  std::cout << "matched on " << model.counters().blocks_out << " blocks\n";
  return 0;
}
