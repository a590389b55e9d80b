#include "waveform/replay.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "waveform/signal_names.hpp"

namespace aesim {

Replay::Replay(Engine& engine, VcdReader& reader, const SignalMap& map,
               std::vector<TickObserver*> observers)
    : engine_(engine), map_(map), observers_(std::move(observers)), waveform_(reader) {
  std::vector<std::string> names;
  for (const Field& field : engine.fields()) names.push_back(field.name);
  for (const auto& [name, setting] : map.signals) {
    if (engine.has(name)) continue;
    throw Error(setting.origin + ": " + unknown_name("port or register", name, names));
  }
  for (const auto& [name, setting] : map.signals) {
    *std::ranges::find(names, name) = setting.text.substr(setting.text.starts_with('~') ? 1 : 0);
  }
  waveform_.set_scope(map.scope.given() ? find_scope(reader.variables(), map.scope.text)
                                        : likeliest_scope(reader.variables(), names));
  waveform_.set_clock(map.clock.given() ? map.clock : Setting{"clk", "the clock"});
  for (const Field& field : engine.fields()) {
    if (field.kind != SignalKind::input) continue;
    inputs_.push_back({&field, &require(field)});
    if (field.name == "rst") rst_ = inputs_.back().probe;
  }
  source_cause_ = find({{"source_cause", 4}});
}

const Probe* Replay::find(const Field& field) {
  if (const auto mapped = map_.signals.find(field.name); mapped != map_.signals.end()) {
    return &waveform_.probe(mapped->second, field.width);
  }
  const VcdVariables& all = waveform_.reader().variables();
  if (signal_in(all, waveform_.scope(), field.name) == nullptr &&
      signal_in(all, waveform_.scope(), field.name + "[0]") == nullptr) {
    return nullptr;
  }
  return &waveform_.probe({field.name, engine_.design().name}, field.width);
}

const Probe& Replay::require(const Field& field) {
  if (const Probe* probe = find(field)) return *probe;
  const std::string& scope = waveform_.scope();
  VcdVariables spare;  // the scope's signals that the design has no use for by their names
  const std::string prefix = scope.empty() ? "" : scope + '.';
  for (const VcdVariable& variable : waveform_.reader().variables()) {
    if (variable.path.starts_with(prefix) && !engine_.has(variable.path.substr(prefix.size()))) {
      spare.push_back(variable);
    }
  }
  throw Error(
      "the port " + quote(field.name) + " of " + engine_.design().name + " is not in " +
      (scope.empty() ? "the dump" : quote(scope)) +
      "; name it under [signals] in a signal map. Candidates:" +
      candidates(spare.empty() ? waveform_.reader().variables() : spare, field.name, field.width));
}

bool Replay::load_inputs() {
  do {
    if (waveform_.next_edge()) continue;
    if (started_) return false;
    throw Error(waveform_.reader().name() +
                (waveform_.edges() == 0
                     ? ": the clock never rises"
                     : ": rst is never high at an edge, so the design's state is unknown"));
  } while (!started_ && !rst_->high());
  started_ = true;
  for (const auto& [field, probe] : inputs_) field->write(probe->bits());
  // Our own dumps say why the source offered nothing. In any other, the core was just starved.
  const std::uint64_t cause = source_cause_ != nullptr ? source_cause_->bits().to_uint() : 0;
  engine_.meter().source_cause =
      cause != 0 && cause < kCauseCount ? static_cast<Cause>(cause) : Cause::starved;
  return true;
}

bool Replay::tick() {
  if (!load_inputs()) return false;
  engine_.settle();
  for (TickObserver* observer : observers_) observer->before_edge(engine_);
  engine_.tick();
  for (TickObserver* observer : observers_) observer->after_edge(engine_);
  return true;
}

}  // namespace aesim
