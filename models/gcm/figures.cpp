// What Lin and Chuang report for their own core.
#include "explore/parts.hpp"
#include "papers/figure.hpp"

namespace aesim::gcm {

void figures(Lab& lab) {
  lab.paper("Lin");

  lab.design("gcm-fpga");
  lab.quoted("Table IV: frequency, MHz", "223.314");
  lab.simulated("eq. 1: blocks a cycle", "2", 1 / lab.interval("gcm-fpga"));
  lab.derived("Table IV: throughput, Gbit/s", "57.17", lab.peak_mbps("gcm-fpga") / 1e3);
  lab.quoted("Table IV: slices", "5944");
  lab.quoted("Table IV: BRAMs", "109");
  const int stages = make_native(lab.info("gcm-fpga"))->field("ghash.lane0.valid").width;
  lab.derived("GHASH pipeline stages", "2", stages)
      .erratum("3", "Section IV says two; section III and Tables I and II have three.");
  const double karatsuba = lab.given("LUTs in a four-level Karatsuba multiplier", "4033");
  const double schoolbook = lab.given("LUTs in a schoolbook multiplier", "8179");
  lab.derived("LUTs that Karatsuba saves, %", "50.7", percent_less(karatsuba, schoolbook));
  if (const Yosys* yosys = lab.yosys()) {
    const auto ours = yosys->estimate({gcm_multiplier(4), gcm_multiplier(0)});
    lab.synthesised("LUTs in a four-level Karatsuba multiplier", ours[0].luts);
    lab.synthesised("LUTs in a schoolbook multiplier", ours[1].luts);
    lab.synthesised("LUTs that Karatsuba saves, %", percent_less(ours[0].luts, ours[1].luts));
  }

  lab.design("gcm-asic");
  const double mbps = lab.peak_mbps("gcm-asic");
  lab.quoted("Tables V, VI: frequency, MHz", "197.239");
  lab.simulated("eq. 1: blocks a cycle", "2", 1 / lab.interval("gcm-asic"));
  lab.derived("Table VI: throughput, Gbit/s", "50.49", mbps / 1e3);
  const double kilogates = lab.given("Tables V, VI: gates, thousands", "348.986");
  lab.derived("Table VI: hardware efficiency, kbit/s a gate", "144.68", mbps / kilogates)
      .rounded("The paper divides its rounded 50.49 Gbit/s.");
  constexpr double kReference21 = 69.57;  // the other 0.18 um core of Table VI
  lab.derived("efficiency, times that of its reference 21", "2.08",
              mbps / kilogates / kReference21);
  lab.quoted("gates that the composite field saves, up to %", "25");
  if (const Yosys* yosys = lab.yosys()) {
    lab.synthesised("gates that the composite field saves, up to %",
                    percent_less(yosys->count_gates(composite_field_sbox()).nand_equivalents,
                                 yosys->count_gates(table_sbox()).nand_equivalents))
        .remark("Of one S-box.");
  }
  lab.quoted("Table V: core width, um", "6552.3");
  lab.quoted("Table V: core height, um", "6516");
  lab.quoted("Table V: chip width, um", "6928.3");
  lab.quoted("Table V: chip height, um", "6892");
  const double core = lab.given("Table V: core power, mW", "860.648");
  const double pads = lab.given("Table V: I/O pad power, mW", "605.883");
  lab.derived("power, mW", "1466.5", core + pads);
}

}  // namespace aesim::gcm
