// Checks that a function is well formed, so that a broken pass is caught where it goes wrong and not as a
// crash in code generation. Builds with GAI_CHECKS run it after every pass.
#pragma once

#include <stdexcept>
#include <string_view>

#include "compiler/ir/module.h"

namespace gai::ir {

enum class Stage : uint8_t {
  Lowering,  // some passes are still to run
  Final,     // only what code generation translates is left
};

class InvalidFunction : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// Throws InvalidFunction, which names `pass` and shows the function.
void verify(const Module& module, const Function& function, Stage stage, std::string_view pass);

}  // namespace gai::ir
