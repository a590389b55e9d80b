// The handshakes of a design, from the names that all designs give their ports.
#pragma once

#include <string>
#include <vector>

#include "dump_check/design_check.hpp"
#include "engine/engine.hpp"
#include "waveform/replay.hpp"

namespace aesim {

/// NAME_valid, NAME_ready if there is one, and the ports NAME and NAME_* that go with the valid.
struct Handshake {
  const Field* valid;
  const Field* ready;
  std::vector<const Field*> data;
};

inline bool is_high(const Field& pin) { return *pin.data != 0; }

inline std::vector<Handshake> handshakes(const Engine& engine, SignalKind direction) {
  std::vector<Handshake> all;
  for (const Field& valid : engine.fields()) {
    if (valid.kind != direction || !valid.name.ends_with("_valid")) continue;
    const std::string stem = valid.name.substr(0, valid.name.rfind('_') + 1);
    all.push_back({&valid, engine.has(stem + "ready") ? &engine.field(stem + "ready") : nullptr});
    for (const Field& port : engine.fields()) {
      if (port.kind != direction || &port == &valid || !(port.name + '_').starts_with(stem))
        continue;
      all.back().data.push_back(&port);
    }
  }
  return all;
}

/// The replay drives an unknown input as 0. On `rst` or a valid, that would hide a fault.
class ControlInputs {
 public:
  explicit ControlInputs(const Replay& replay) {
    for (const auto& [field, probe] : replay.inputs()) {
      if (field->name != "rst" && !field->name.ends_with("_valid")) continue;
      pins_.push_back({probe, {field->name}});
    }
  }

  void check(Edge edge) {
    for (auto& [probe, result] : pins_) {
      if (!probe->known()) result.mismatch({edge, "0 or 1", "x"});
    }
  }
  void report(DesignVerdict& verdict) const {
    for (const auto& [probe, result] : pins_) {
      if (result.first) verdict.comparisons.push_back(result);
    }
  }

 private:
  std::vector<std::pair<const Probe*, Comparison>> pins_;
};

}  // namespace aesim
