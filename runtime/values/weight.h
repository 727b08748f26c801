// Lists may share their elements, so a value that took little to make can take for ever to walk. It is
// weighed before it is compared, copied or printed.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/abi/values.h"

namespace gai::runtime {

// A struct may hold lists of itself. Refusing a deeper nest bounds the stack of every walk.
inline constexpr int kDeepestNest = 256;
inline constexpr int64_t kHeaviestValue = 64'000'000;

// How many elements the lists in `value` have, however deep and however often shared, and a few more for each
// inner list. Nothing if that is above `most`, or they nest too deep.
std::optional<int64_t> weigh(const abi::Type& type, const void* value, int64_t most = kHeaviestValue);

}  // namespace gai::runtime
