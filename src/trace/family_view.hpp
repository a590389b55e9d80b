// A picture that only one family has. A family that wants one defines, in models/FAMILY/view.cpp,
//
//   std::unique_ptr<trace::FamilyView> make_view(const Engine&, trace::Window);
//
// in its own namespace. That may return null for a design with nothing to show.
#pragma once

#include <memory>
#include <string>

#include "drivers/testbench.hpp"
#include "trace/timeline.hpp"

namespace aesim::trace {

/// It sees every edge, and keeps a bounded number of those in the window.
class FamilyView : public TickObserver {
 public:
  /// Empty if nothing happened in the window.
  virtual std::string text(std::size_t width) const = 0;

 protected:
  static constexpr std::string_view kMore = "Choose other ticks with --from and --to.";
};

/// Null if the design has none.
std::unique_ptr<FamilyView> make_family_view(const Engine& engine, Window window);

}  // namespace aesim::trace
