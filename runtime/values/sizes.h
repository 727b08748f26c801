// The size of a block that a script or a save asks for. With a 32-bit size_t, the product could wrap around.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace gai::runtime {

// Throws std::bad_alloc if no memory could hold that. What it gives can still be rounded up.
inline size_t bytes_for(size_t count, size_t size) {
  if constexpr (sizeof(size_t) < sizeof(uint64_t)) {
    if (uint64_t{count} * size > INT32_MAX) throw std::bad_alloc();
  }
  return count * size;
}

}  // namespace gai::runtime
