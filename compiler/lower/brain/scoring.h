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
};

check::InstanceId add_scoring_function(const Clauses& clauses, const check::Option& option,
                                       const Schedule& schedule, Scoring purpose);

}  // namespace gai::lower
