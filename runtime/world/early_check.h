// An index that is out of range when the write is made is a fault of the code that makes it, like one in a
// read. Only a write that could have landed then, and cannot later, is a fault by itself.
#pragma once

#include "runtime/world/worker.h"

namespace gai::runtime {

// Never if the turn has written the same var before, since that may make room.
bool is_out_of_range_already(const Worker& worker, const Effect& write, bool is_own);

}  // namespace gai::runtime
