// The language's `==`, for values of any type. Compiled code calls it for those that it does not compare
// inline, and maps use it for their keys.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

// Floats compare as numbers, cells by identity, and maps in any order.
bool equal(const abi::Type& type, const void* a, const void* b);

}  // namespace gai::runtime
