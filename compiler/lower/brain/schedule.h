// Where in an option's nested loops each part of its score is computed. Level 0 is outside all loops, and
// level n is inside the n-th binding.
#pragma once

#include <vector>

#include "compiler/lower/lower.h"

namespace gai::lower {

struct Schedule {
  size_t depth = 0;
  std::vector<const check::Expr*> conditions;  // the parts of `when`
  std::vector<size_t> condition_levels;        // never falling, so that each guards the next
  size_t weight_level = 0;
  std::vector<size_t> consideration_levels;
  // From this level on, nothing further in can fault, draw or give a NaN. So a combination whose score so far
  // cannot win may be skipped, with no visible difference.
  size_t first_prunable = 0;
  // The binding whose targets can be scored a block at a time: a query for cells of one type, after which all
  // is arithmetic.
  std::optional<size_t> lane_level;
  // That is the first binding, and all before it is arithmetic too, with no condition to skip the query.
  bool can_score_ahead = false;

  // The weight is the first factor.
  size_t factor_level(size_t index) const {
    return index == 0 ? weight_level : consideration_levels[index - 1];
  }
};

Schedule schedule_of(const Plan& plan, const check::Option& option);

}  // namespace gai::lower
