// The handshakes of any design, read from whichever ports it has.
#pragma once

#include <string>

#include "engine/apb_map.hpp"
#include "engine/engine.hpp"

namespace aesim::trace {

/// What the ports showed at one edge.
struct Transfers {
  bool data_offered = false;
  bool data_in = false;
  bool data_out = false;
  bool output_refused = false;
  bool set_up_offered = false;  // a key, an IV, or the start of a GCM message
  bool key_in = false;
  bool iv_in = false;
  bool start_offered = false;
  bool start_in = false;
  // A bus takes two cycles for a word even when nothing waits.
  bool write_begins = false;
  bool reading = false;
};

class PortWatch {
 public:
  explicit PortWatch(const Engine& engine)
      : engine_(engine),
        bus_(engine.has("psel")),
        in_data_(engine.field(bus_ ? "pwdata" : "in_data")),
        out_data_(engine.field(bus_ ? "prdata" : "out_data")) {}

  bool is_bus() const { return bus_; }
  bool has_messages() const { return start_.valid != &kLow; }
  const Field& in_data() const { return in_data_; }
  const Field& out_data() const { return out_data_; }
  int words_per_block() const { return in_data_.width < 128 ? 128 / in_data_.width : 1; }
  bool in_reset() const { return *rst_ != 0; }

  Transfers sample() const { return bus_ ? sample_bus() : sample_streams(); }

 private:
  static constexpr std::uint8_t kLow = 0;

  struct Channel {
    const std::uint8_t *valid, *ready;
    bool offered() const { return *valid != 0; }
    bool moves() const { return *valid != 0 && *ready != 0; }
  };

  /// A port that the design lacks is always low.
  const std::uint8_t* pin(const std::string& name) const {
    return engine_.has(name) ? engine_.field(name).data : &kLow;
  }
  Channel channel(const std::string& name) const {
    return {pin(name + "_valid"), pin(name + "_ready")};
  }

  Transfers sample_streams() const {
    return {.data_offered = in_.offered(),
            .data_in = in_.moves(),
            .data_out = out_.moves(),
            .output_refused = out_.offered() && !out_.moves(),
            .set_up_offered = key_.offered() || iv_.offered() || start_.offered(),
            .key_in = key_.moves(),
            .iv_in = iv_.moves(),
            .start_offered = start_.offered(),
            .start_in = start_.moves()};
  }

  Transfers sample_bus() const {
    const bool allowed = *psel_ != 0 && *pslverr_ == 0;
    const auto writes = [&](int address) { return allowed && *pwrite_ != 0 && *paddr_ == address; };
    const bool reads = allowed && *pwrite_ == 0 && *paddr_ == apb::kDout;
    return {.data_offered = writes(apb::kDin),
            .data_in = writes(apb::kDin) && access_.moves(),
            .data_out = reads && access_.moves(),
            .set_up_offered = writes(apb::kKey) || writes(apb::kIv),
            .key_in = writes(apb::kKey),
            .iv_in = writes(apb::kIv),
            .write_begins = writes(apb::kDin) && !access_.offered(),
            .reading = reads};
  }

  const Engine& engine_;
  bool bus_;
  const Field &in_data_, &out_data_;
  Channel in_ = channel("in"), out_ = channel("out"), key_ = channel("key"), iv_ = channel("iv");
  Channel start_ = channel("start"), access_{pin("penable"), pin("pready")};
  const std::uint8_t *rst_ = pin("rst"), *psel_ = pin("psel"), *pwrite_ = pin("pwrite");
  const std::uint8_t *paddr_ = pin("paddr"), *pslverr_ = pin("pslverr");
};

}  // namespace aesim::trace
