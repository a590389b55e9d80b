// What each register of the AES-GCM core holds, worked out from its control state and lengths.
#include <utility>

#include "gcm/core.hpp"

namespace aesim::gcm {
namespace {

constexpr std::array<const char*, 3> kMultiplierStages{".partial1", ".partial2", ".product"};

std::string in_lane(const char* unit, int lane) {
  return std::string(unit) + ".lane" + std::to_string(lane);
}

class Labeller {
 public:
  explicit Labeller(const Core& core)
      : core_(core),
        control_(core.control),
        ended_(control_.flushing() || control_.phase == Phase::finish),
        text_blocks_(control_.long_iv ? 0
                                      : static_cast<std::int64_t>((core.length.text + 127) / 128)),
        enciphered_(text_blocks_) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if (core.look_ahead.stage1[lane].kind == Kind::text) --enciphered_;
      if (core.look_ahead.stage2[lane].kind == Kind::text) --enciphered_;
    }
  }

  Labels all() {
    if (control_.phase == Phase::idle) return {};
    label_message();
    label_cipher();
    label_powers();
    return std::move(labels_);
  }

 private:
  void add(std::string reg, Step step, Subject subject, int round = 0,
           std::int64_t text_index = Holding::kNone) {
    labels_.push_back({.reg = std::move(reg),
                       .round = round,
                       .step = step,
                       .subject = subject,
                       .text_index = static_cast<int>(text_index)});
  }

  /// From the newest block to the oldest. The text is the newest but for the length block.
  void label_message() {
    int age = 0;
    bool lengths_next = control_.phase == Phase::drain;
    const auto visit = [&](std::string reg, Step step) {
      if (std::exchange(lengths_next, false) || control_.long_iv) {
        add(std::move(reg), step, Subject::lengths);
        return;
      }
      const std::int64_t index = age < text_blocks_ ? text_blocks_ - 1 - age : Holding::kNone;
      add(std::move(reg), step, Subject::block, 0, index);
      labels_.back().age = age++;
    };
    const LookAhead& ahead = core_.look_ahead;
    int stage = 0;
    for (const Slots* slots : {&ahead.stage1, &ahead.stage2, &ahead.stage3}) {
      const std::string name = ".stage" + std::to_string(++stage) + ".data";
      for (int lane = kLanes - 1; lane >= 0; --lane) {
        if ((*slots)[lane].kind == Kind::none) continue;
        visit(in_lane("look_ahead", lane) + name, Step::look_ahead);
        if (stage < 3 || !core_.out.held.valid || core_.out.held.keep[lane] == 0) continue;
        Holding output = labels_.back();
        output.reg = in_lane("out", lane) + ".data";
        output.step = Step::output;
        labels_.push_back(std::move(output));
      }
    }
    for (stage = 0; stage < 3; ++stage) {
      for (int lane = kLanes - 1; lane >= 0; --lane) {
        if ((core_.multiplier[lane].valid >> stage & 1) == 0) continue;
        visit(in_lane("ghash", lane) + kMultiplierStages[stage], Step::ghash);
      }
    }
  }

  /// Pair 0 is zero and J0; pair p after it is the keystream of text blocks 2p - 2 and 2p - 1.
  void label_counter_block(std::string reg, std::int64_t pair, int lane, int round, Step step) {
    const std::int64_t index = kLanes * (pair - 1) + lane;
    if (pair == 0 && lane == 0) {
      if (control_.phase == Phase::fill) add(std::move(reg), step, Subject::hash_key, round);
    } else if (pair >= 0 && !control_.long_iv) {
      if (pair == 0) {
        add(std::move(reg), step, Subject::tag_mask, round);
      } else if (!ended_ || index < text_blocks_) {
        add(std::move(reg), step, Subject::keystream, round, index);
      }
    }
  }

  void label_cipher() {
    const Shape shape = core_.shape;
    const bool crossed = core_.crossing.crossed;
    const std::int64_t pairs_used = (enciphered_ + (crossed ? 1 : 0)) / kLanes;
    for (int lane = 0; lane < kLanes; ++lane) {
      std::int64_t pair = control_.filling() ? control_.count : shape.aes_stages() + 1 + pairs_used;
      label_counter_block(in_lane("counter", lane), pair, lane, 0, Step::input);
      for (int r = 0; r <= shape.rounds(); ++r) {
        const std::string round = in_lane("aes", lane) + ".round" + std::to_string(r);
        if (r > 0 && shape.composite) {
          label_counter_block(round + ".iso", --pair, lane, r, Step::isomorphism);
          label_counter_block(round + ".norm", pair, lane, r, Step::norm);
        }
        if (r > 0) label_counter_block(round + ".sub", --pair, lane, r, Step::sub_bytes);
        label_counter_block(round + ".state", --pair, lane, r, Step::add_round_key);
      }
    }
    if (crossed && enciphered_ % 2 == 1) {
      label_counter_block("crossing.held", pairs_used, 1, shape.rounds(), Step::add_round_key);
    }
    if (!control_.filling() && !control_.long_iv) {
      add("mac.mask", Step::add_round_key, Subject::tag_mask, shape.rounds());
    }
  }

  void label_powers() {
    if (control_.phase == Phase::fill) return;
    const int step = control_.phase == Phase::powers ? control_.count : 10;
    const int stored = step < 4 ? 1 : step < 7 ? 2 : step < 10 ? 4 : kPowers;
    for (int n = 1; n <= stored; ++n) {
      add("ghash.powers.h" + std::to_string(n), Step::ghash, Subject::hash_key);
    }
    if (step == 0 || step >= 10) return;
    for (int lane = 0; lane < (step <= 3 ? 1 : kLanes); ++lane) {
      add(in_lane("ghash", lane) + kMultiplierStages[(step - 1) % 3], Step::ghash,
          Subject::hash_key);
    }
  }

  const Core& core_;
  const Controller& control_;
  bool ended_;                // the last word was accepted
  std::int64_t text_blocks_;  // accepted so far
  std::int64_t enciphered_;   // those of them that have met their keystream
  Labels labels_;
};

}  // namespace

Labels Core::labels() const { return Labeller(*this).all(); }

}  // namespace aesim::gcm
