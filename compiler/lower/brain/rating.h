// The function that rates one job: see abi::Rating.
#pragma once

#include "compiler/lower/brain/clauses.h"

namespace gai::lower {

// None if the rating is empty.
Routine add_rating_function(const Clauses& clauses, const check::Rating& rating, Sees sees);

}  // namespace gai::lower
