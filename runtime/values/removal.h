// `xs -= ys`. Removes from a list every element that equals one of `ys`, or from a map every entry whose key
// does. What is left keeps its order.
#pragma once

#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

// Changes a stored list or map in place. `unwanted` may be a view of it. If this throws std::bad_alloc,
// nothing has changed.
void remove_all(const abi::Type& type, abi::List& list, abi::List unwanted,
                std::pmr::memory_resource& blocks);

// The same result as a shallow copy in a block of its own, which leaves `list` as it is.
abi::List copy_without_all(const abi::Type& type, const abi::List& list, abi::List unwanted,
                           std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
