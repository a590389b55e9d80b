#include "engine/validity.hpp"

#include <algorithm>

namespace aesim {

PortValidity::PortValidity(const Engine& engine, const Field& port) {
  const auto need = [&](std::string_view pin, bool level = true) {
    conditions_.push_back({engine.field(pin).data, level});
  };
  const std::string& name = port.name;
  if (name == "prdata" || name == "pslverr") {
    for (const char* pin : {"psel", "penable", "pready"}) need(pin);
    if (name == "prdata") need("pwrite", false);
  } else if (name == "penable" || name == "pwrite" || name == "paddr" || name == "pwdata") {
    need("psel");
    if (name == "pwdata") need("pwrite");
  } else if (name == "tag_in" || name == "tag_bytes") {
    need("in_valid");
    need("in_last");
  } else if (!name.ends_with("_valid") && !name.ends_with("_ready")) {
    const std::string valid = name.substr(0, name.find('_')) + "_valid";
    if (engine.has(valid)) need(valid);
  }
}

bool PortValidity::valid() const {
  return std::ranges::all_of(conditions_, [](Condition c) { return (*c.pin != 0) == c.level; });
}

}  // namespace aesim
