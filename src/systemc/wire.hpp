#pragma once

#include <ostream>
#include <string>

#include "systemc/compat.hpp"

namespace aesim {

/// Gives any comparable struct what sc_signal asks of its type.
template <class T>
struct Carried {
  T value{};

  bool operator==(const Carried&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Carried&) { return out << "(bundle)"; }
  // Traces come from the field table, which has every register that a wire can carry.
  friend void sc_trace(sc_core::sc_trace_file*, const Carried&, const std::string&) {}
};

/// A bundle of wires between two units. Only UnitModule::drives writes one. Being final, it is read
/// and written without the virtual calls that a port would make.
template <class T>
class Wire final : public sc_core::sc_signal<Carried<T>, sc_core::SC_UNCHECKED_WRITERS> {
 public:
  explicit Wire(const char* name)
      : sc_core::sc_signal<Carried<T>, sc_core::SC_UNCHECKED_WRITERS>(name) {}

 private:
  /// Most wires are only read at an edge. Nothing waits for their change, so none is reported.
  void update() override {
    if (this->m_change_event_p == nullptr) {
      this->m_cur_val = this->m_new_val;
    } else {
      sc_core::sc_signal<Carried<T>, sc_core::SC_UNCHECKED_WRITERS>::update();
    }
  }
};

}  // namespace aesim
