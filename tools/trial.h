// Some errors show only when a script's consts, graphs, globals and named cells are computed. `gai check` and
// `gai build` find them with a trial start, which runs unoptimised code and stops before `setup`.
#pragma once

#include "gai/jit.hpp"

namespace gai::tools {

class TrialStart {
 public:
  explicit TrialStart(gai_program* program);

  const Module& module() const { return module_; }
  // The fault that stopped the start. Null if there was none, or if a host's externs might have prevented it.
  const gai_fault* fault() const { return fault_; }

 private:
  Module module_;
  World world_;
  const gai_fault* fault_ = nullptr;
};

}  // namespace gai::tools
