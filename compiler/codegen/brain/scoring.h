// An option's score, as one loop over its combinations: see abi::ScoreSink.
#pragma once

#include "compiler/codegen/brain/clauses.h"

namespace gai::codegen {

enum class Scoring : uint8_t {
  Leader,   // hands in only the best and the running combination, at the end
  Leaders,  // hands in each that beats the bar, as it comes
  Survey,
};

Val scoring_function(const Clauses& clauses, const check::Option& option, Scoring purpose);

}  // namespace gai::codegen
