// Finds the vars that a brain may write straight into the next iteration's column, without going through the
// effect log.
#pragma once

#include <set>

#include "compiler/lower/lower.h"

namespace gai::lower {

std::set<check::MemberId> staged_vars(const Plan& plan, check::ClassId type, const Kernel& kernel);

}  // namespace gai::lower
