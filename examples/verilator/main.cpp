// A Verilated design and the model get the same random inputs, and their outputs are compared.
#include <aesim/model.hpp>
#include <iostream>
#include <random>

#include "Vdut.h"

// Verilator keeps a wide port in 32-bit words, least significant first.
aesim::Bits bits_of(const VlWide<4>& port) {
  aesim::Bytes bytes(16);
  for (int i = 0; i < 16; ++i) bytes[15 - i] = port[i / 4] >> i % 4 * 8 & 0xff;
  return {128, bytes};
}

int main() {
  Vdut dut;
  aesim::Model model("subpipe");
  std::mt19937 random(1);

  const auto agrees = [&](const char* port, const aesim::Bits& observed) {
    if (model.peek(port) == observed) return true;
    std::cout << port << " differs after tick " << model.counters().ticks << "\n  expected  "
              << model.peek(port).to_hex() << "\n  observed  " << observed.to_hex() << "\n";
    return false;
  };

  for (int edge = 0; edge < 1000; ++edge) {
    dut.rst = edge == 0;
    dut.in_valid = random() % 4 != 0;
    dut.out_ready = random() % 4 != 0;
    for (int word = 0; word < 4; ++word) {
      dut.in_data[word] = random();
      dut.in_key[word] = random();
    }
    dut.clk = 0;
    dut.eval();

    model.set("rst", dut.rst);
    model.set("in_valid", dut.in_valid);
    model.set("out_ready", dut.out_ready);
    model.set("in_data", bits_of(dut.in_data));
    model.set("in_key", bits_of(dut.in_key));
    if (!dut.rst) {
      if (!agrees("in_ready", aesim::Bits(1, dut.in_ready))) return 1;
      if (!agrees("out_valid", aesim::Bits(1, dut.out_valid))) return 1;
      if (dut.out_valid && !agrees("out_data", bits_of(dut.out_data))) return 1;
    }

    dut.clk = 1;
    dut.eval();
    model.tick();
  }
  dut.final();
  std::cout << "matched on " << model.counters().blocks_out << " blocks\n";
}
