// The results of `aesim check`, for people, as JSON and as JUnit cases.
#pragma once

#include <string>
#include <vector>

#include "dump_check/core_check.hpp"
#include "dump_check/design_check.hpp"
#include "report/junit.hpp"
#include "report/table.hpp"

namespace aesim {

struct CheckReport {
  bool passed = false;
  std::string text;
  Value::Object json;
  std::vector<JunitCase> cases;
};

CheckReport check_report(const CoreVerdict& verdict, const VcdReader& reader);
CheckReport check_report(const DesignVerdict& verdict, const VcdReader& reader);
Table signal_table(const VcdReader& reader);

}  // namespace aesim
