// The table and the functions of one action, or of the goal, in a domain.
#pragma once

#include "compiler/codegen/planning/imagined.h"

namespace gai::codegen {

Record<abi::Rule> describe_rule(Generator& generator, const Imagined& world, const lower::PlannedRule& rule);

}  // namespace gai::codegen
