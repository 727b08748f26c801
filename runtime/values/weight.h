// Lists may share their elements, so a value that took little to make can take for ever to walk. It is
// weighed before it is compared, copied or printed.
#pragma once

#include <cstdint>
#include <new>
#include <optional>

#include "runtime/abi/values.h"

namespace gai::runtime {

// A struct may hold lists of itself. Refusing a deeper nest bounds the stack of every walk. Each list, and
// each struct or optional that holds one, is a level.
inline constexpr int kDeepestNest = 256;
// Where a walk that was not weighed first gives up. A write under new keys can store a little past the limit.
inline constexpr int kDeepestWalk = kDeepestNest + 64;
struct NestedTooDeep : std::bad_alloc {};  // what it then throws
inline constexpr int64_t kHeaviestValue = 64'000'000;

// How many elements the lists in `value` have, however deep and however often shared, and a few more for each
// inner list. Nothing if that is above `most`, or they nest too deep from a start at `depth`.
std::optional<int64_t> weigh(const abi::Type& type, const void* value, int64_t most = kHeaviestValue,
                             int depth = 0);

}  // namespace gai::runtime
