// Inside the runtime, running out of memory throws std::bad_alloc. Neither compiled code nor the host can
// handle an exception, so each way into the runtime wraps its work in `guarded`, which returns a Problem
// instead.
#pragma once

#include <new>
#include <type_traits>

#include "runtime/abi/values.h"

namespace gai::runtime {

abi::Problem problem_for(const std::bad_alloc& failure) noexcept;

// `work` returns a Problem, a Fault or nothing. A Fault for lack of memory gets site 0.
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
