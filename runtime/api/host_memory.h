// Allocation of gai_module and gai_world objects themselves. Each contains the Memory from which its parts
// are allocated, so the object itself has to come straight from the host's allocator.
#pragma once

#include <utility>

#include "gai/base.h"
#include "runtime/api/errors.h"
#include "runtime/values/memory.h"

namespace gai::api {

inline runtime::Allocator to_allocator(const gai_allocator& allocator) {
  if ((allocator.allocate == nullptr) != (allocator.free == nullptr)) {
    refuse(GAI_ERROR_ARGUMENT, "an allocator needs both `allocate` and `free`");
  }
  return {allocator.allocate, allocator.free, allocator.user};
}

template <typename T, typename... Arguments>
T* create_with(const gai_allocator& allocator, Arguments&&... arguments) {
  runtime::Memory memory(to_allocator(allocator));
  return runtime::make_owned<T>(memory, std::forward<Arguments>(arguments)...).release();
}

template <typename T>
void destroy_with(const gai_allocator& allocator, T* object) {
  runtime::Memory memory(to_allocator(allocator));
  runtime::ResourceDeleter{&memory}(object);
}

}  // namespace gai::api
