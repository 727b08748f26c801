// Some errors show only when a script's consts, graphs, globals and named cells are computed. A trial does
// that, with quick code, and stops short of `setup`.
#pragma once

#include "gai/jit.hpp"

namespace gai::tools {

class Trial {
 public:
  explicit Trial(Program& program);

  const Module& module() const { return module_; }
  // Null if there was none, or if a host's externs might have prevented it.
  const gai_fault* fault() const { return fault_; }

 private:
  Module module_;
  World world_;
  const gai_fault* fault_ = nullptr;
};

}  // namespace gai::tools
