#include "trace/family_view.hpp"

namespace aesim {

// The build makes views.inc from the lines of models/catalog.inc whose family has a view.cpp.
#define AESIM_FAMILY(family)                                                                \
  namespace family {                                                                        \
  std::unique_ptr<trace::FamilyView> make_view(const Engine& engine, trace::Window window); \
  }
#include "views.inc"
#undef AESIM_FAMILY

std::unique_ptr<trace::FamilyView> trace::make_family_view(const Engine& engine, Window window) {
#define AESIM_FAMILY(name) \
  if (engine.design().family == #name) return name::make_view(engine, window);
#include "views.inc"
#undef AESIM_FAMILY
  return nullptr;
}

}  // namespace aesim
