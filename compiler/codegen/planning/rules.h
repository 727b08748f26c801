// The abi::Rule of one action, or of the goal, in a domain.
#pragma once

#include "compiler/codegen/generator.h"
#include "runtime/abi/planning.h"

namespace gai::codegen {

Record<abi::Rule> describe_rule(Generator& generator, const lower::GoalCode& code,
                                const lower::PlannedRule& rule);

}  // namespace gai::codegen
