// Plays a replay under two scripts side by side, to find the first decision in which they differ.
//
// A decision is to pursue an option, to give one up, or to start an action, each with its arguments. Scores
// do not count. Explaining every decision would be slow, so the replay is played a second time up to the one
// that differs.
#pragma once

#include "tools/replay/player.h"

namespace gai::replay {

struct DecisionDifference {
  struct Side {
    std::string decisions;    // of the cell in that iteration, as in "gives up patrol, pursues flee"
    std::string explanation;  // as `explain` prints it
  };

  int32_t iteration;
  std::string cell;
  size_t other_cells;  // that decide differently in the same iteration
  Side old_side;
  Side new_side;
};

struct Comparison {
  std::optional<DecisionDifference> difference;
  // The first iteration before which the two worlds have different hashes, up to that decision.
  std::optional<int32_t> states_part_before;
  // Not empty if the old script does not play the replay as the game did, which makes the rest worthless.
  std::string old_script_problem;
};

// Looks at the first `steps` steps.
Comparison compare_scripts(const PlayerSettings& old_script, const PlayerSettings& new_script, int64_t steps);

}  // namespace gai::replay
