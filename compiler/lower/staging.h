// Which vars a brain writes straight into the next iteration's column, with no log between.
#pragma once

#include <set>

#include "compiler/lower/lower.h"

namespace gai::lower {

std::set<check::MemberId> staged_vars(const Plan& plan, check::ClassId type, const Kernel& kernel);

}  // namespace gai::lower
