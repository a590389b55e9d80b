#include <optional>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "dump_check/delivery_list.hpp"
#include "io/output_file.hpp"
#include "report/check_report.hpp"
#include "waveform/replay.hpp"

namespace aesim::cli {
namespace {

void print_with_blocks(const CheckReport& report, DeliveryList& blocks, Format format) {
  if (format == Format::json) {
    const std::string object = to_json(report.json);
    print(object.substr(0, object.rfind("\n}")) + ",\n  \"blocks\": [");
  }
  blocks.read_back(print);
  print(format == Format::json ? "\n  ]\n}\n" : (blocks.empty() ? "" : "\n") + report.text);
}

class Check final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("dump", "DUMP.vcd", dump_, "a VCD, or - for standard input");
    arguments.require("dump");
    arguments.flag("--list-signals", list_signals_, "only show what the dump has");
    arguments.text("--map", "FILE", map_, "a signal map, which may hold any of the flags below");
    declare_setting(arguments, "scope", "SCOPE", "where to look for signals first");
    declare_setting(arguments, "clock", "S", "sampled at its rising edges (default clk)");
    for (const CheckFlag& flag : check_flags()) {
      if (flag.meta != nullptr) {
        declare_setting(arguments, flag.name, flag.meta, flag.help);
      } else {
        arguments.flag(std::string("--") + flag.name, switches_[flag.name], flag.help);
      }
    }
    arguments.flag("--summary", summary_, "do not list each block's times");
    arguments.text("--junit", "FILE", junit_, "also write the result as JUnit XML");
    arguments.excludes("--list-signals", {"--junit"});
    arguments.engine(engine_);
    arguments.format(format_, false);
  }

  int run(const Arguments& /*arguments*/) override {
    if (list_signals_) {
      print(signal_table(VcdReader::open(dump_)).render(format_));
      return kAllWell;
    }
    for (const auto& [name, on] : switches_) {
      if (on) flags_[name] = {"1", "--" + name};
    }
    check_distinct({dump_, map_}, {junit_});
    const CheckOptions options(map_.empty() ? SignalMap() : SignalMap::load(map_), flags_);
    std::optional<OutputFile> junit;
    if (!junit_.empty()) junit.emplace(junit_);
    VcdReader reader = VcdReader::open(dump_);
    std::unique_ptr<Engine> engine;
    if (options.has("design")) {
      engine =
          make_engine(engine_, design_in_dump(options.get("design").text, reader, options.map()));
    }

    std::optional<DeliveryList> blocks;
    const auto report_of = [&](const auto& verdict) {
      if (!verdict.early_end.empty()) say("aesim: " + verdict.early_end);
      return check_report(verdict, reader);
    };
    if (!engine && !summary_) blocks.emplace(reader, format_);
    const auto list = [&](const Delivery& block) {
      if (blocks) blocks->add(block);
    };
    const CheckReport report = engine ? report_of(check_design(*engine, reader, options))
                                      : report_of(check_core(reader, options, list));
    if (junit) {
      junit->write(junit_xml("aesim check", report.cases));
      junit->commit();
    }
    if (blocks) {
      print_with_blocks(report, *blocks, format_);
    } else {
      print(format_ == Format::json ? to_json(report.json) : report.text);
    }
    return report.passed ? kAllWell : kCheckFailed;
  }

 private:
  void declare_setting(Arguments& arguments, const std::string& name, const std::string& meta,
                       const std::string& help) {
    const auto read = [this, name](const std::string& text) { flags_[name] = {text, "--" + name}; };
    arguments.parsed("--" + name, meta, read, help);
  }

  std::string dump_, map_, junit_;
  Settings flags_;
  std::map<std::string, bool> switches_;
  bool list_signals_ = false, summary_ = false;
  EngineKind engine_ = EngineKind::native;
  Format format_ = Format::table;
};

}  // namespace

NamedCommand check_command() {
  return {"check", "Check a core's waveform against AES, or against a design",
          std::make_unique<Check>()};
}

}  // namespace aesim::cli
