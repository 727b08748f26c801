// Judges a kernel that has been vectorised: whether any cell can get through its lanes, and whether they pay.
#pragma once

#include "compiler/check/expr.h"

namespace gai::lower {

class LaneCost {
 public:
  // Counts the code, and says whether some path through it does not give up.
  bool add(const check::Expr& code);
  bool pays() const;

 private:
  uint32_t size_ = 0;
  uint32_t scalar_calls_ = 0;
};

}  // namespace gai::lower
