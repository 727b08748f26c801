// Finds the timer of each `update every` block again after an edit. The blocks have no names, and their order
// says nothing, so they are matched by what they are: their interval, their code and what they write. A block
// without a match starts anew, as in a cell that has just been spawned.
#pragma once

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/matching.h"

namespace gai::runtime {

// Matches the columns of Role::Timer, by their numbers within the two types.
Matching match_timers(const Image& old, uint32_t old_type, const abi::CellType& now, Arena& arena);

}  // namespace gai::runtime
