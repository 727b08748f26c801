// The language's `==`.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

// Floats compare as numbers, cells by identity, and maps in any order.
bool equal(const abi::Type& type, const void* a, const void* b);

}  // namespace gai::runtime
