// A value's weight is the cost of walking it: roughly, the number of elements in all its lists. Lists may
// share their elements, so a value that was cheap to build can be huge to walk. The runtime therefore weighs
// a value before it compares, copies or prints it.
#pragma once

#include <cstdint>
#include <new>
#include <optional>

#include "runtime/abi/values.h"

namespace gai::runtime {

// A struct may hold lists of itself, so values can nest to any depth. This limit bounds the stack of every
// walk. Each list, and each struct or optional that holds one, is a level.
inline constexpr int kDeepestNest = 256;
// The depth at which a walk gives up if its value was not weighed first. It has a margin, because a write
// under new map keys can store a value that is a little deeper than the limit.
inline constexpr int kDeepestWalk = kDeepestNest + 64;
// Thrown at that depth. A handler knows it by its text, as a game may compile the runtime without RTTI.
struct NestedTooDeep : std::bad_alloc {
  static constexpr const char* kText = "a value is nested too deeply";
  const char* what() const noexcept override { return kText; }
};
inline constexpr int64_t kHeaviestValue = 64'000'000;

// Counts the elements of all the lists in `value`, a shared list each time that it is reached, plus a few for
// each inner list. Returns nothing if that is above `most`, or if the lists nest too deep, counting from
// `depth`.
std::optional<int64_t> weigh(const abi::Type& type, const void* value, int64_t most = kHeaviestValue,
                             int depth = 0);

}  // namespace gai::runtime
