// The exception that this stage throws. A script that passed the checker cannot cause one: the cause is an
// unknown target, the system, or a defect in the compiler.
#pragma once

#include <stdexcept>

namespace gai::link {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gai::link
