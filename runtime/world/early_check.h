// Checks the indices of a write at the moment it is logged. An index that is out of range then is a fault of
// the code that makes the write, just as in a read. A write that goes out of range only later faults by
// itself as it lands.
#pragma once

#include "runtime/world/worker.h"

namespace gai::runtime {

// Gives false if the turn has written the same var before, since that write may make the list longer.
bool is_out_of_range_already(const Worker& worker, const Effect& write, bool is_own);

}  // namespace gai::runtime
