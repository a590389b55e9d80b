#include "primitives/isa.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "aesim/error.hpp"
#include "support/text.hpp"

namespace aesim {

std::string_view to_string(Isa isa) { return isa == Isa::aesni ? "aesni" : "portable"; }

std::vector<Isa> available_isas() {
  std::vector<Isa> isas{Isa::portable};
#ifdef AESIM_X86
  __builtin_cpu_init();
  if (__builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul") &&
      __builtin_cpu_supports("avx2")) {
    isas.push_back(Isa::aesni);
  }
#endif
  return isas;
}

Isa chosen_isa() {
  const std::vector<Isa> isas = available_isas();
  const char* setting = std::getenv("AESIM_ISA");
  const std::string wanted = lower(trim(setting == nullptr ? "" : setting));
  if (wanted.empty()) return isas.back();
  const std::vector<std::string> slowest_first{"portable", "aesni", "vaes"};
  const auto found = std::ranges::find(slowest_first, wanted);
  if (found == slowest_first.end()) throw Error(unknown_name("AESIM_ISA", wanted, slowest_first));
  return isas[std::min<std::size_t>(found - slowest_first.begin(), isas.size() - 1)];
}

}  // namespace aesim
