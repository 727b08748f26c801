// What each channel of a cell is waiting for, from the cell's explanation.
#pragma once

#include <string>
#include <vector>

#include "gai/gai.hpp"

namespace gai::tools::explore {

struct RunningStep {
  enum class Kind : uint8_t {
    Action,
    Wait,    // for a condition or a signal
    Passing  // it ends by itself, as a `duration` does
  };

  Kind kind;
  std::string name;  // of an action, or else the step's text
  float elapsed;     // of an action, in seconds
};

// For each channel, the innermost step of each branch that has not ended.
std::vector<std::vector<RunningStep>> innermost_steps(World& world, gai_cell cell);

}  // namespace gai::tools::explore
