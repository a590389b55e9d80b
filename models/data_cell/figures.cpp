// What Mangard, Aigner and Dominikus report for their two modules.
#include <array>

#include "data_cell/components.hpp"
#include "papers/figure.hpp"

namespace aesim::data_cell {
namespace {

/// A module's column of Table 1 or 2, and its row of Table 3. Areas are in gate equivalents.
struct Published {
  const char *design, *table;
  Shape shape;
  const char *sboxes, *multiplexors, *data_unit, *total, *cycles, *mbps;
  std::array<const char*, 10> shares;  // in percent, in the order of the table's rows
};

/// Returns the module's area.
double add(Lab& lab, const Published& paper) {
  const std::string table = std::string(paper.table) + ": ";
  lab.design(paper.design);
  const auto counted = [&](const std::string& what, const char* published, int ours,
                           const char* each) {
    lab.derived(table + what, published, ours);
    return ours * lab.given(table + what + ", GE each", each);
  };
  const double sboxes = counted("S-boxes", paper.sboxes, paper.shape.sboxes(), "392");
  const double multipliers = counted("multipliers", "16", kMultipliers, "212");
  const double cells = counted("data cells without multiplier", "16", kCells, "87");
  const double multiplexors = lab.given(table + "multiplexors, GE", paper.multiplexors);
  const double data_unit = sboxes + multipliers + cells + multiplexors;
  lab.derived(table + "data unit, GE", paper.data_unit, data_unit);
  const double generator = lab.given(table + "key generator, GE", "1503");
  const double storage = lab.given(table + "key storage, GE", "691");
  lab.derived(table + "key unit, GE", "2194", generator + storage);
  const double cbc = lab.given(table + "CBC register, GE", "1623");
  const double apb = lab.given(table + "APB interface, GE", "246");
  const double total = data_unit + generator + storage + cbc + apb;
  lab.derived(table + "total (also Table 3), GE", paper.total, total);

  const std::array<std::pair<const char*, double>, 10> parts{{{"S-boxes", sboxes},
                                                              {"multipliers", multipliers},
                                                              {"data cells", cells},
                                                              {"multiplexors", multiplexors},
                                                              {"data unit", data_unit},
                                                              {"key generator", generator},
                                                              {"key storage", storage},
                                                              {"key unit", generator + storage},
                                                              {"CBC register", cbc},
                                                              {"APB interface", apb}}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    lab.derived(table + parts[i].first + ", %", paper.shares[i], 100 * parts[i].second / total);
  }

  lab.quoted("frequency, MHz", "64");
  Figure& cycles = lab.simulated("Table 3: clock cycles", paper.cycles, lab.interval(paper.design));
  cycles.remark("This is the interval; a lone block's last word leaves three cycles later.");
  if (paper.shape.fast) cycles.fitted("The three steps of a round are assumed from 34 = 4 + 30.");
  lab.derived("Table 3: throughput, Mbit/s", paper.mbps, lab.peak_mbps(paper.design));
  return total;
}

}  // namespace

void figures(Lab& lab) {
  lab.paper("Mangard");
  const double standard =
      add(lab, {"cell-std",
                "Table 1",
                {.fast = false},
                "4",
                "384",
                "6736",
                "10799",
                "64",
                "128",
                {"14.5", "31.4", "12.9", "3.6", "62.4", "13.9", "6.4", "20.3", "15.0", "2.3"}});
  const double fast =
      add(lab, {"cell-fast",
                "Table 2",
                {.fast = true},
                "16",
                "374",
                "11430",
                "15493",
                "34",
                "241",
                {"40.5", "21.9", "9.0", "2.4", "73.8", "9.7", "4.5", "14.2", "10.5", "1.6"}});
  lab.derived("throughput above cell-std, %", "88",
              percent_more(lab.peak_mbps("cell-fast"), lab.peak_mbps("cell-std")));
  lab.derived("area above cell-std, %", "43", percent_more(fast, standard));
}

}  // namespace aesim::data_cell
