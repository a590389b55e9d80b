// aesim-bench: the latency and throughput of the hardware, from simulation.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/console.hpp"
#include "cli/traffic_options.hpp"
#include "report/bench_tables.hpp"
#include "support/text.hpp"

namespace aesim::cli {
namespace {

class Bench final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("design", "DESIGN", names_, "default: every design, in its paper's key sizes");
    mode_.declare(arguments);
    options_.declare(arguments);
    arguments.number("--clock-mhz", "MHZ", clock_mhz_, 0.001, 1e6,
                     "one clock for every design, instead of each paper's");
    arguments.flag("--sweep", sweep_, "throughput against message size");
    arguments.number("--line-rate", "GBPS", line_gbps_, 0.001, 1e6,
                     "does it keep up with a MACsec port? --packets then gives the frame sizes");
    arguments.engine(engine_);
    arguments.format(format_, true);
    arguments.excludes("--sweep", {"--packets", "--line-rate"});
    arguments.excludes("--line-rate", {"--mode", "--aad-bytes"});
  }

  int run(const Arguments& arguments) override {
    traffic_ = options_.traffic(mode_);
    choose_designs();
    std::vector<Table> tables;
    if (sweep_) {
      tables = {for_people(format_) ? sweep_table(sweeps()) : sweep_rows(sweeps())};
    } else if (line_gbps_ != 0) {
      tables = {line_rate_table(line_rates(), line_gbps_)};
      if (!for_people(format_))
        std::for_each(tables[0].notes.begin() + 1, tables[0].notes.end(), say);
    } else {
      const std::vector<BenchRow> all = rows();
      tables = {throughput_table(all)};
      const auto given = [&](const char* name) { return arguments.given(name); };
      if (given("--packets") || given("--rekey-every")) tables.push_back(packet_table(all));
      if (tables.size() > 1 || given("--stall") || given("--mode"))
        tables.push_back(breakdown_table(all));
    }
    if (!for_people(format_)) tables.resize(1);
    for (const Table& table : tables)
      print((&table == tables.data() ? "" : "\n") + table.render(format_));
    for (const std::string& mismatch : mismatches_) say("aesim-bench: " + mismatch);
    return mismatches_.empty() ? kAllWell : kCheckFailed;
  }

 private:
  void choose_designs() {
    if (names_.empty()) names_ = options_.fixes_key_size() ? design_ids() : paper_designs();
    std::vector<std::string> left_out;
    for (const std::string& name : names_) {
      DesignInfo design = options_.design(name);
      if (clock_mhz_ != 0) {
        design.clock_mhz = clock_mhz_;
        design.device = "none: --clock-mhz";
      }
      const auto reason = why_unsupported(design, traffic_.mode_on(design), traffic_.decrypt);
      if (reason && line_gbps_ == 0) {
        left_out.push_back(design.name + " " + *reason);
      } else {
        designs_.push_back(design);
      }
    }
    if (designs_.empty()) throw Error(join(left_out, "; "));
    for (const std::string& line : left_out) say("left out: " + line);
  }

  template <class Work>
  void for_each_design(const char* what, Work work) {
    Progress progress(what);
    for (std::size_t i = 0; i < designs_.size(); ++i) {
      progress.show(i, designs_.size(), designs_[i].name);
      work(designs_[i]);
    }
  }

  void note(const DesignInfo& design, const std::optional<std::string>& mismatch) {
    if (mismatch) mismatches_.insert(design.name + ": " + *mismatch);
  }

  std::vector<BenchRow> rows() {
    std::vector<BenchRow> all;
    for_each_design("simulating", [&](const DesignInfo& design) {
      note(design, all.emplace_back(bench(design, engine_, traffic_)).mismatch());
    });
    return all;
  }

  std::vector<Sweep> sweeps() {
    std::vector<Sweep> all;
    for_each_design("sweeping", [&](const DesignInfo& design) {
      for (const BenchRow& point : all.emplace_back(sweep(design, engine_, traffic_)).points) {
        note(design, point.mismatch());
      }
    });
    return all;
  }

  std::vector<LineRateRow> line_rates() {
    std::set<std::uint64_t> frames(traffic_.lengths.begin(), traffic_.lengths.end());
    if (frames.empty()) frames = {kUsualFrames.begin(), kUsualFrames.end()};
    std::vector<LineRateRow> all;
    for_each_design("sending frames", [&](const DesignInfo& design) {
      for (const std::uint64_t frame : frames) {
        note(design,
             all.emplace_back(line_rate(design, engine_, traffic_, line_gbps_, frame)).mismatch);
      }
    });
    return all;
  }

  std::vector<std::string> names_;
  ModeOptions mode_;
  TrafficOptions options_{Traffic{}.blocks};
  double clock_mhz_ = 0, line_gbps_ = 0;
  bool sweep_ = false;
  EngineKind engine_ = EngineKind::systemc;
  Format format_ = Format::table;

  Traffic traffic_;
  std::vector<DesignInfo> designs_;
  std::set<std::string> mismatches_;
};

}  // namespace
}  // namespace aesim::cli

int main(int argc, char** argv) {
  std::vector<aesim::cli::NamedCommand> commands;
  commands.push_back({"", "", std::make_unique<aesim::cli::Bench>()});
  return aesim::cli::run_program(
      "aesim-bench",
      "Latency and throughput of AES architectures, simulated and checked by OpenSSL.",
      std::move(commands), argc, argv);
}
