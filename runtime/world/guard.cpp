#include "runtime/world/guard.h"

#include <cstring>

#include "runtime/values/weight.h"

namespace gai::runtime {

// This is kept out of line because every `guarded` calls it.
[[gnu::noinline]] abi::Problem problem_for(const std::bad_alloc& failure) noexcept {
  return std::strcmp(failure.what(), NestedTooDeep::kText) == 0 ? abi::Problem::ValueTooLarge
                                                                : abi::Problem::OutOfMemory;
}

}  // namespace gai::runtime
