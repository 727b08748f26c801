#include "runtime/world/guard.h"

#include "runtime/values/weight.h"

namespace gai::runtime {

// This is kept out of line because every `guarded` calls it.
[[gnu::noinline]] abi::Problem problem_for(const std::bad_alloc& failure) noexcept {
  return dynamic_cast<const NestedTooDeep*>(&failure) != nullptr ? abi::Problem::ValueTooLarge
                                                                 : abi::Problem::OutOfMemory;
}

}  // namespace gai::runtime
