// Where a port's value means something. Elsewhere another implementation may show anything.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/engine.hpp"

namespace aesim {

/// It goes by the names of the ports: `NAME` and `NAME_x` count while `NAME_valid` is high, the
/// APB's ports in the phases that its specification gives them, and all others always.
class PortValidity {
 public:
  /// The engine must outlive it.
  PortValidity(const Engine& engine, const Field& port);

  /// As the engine's ports are now.
  bool valid() const;

 private:
  struct Condition {
    const std::uint8_t* pin;
    bool level;
  };
  std::vector<Condition> conditions_;
};

}  // namespace aesim
