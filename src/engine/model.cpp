#include "aesim/model.hpp"

#include "engine/engine.hpp"
#include "engine/snapshot.hpp"
#include "support/text.hpp"

namespace aesim {
namespace {

const Field& field_of(const Engine& engine, SignalId id) {
  const auto index = static_cast<std::size_t>(id);
  if (index >= engine.fields().size()) {
    throw Error(engine.design().name + " has no signal number " + std::to_string(index));
  }
  return engine.fields()[index];
}

}  // namespace

Model::Model(std::string_view design)
    : engine_(make_native(describe(design))),
      signals_(engine_->fields().begin(), engine_->fields().end()) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

const DesignInfo& Model::design() const { return engine_->design(); }
const std::vector<Signal>& Model::signals() const { return signals_; }
const Counters& Model::counters() const { return engine_->counters(); }

SignalId Model::find(std::string_view name) const {
  return static_cast<SignalId>(&engine_->field(name) - engine_->fields().data());
}

void Model::set(SignalId input, const Bits& value) {
  const Field& field = field_of(*engine_, input);
  if (field.kind != SignalKind::input) throw Error(quote(field.name) + " is not an input");
  field.write(value);
  settled_ = false;
}

void Model::set(std::string_view input, std::uint64_t value) {
  set(input, Bits(engine_->field(input).width, value));
}

Bits Model::peek(SignalId signal) const {
  const Field& field = field_of(*engine_, signal);
  if (field.kind == SignalKind::output && !settled_) {
    engine_->settle();
    settled_ = true;
  }
  return field.read();
}

void Model::poke(SignalId reg, const Bits& value) {
  engine_of(*this).poke(field_of(*engine_, reg), value);
}

void Model::tick() { engine_of(*this).tick(); }
void Model::reset() { engine_of(*this).reset(); }
std::string Model::snapshot() const { return save_snapshot(*engine_); }
void Model::restore(std::string_view snapshot) { load_snapshot(engine_of(*this), snapshot); }

Engine& engine_of(Model& model) {
  model.settled_ = false;
  return *model.engine_;
}

}  // namespace aesim
