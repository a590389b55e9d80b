#include "speed_twin.hpp"

#include <algorithm>

#include "rtl/verilated_twin.hpp"

namespace aesim {
namespace {

std::vector<Field> ports_of(const Engine& model) {
  std::vector<Field> ports = model.fields();
  std::erase_if(ports, [](const Field& field) { return field.kind == SignalKind::reg; });
  return ports;
}

TwinFlags fastest(bool vcd) {
  return {{"-O3", "--x-assign", "fast", "--x-initial", "fast"},
          {"-O3", "-march=native"},
          vcd ? "/dev/null" : ""};
}

class TwinEngine final : public Engine {
 public:
  TwinEngine(const DesignInfo& design, bool vcd)
      : Engine(design),
        lender_(make_native(design)),
        twin_(twin_source(design), vcd ? lender_->fields() : ports_of(*lender_), fastest(vcd)) {
    fields_ = ports_of(*lender_);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const std::string& name = fields_[i].name;
      const bool input = fields_[i].kind == SignalKind::input;
      (input ? all_.inputs : all_.outputs).push_back(i);
      if (name == "in_data" || name == "in_ready" || name == "out_valid" || name == "out_data" ||
          name == "cycle_end") {
        (input ? streamed_.inputs : streamed_.outputs).push_back(i);
      }
      if (name == "cycle_end") cycle_end_ = twin_.memory(i);
      if (name == "rst") rst_ = twin_.memory(i);
    }
  }

  void settle() override {
    for (const std::size_t i : moving_->inputs) twin_.copy(i, fields_[i]);
    twin_.settle();
    for (const std::size_t i : moving_->outputs) twin_.copy_back(i, fields_[i]);
  }

  void tick() override {
    settle();
    meter_.count({.cycle_end = cycle_end_ == nullptr || *cycle_end_ != 0}, *rst_ != 0);
    twin_.tick();
  }

  /// The held inputs are copied once, so that the twin pays for little but its own work.
  Moved burst(ByteView in, std::span<std::uint8_t> out) override {
    *field("in_valid").data = *field("out_ready").data = 1;
    for (const std::size_t i : all_.inputs) twin_.copy(i, fields_[i]);
    moving_ = &streamed_;
    const Moved moved = Engine::burst(in, out);
    moving_ = &all_;
    return moved;
  }

  Labels labels() const override { return {}; }
  Meter& meter() override { return meter_; }

 private:
  struct Ports {
    std::vector<std::size_t> inputs, outputs;
  };

  std::unique_ptr<Engine> lender_;  // never stepped: it lends the memory of its ports
  VerilatedTwin twin_;
  Ports all_, streamed_;
  const Ports* moving_ = &all_;
  const std::uint8_t *cycle_end_ = nullptr, *rst_ = nullptr;
  Meter meter_;
};

}  // namespace

std::unique_ptr<Engine> make_twin_engine(const DesignInfo& design, bool vcd) {
  return std::make_unique<TwinEngine>(design, vcd);
}

}  // namespace aesim
