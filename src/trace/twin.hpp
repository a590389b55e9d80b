#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "drivers/testbench.hpp"
#include "trace/timeline.hpp"

namespace aesim::trace {

/// A copy of the design that gets the same inputs and no flips, so that whatever differs from it
/// is the fault's doing. Put it after the Flips.
class Twin final : public TickObserver {
 public:
  /// When a register or output differed.
  struct Reach {
    const Field* field;
    Tick first, last;
    std::size_t most_bytes;
  };

  explicit Twin(const Engine& engine)
      : fields_(engine.fields()), clean_(make_native(engine.design())), differs_(fields_.size()) {}

  void before_edge(Engine& /*engine*/) override {
    for (const Field& field : fields_) {
      if (field.kind == SignalKind::input) std::memcpy(clean(field).data, field.data, field.size());
    }
    clean_->tick();
  }

  void after_edge(Engine& engine) override {
    for (const Field& field : fields_) {
      differs_[index(field)] = std::memcmp(clean(field).data, field.data, field.size()) != 0;
      if (differs(field)) note(field, engine.counters().ticks);
    }
  }

  bool differs(const Field& field) const { return differs_[index(field)]; }
  /// The bits that are wrong now.
  Bits difference(const Field& field) const {
    Bytes bytes = field.read().bytes();
    const Bits right = clean(field).read();
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= right.bytes()[i];
    return {field.width, bytes};
  }
  /// In the order that the fault reached them.
  const std::vector<Reach>& spread() const { return spread_; }

 private:
  std::size_t index(const Field& field) const { return &field - fields_.data(); }
  const Field& clean(const Field& field) const { return clean_->fields()[index(field)]; }

  void note(const Field& field, Tick tick) {
    auto reach = std::ranges::find(spread_, &field, &Reach::field);
    if (reach == spread_.end()) reach = spread_.insert(reach, {&field, tick, tick, 0});
    const Bits wrong = difference(field);
    const std::size_t bytes = wrong.bytes().size() - std::ranges::count(wrong.bytes(), 0);
    reach->last = tick;
    reach->most_bytes = std::max(reach->most_bytes, bytes);
  }

  const std::vector<Field>& fields_;
  std::unique_ptr<Engine> clean_;
  std::vector<bool> differs_;
  std::vector<Reach> spread_;
};

}  // namespace aesim::trace
