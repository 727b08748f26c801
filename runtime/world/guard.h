// Inside the runtime a want of memory is an exception. It stops here, before it meets compiled code or the
// host.
#pragma once

#include <new>
#include <type_traits>

#include "runtime/abi/values.h"

namespace gai::runtime {

abi::Problem problem_for(const std::bad_alloc& failure) noexcept;

// `work` gives a Problem, a Fault or nothing. A Fault for want of memory is put down to site 0.
template <typename Work>
auto guarded(const Work& work) noexcept {
  if constexpr (std::is_void_v<decltype(work())>) {
    return guarded([&] {
      work();
      return abi::Problem::None;
    });
  } else {
    try {
      return work();
    } catch (const std::bad_alloc& failure) {
      return static_cast<decltype(work())>(problem_for(failure));
    }
  }
}

}  // namespace gai::runtime
