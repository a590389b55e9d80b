// aesim-speed: how fast the simulator itself runs, beside OpenSSL's bulk AES in the same run.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "drivers/driver.hpp"
#include "judge/openssl_cipher.hpp"

namespace aesim::cli {
namespace {

constexpr int kRounds = 7;
/// OpenSSL's best size: long enough to hide its call, and still inside the first-level cache.
constexpr std::size_t kPieceBytes = 16384;

/// This thread's processor time, which other work on the machine disturbs least.
double seconds_now() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double openssl_blocks_per_second(double seconds) {
  Random random;
  OpensslCipher cipher({.key = random.bytes(16)});
  const Bytes text = random.bytes(kPieceBytes);
  constexpr int kCalls = 64;
  double bytes = 0;
  const double start = seconds_now();
  do {
    for (int i = 0; i < kCalls; ++i) bytes += static_cast<double>(cipher.update(text).size());
  } while (seconds_now() - start < seconds);
  return bytes / kBlockBytes / (seconds_now() - start);
}

/// One endless message through the design's ordinary driver. Only the simulation is timed;
/// OpenSSL checks its output between the timed stretches.
class Stream {
 public:
  Stream(const DesignInfo& design, EngineKind kind, Isa isa)
      : engine_(make_engine(kind, design, isa)),
        bench_(*engine_),
        driver_(make_driver(bench_, output_)),
        message_{design.modes.front(), false, random_.bytes(design.key_bits / 8),
                 random_.bytes(design.modes.front() == Mode::gcm ? 12 : 0)},
        openssl_(message_) {
    driver_->begin(message_);
  }

  /// Returns blocks a second and cycles a second.
  std::pair<double, double> run_for(double seconds) {
    double spent = 0;
    const Counters before = engine_->counters();
    while (spent < seconds) {
      const Bytes text = random_.bytes(piece_bytes_);
      const double start = seconds_now();
      driver_->update(text);
      const double taken = seconds_now() - start;
      spent += taken;
      if (taken < seconds / 20 && piece_bytes_ < 4 * kPieceBytes) piece_bytes_ *= 2;
      check(openssl_.update(text));
    }
    const Counters& after = engine_->counters();
    return {static_cast<double>(after.blocks_in - before.blocks_in) / spent,
            static_cast<double>(after.cycles - before.cycles) / spent};
  }

  bool finish() {
    driver_->end();
    driver_->drain();
    check({});
    return equal_ && owed_.empty() && output_.outcome.tag == openssl_.finish();
  }

 private:
  void check(ByteView expected) {
    owed_.insert(owed_.end(), expected.begin(), expected.end());
    const auto [got, want] = std::ranges::mismatch(output_.text, owed_);
    equal_ &= got == output_.text.end();
    owed_.erase(owed_.begin(), want);
    output_.text.clear();
  }

  std::unique_ptr<Engine> engine_;
  Testbench bench_;
  Collector output_;
  std::unique_ptr<Driver> driver_;
  Random random_;
  Message message_;
  OpensslCipher openssl_;
  std::size_t piece_bytes_ = 16 * kBlockBytes;
  Bytes owed_;
  bool equal_ = true;
};

class Speed final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("design", "DESIGN", names_, "default: every design");
    arguments.parsed(
        "--engine", "systemc|native",
        [this](const std::string& text) { engines_ = {parse_engine(text)}; }, "default: both");
    arguments.number("--seconds", "S", seconds_, 0.001, 3600, "to time each row (default 0.35)");
    arguments.format(format_, true);
  }

  int run(const Arguments& /*arguments*/) override {
    if (names_.empty()) names_ = design_ids();
    std::vector<DesignInfo> designs;
    std::ranges::transform(names_, std::back_inserter(designs), describe);
    Table table{{{"design", "design"},
                 {"engine", "engine"},
                 {"isa", "isa"},
                 {"cycles_per_second", "cycles\na second", 0},
                 {"blocks_per_second", "blocks\na second", 0},
                 {"openssl_blocks_per_second", "OpenSSL\nblocks a second", 0},
                 {"times_slower_than_openssl", "times slower\nthan OpenSSL", 1},
                 {"verified", "OpenSSL\nagrees"}},
                {}};
    table.notes = {fmt::format(
        "Medians of {} rounds on one thread, each beside the limit: bulk AES-128-ECB in {}. Every "
        "register is updated on every tick.",
        kRounds, openssl_version())};
    measure_all(designs, table);
    print(table.render(format_));
    if (!verified_) say("aesim-speed: an output differs from OpenSSL's");
    return verified_ ? kAllWell : kCheckFailed;
  }

 private:
  void measure_all(const std::vector<DesignInfo>& designs, Table& table) {
    Progress progress("timing");
    for (const DesignInfo& design : designs) {
      progress.show(&design - designs.data(), designs.size(), design.name);
      for (const EngineKind engine : engines_) {
        for (const Isa isa : available_isas()) {
          if (isa == chosen_isa() || (isa < chosen_isa() && engine == EngineKind::native)) {
            table.rows.push_back(measure(design, engine, isa));
          }
        }
      }
    }
  }

  Value::Object measure(const DesignInfo& design, EngineKind engine, Isa isa) {
    Stream stream(design, engine, isa);
    std::vector<double> blocks, cycles, limit, ratio;
    for (int round = 0; round < kRounds; ++round) {
      limit.push_back(openssl_blocks_per_second(seconds_ / kRounds / 4));
      const auto [block_rate, cycle_rate] = stream.run_for(seconds_ / kRounds);
      blocks.push_back(block_rate);
      cycles.push_back(cycle_rate);
      ratio.push_back(limit.back() / block_rate);
    }
    const bool verified = stream.finish();
    verified_ &= verified;
    return {{"design", design.name},
            {"engine", to_string(engine)},
            {"isa", to_string(isa)},
            {"cycles_per_second", median(cycles)},
            {"blocks_per_second", median(blocks)},
            {"openssl_blocks_per_second", median(limit)},
            {"times_slower_than_openssl", median(ratio)},
            {"verified", verified}};
  }

  std::vector<std::string> names_;
  std::vector<EngineKind> engines_{EngineKind::native, EngineKind::systemc};
  double seconds_ = 0.35;
  Format format_ = Format::table;
  bool verified_ = true;
};

}  // namespace
}  // namespace aesim::cli

int main(int argc, char** argv) {
  std::vector<aesim::cli::NamedCommand> commands;
  commands.push_back({"", "", std::make_unique<aesim::cli::Speed>()});
  return aesim::cli::run_program("aesim-speed", "The simulator's own speed.", std::move(commands),
                                 argc, argv);
}
