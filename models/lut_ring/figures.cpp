// What Qin, Sasao and Iguchi report for their own designs.
#include <fmt/format.h>

#include "lut_ring/roms.hpp"
#include "papers/figure.hpp"

namespace aesim::lut_ring {
namespace {

constexpr double kKbitsAnM4k = 4;
constexpr const char* kCut = "The paper cuts the next digit off.";
constexpr const char* kFromCut = "The paper divides its shortened throughput.";

/// A design's row of Table 2, on the EP1S20.
struct Row {
  const char *design, *logic_elements, *m4ks, *kbits, *mhz, *gbps, *efficiency;
};

struct Ours {
  double logic_elements, kbits, mbps;
  Figure &throughput, &efficiency;

  double mbps_a_kbit() const { return mbps / kbits; }
};

Ours add(Lab& lab, const Row& row) {
  const DesignInfo info = lab.info(row.design);
  const double m4ks = count_roms(info).core_m4ks();
  const double kbits = m4ks * kKbitsAnM4k;
  const double mbps = lab.peak_mbps(row.design);
  lab.design(row.design);
  const double logic_elements = lab.given("Table 2: logic elements", row.logic_elements);
  lab.quoted("Table 2: memory for key, Kbit", "0");
  lab.derived("Table 2: memory for core, M4Ks", row.m4ks, m4ks);
  lab.derived("Table 2: memory for core, Kbit", row.kbits, kbits);
  lab.quoted("Table 2: clock, MHz", row.mhz);
  Figure& cycles = lab.simulated("Table 2: cycles", "20", lab.latency(row.design))
                       .fitted("We assume two registers a round.");
  Figure& throughput = lab.derived("Table 2: throughput, Gbit/s", row.gbps, mbps / 1e3);
  if (const int ticks = info.ticks_per_cycle; ticks > 1) {
    cycles.remark(
        fmt::format("The ring must run {} times as fast as the quoted clock, which the "
                    "paper never says: it takes {:g} ticks.",
                    ticks, ticks * lab.latency(row.design)));
    throughput.fitted(
        fmt::format("With the ring itself at the quoted clock it is {:.2f}.", mbps / 1e3 / ticks));
  }
  return {logic_elements, kbits, mbps, throughput,
          lab.derived("Table 2: efficiency, Mbit/s a Kbit", row.efficiency, mbps / kbits)};
}

/// On the smaller EP1S10 the key schedule's S-boxes are in M4Ks too.
double key_m4ks(Lab& lab, const char* design) {
  return static_cast<double>(count_roms(lab.info(design)).key) / kRomsPerM4k;
}

}  // namespace

void figures(Lab& lab) {
  constexpr double kRollingMbps = 1410, kRollingEfficiency = 44.06;  // Table 3's UF1-PP0B
  lab.paper("Qin");

  const Ours unrolled =
      add(lab, {"ring-unrolled", "12560", "80", "320", "160.05", "20.48", "64.00"});
  unrolled.throughput.erratum("20.486", kCut);
  unrolled.efficiency.erratum("64.02", kFromCut);
  lab.quoted("Table 2, EP1S10: logic elements", "3886");
  lab.derived("EP1S10: M4Ks for key and core", "100",
              unrolled.kbits / kKbitsAnM4k + key_m4ks(lab, "ring-unrolled"));

  const Ours four = add(lab, {"ring-4sm", "13368", "20", "80", "43.86", "5.61", "70.13"});
  four.efficiency.erratum("70.18", kFromCut);
  lab.derived("memory saved on unrolling, %", "75", percent_less(four.kbits, unrolled.kbits));
  lab.derived("efficiency above unrolling, %", "9.6",
              percent_more(four.mbps_a_kbit(), unrolled.mbps_a_kbit()));
  lab.derived("logic elements above unrolling, %", "6",
              percent_more(four.logic_elements, unrolled.logic_elements));
  lab.derived("throughput, times UF1-PP0B's", "3.98", four.mbps / kRollingMbps);
  lab.derived("efficiency, times UF1-PP0B's", "1.59", four.mbps_a_kbit() / kRollingEfficiency);
  lab.derived("efficiency, times UF1-PP0B's, said again", "1.49",
              four.mbps_a_kbit() / kRollingEfficiency)
      .erratum("1.59", "1.49 is the 8SM's.");
  lab.quoted("Table 2, EP1S10: logic elements", "5142");
  lab.derived("Table 2, EP1S10: memory for key, M4Ks", "20", key_m4ks(lab, "ring-4sm"));
  const double small_mbps =
      128 * lab.given("Table 2, EP1S10: clock, MHz", "39.68") / lab.interval("ring-4sm");
  lab.derived("Table 2, EP1S10: throughput, Gbit/s", "5.08", small_mbps / 1e3)
      .fitted("It needs the faster ring clock too.");
  lab.derived("Table 2, EP1S10: efficiency, Mbit/s a Kbit", "63.50", small_mbps / four.kbits)
      .erratum("63.49", kFromCut);
  lab.quoted("Cyclone II: throughput, Gbit/s", "4.57");

  const Ours eight = add(lab, {"ring-8sm", "12827", "40", "160", "82.00", "10.49", "65.56"});
  eight.throughput.erratum("10.496", kCut);
  eight.efficiency.erratum("65.60", kFromCut);
  lab.derived("memory saved on unrolling, %", "50", percent_less(eight.kbits, unrolled.kbits));
  lab.derived("efficiency above unrolling, %", "2.4",
              percent_more(eight.mbps_a_kbit(), unrolled.mbps_a_kbit()))
      .erratum("2.47", "The paper's comes from its shortened efficiencies, 65.56 and 64.00.");
  lab.derived("logic elements above unrolling, %", "2",
              percent_more(eight.logic_elements, unrolled.logic_elements));
  lab.derived("throughput, times UF1-PP0B's", "7.44", eight.mbps / kRollingMbps);
  lab.derived("efficiency, times UF1-PP0B's", "1.49", eight.mbps_a_kbit() / kRollingEfficiency);
  lab.derived("EP1S10: M4Ks for key and core", "60",
              eight.kbits / kKbitsAnM4k + key_m4ks(lab, "ring-8sm"));
  lab.quoted("Cyclone II: throughput, Gbit/s", "8.00");
}

}  // namespace aesim::lut_ring
