// An option's score, as one nest of loops over the combinations of its bindings: see abi::ScoreSink.
#pragma once

#include "compiler/lower/brain/clauses.h"
#include "compiler/lower/brain/schedule.h"

namespace gai::lower {

// Which combinations a scoring function hands in, besides the running one.
enum class Scoring : uint8_t {
  Best,      // only the best, at the end
  AboveBar,  // each that beats the bar, as it comes
  Survey,    // all, with the details that `explain` shows
  Ahead,     // only the best, for a block of cells that run none of them
};

check::InstanceId add_scoring_function(const Clauses& clauses, const check::Option& option,
                                       const Schedule& schedule, Scoring purpose);

// None unless the option scores the cells near its own by arithmetic.
Routine add_scoring_ahead(const Clauses& clauses, const check::Option& option, const Schedule& schedule);

}  // namespace gai::lower
