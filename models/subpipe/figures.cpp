// What Nam, Dung and Long report for their own designs.
#include "explore/parts.hpp"
#include "papers/figure.hpp"
#include "primitives/aes_steps.hpp"

namespace aesim::subpipe {
namespace {

/// A design's row of Tables 1 and 2.
struct Row {
  const char *design, *mhz, *cycles, *ns, *stages, *slices, *gbps, *mbps_a_slice;
};

/// The figures that need a remark in some rows.
struct Listed {
  Figure &cycles, &ns, &stages, &efficiency;
};

Listed add(Lab& lab, const Row& row) {
  const double latency = lab.latency(row.design);
  const int rounds = round_count(lab.info(row.design).key_bits);
  const int stages = static_cast<int>(latency) / rounds;
  lab.design(row.design);
  lab.quoted("Table 1: frequency, MHz", row.mhz);
  Figure& cycles = lab.simulated("Table 1: clock cycles", row.cycles, latency);
  Figure& ns = lab.derived("Tables 1, 2: latency, ns", row.ns, lab.nanoseconds(row.design, 1));
  Figure& a_round = lab.derived("Table 2: pipeline stages a round", row.stages, stages);
  const double slices = lab.given("Table 2: slices", row.slices);
  if (const Yosys* yosys = lab.yosys()) {
    const Estimate round = yosys->estimate({subpipe_round(lab.info(row.design))}).front();
    lab.synthesised("Table 1: frequency, MHz", round.fmax_mhz()).remark("Of one round.");
    lab.synthesised("Table 2: slices", rounds * round.slices()).remark("Fully packed rounds.");
  }
  lab.quoted("Table 2: BRAMs", "0");
  lab.derived("Table 2: speed, Gbit/s", row.gbps, lab.peak_mbps(row.design) / 1e3);
  return {cycles, ns, a_round,
          lab.derived("Table 2: efficiency, Mbit/s a slice", row.mbps_a_slice,
                      lab.peak_mbps(row.design) / slices)};
}

}  // namespace

void figures(Lab& lab) {
  lab.paper("Nam");
  add(lab, {"subpipe", "826", "40", "48.4", "4", "3357", "105.7", "31.48"})
      .efficiency.rounded("The paper divides its rounded 105.7 Gbit/s.");
  constexpr double kChellamNs = 71.34;
  const double ns = lab.nanoseconds("subpipe", 1);
  lab.derived("latency below Baby Chellam's, %", "47", percent_less(ns, kChellamNs))
      .erratum("32.1", "It is Baby Chellam's 71.34 ns that is 47% higher.");
  lab.quoted("LUT6 in an S-box", "32");
  lab.quoted("MUXF7 in an S-box", "16");
  lab.quoted("MUXF8 in an S-box", "8");
  if (const Yosys* yosys = lab.yosys()) {
    Estimate sbox = yosys->estimate({table_sbox()}).front();
    for (const std::string cell : {"LUT6", "MUXF7", "MUXF8"}) {
      lab.synthesised(cell + " in an S-box", sbox.cells[cell]);
    }
  }

  const Listed aes192 =
      add(lab, {"subpipe:key=192", "689", "61", "88.45", "4", "3845", "88.192", "22.93"});
  aes192.cycles.fitted("61 is 12 x 5 + 1: we use five stages a round and an input register.");
  aes192.ns.erratum("88.53", "61 cycles at 689 MHz.");
  aes192.stages.erratum("5", "Four stages a round take 48 cycles; 61 needs five.");
  aes192.efficiency.rounded("The paper cuts the next digit off.");

  add(lab, {"subpipe:key=256", "740", "42", "56.7", "3", "4416", "94.72", "21.45"})
      .ns.erratum("56.76", "42 cycles at 740 MHz.");
}

}  // namespace aesim::subpipe
