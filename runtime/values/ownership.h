// A value is plain bytes but for its lists and maps, which are views until they are given blocks of their
// own.
#pragma once

#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

// Replaces each list in `value` with a deep copy in `blocks`. If that throws, nothing is left in `blocks`,
// and `value` must not be freed.
void own_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

// Gives back what `own_lists` took, and leaves the lists empty.
void free_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
