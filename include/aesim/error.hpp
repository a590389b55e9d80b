#pragma once

#include <stdexcept>

namespace aesim {

/// What the library throws for a bad argument or input. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace aesim
