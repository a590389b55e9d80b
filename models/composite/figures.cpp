// What Abdel-hafeez, Sawalmeh and Bataineh report for their three designs.
#include "papers/figure.hpp"

namespace aesim::composite {

void figures(Lab& lab) {
  constexpr double kGateNs = 1.636;
  constexpr const char* kRounds540 = "The paper rounds 33 x 1.636 x 10 to 540 on the way.";
  lab.paper("Abdel-hafeez");

  lab.design("gf-iterative");
  const double iterative = lab.nanoseconds("gf-iterative", 1600);
  lab.simulated("eq. 2: cycles for 1 block", "10", lab.latency("gf-iterative"));
  lab.derived("eq. 2: 1 block, ns", "719.9", lab.nanoseconds("gf-iterative", 1))
      .rounded(kRounds540);
  lab.derived("eq. 3: 1,600 blocks, ns", "1151744", iterative)
      .remark("Eq. 1 lacks N on its second term; eq. 3 has it, and is right.");
  const double iterative_time = lab.given("Table 1: measured time, ns", "1181344");
  const double iterative_cells = lab.given("Table 1: logic cells", "23517");

  lab.design("gf-pipe10");
  const double pipe10 = lab.nanoseconds("gf-pipe10", 1600);
  lab.simulated("eqs. 4, 5: cycles for 1 block", "10", lab.latency("gf-pipe10"));
  lab.derived("eq. 5: 1 block, ns", "719.9", lab.nanoseconds("gf-pipe10", 1)).rounded(kRounds540);
  lab.simulated("eqs. 4, 6: cycles for 1,600 blocks", "1609", lab.cycles("gf-pipe10", 1600));
  lab.derived("eq. 6: 1,600 blocks, ns", "115822.3", pipe10);
  const double pipe10_time = lab.given("Table 1: measured time, ns", "117847.3");
  const double pipe10_cells = lab.given("Table 1: logic cells", "273570");

  lab.design("gf-pipe110");
  const double pipe110 = lab.nanoseconds("gf-pipe110", 1600);
  const double stages = lab.latency("gf-pipe110") - (lab.interval("gf-pipe110") - 1);
  lab.derived("eq. 7: pipeline stages", "110", stages);
  lab.derived("pipeline stages a round", "10", stages / 10)
      .erratum("11", "The abstract says ten; section 2.3 and the total of 110 have eleven.");
  lab.derived("eq. 8: period of 9 gates, ns", "15", 9 * kGateNs)
      .erratum("14.724", "The paper rounds it up, and its times, like ours, use 15.");
  lab.simulated("eqs. 7, 8: cycles for 1 block", "113", lab.latency("gf-pipe110"));
  lab.derived("eq. 8: 1 block, ns", "1695", lab.nanoseconds("gf-pipe110", 1));
  lab.simulated("eq. 9: cycles for 1,600 blocks", "6399", lab.cycles("gf-pipe110", 1600))
      .erratum("6509", "Eq. 9 drops its own 110 stages.");
  lab.derived("eq. 9: 1,600 blocks, ns", "95985", pipe110).erratum("97635", "6509 x 15 ns.");
  const double time = lab.given("Table 1: measured time, ns", "98107");
  const double cells = lab.given("Table 1: logic cells", "173992");
  lab.derived("throughput above gf-pipe10, %", "16", percent_more(pipe10, pipe110))
      .erratum("18.6", "The paper's figure is time saved. By Table 1, throughput is up 20%.");
  lab.derived("throughput above gf-iterative, %", "91.6", percent_more(iterative, pipe110))
      .erratum("1079.6", "The paper's figure is time saved. By Table 1, throughput is 12 times.");
  lab.derived("Table 1: time saved on gf-pipe10, %", "16.75", percent_less(time, pipe10_time));
  lab.derived("Table 1: time saved on gf-iterative, %", "91.6", percent_less(time, iterative_time))
      .rounded("The paper cuts the next digit off.");
  lab.derived("logic cells saved on gf-pipe10, %", "36", percent_less(cells, pipe10_cells));
  lab.derived("logic cells, times gf-iterative's", "7.4", cells / iterative_cells);
  lab.derived("logic cells that gf-iterative saves, %", "86", percent_less(iterative_cells, cells));
}

}  // namespace aesim::composite
