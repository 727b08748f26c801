// Finds out whether code draws random numbers, directly or in what it calls. Code that does not can be
// evaluated again, or left out, without changing any other value.
#pragma once

#include "compiler/check/rules/dependencies.h"

namespace gai::check {

class Randomness {
 public:
  // A lazy val that draws has one value throughout an iteration, and another in the next.
  enum class Period : uint8_t { WithinIteration, AcrossIterations };

  Randomness(const Program& program, Period period);

  // Whether two evaluations in the period may differ by chance.
  bool is_random(ExprRef code) const;

 private:
  Dependencies dependencies_;
  std::vector<bool> is_random_;  // for each global, member and function
};

}  // namespace gai::check
