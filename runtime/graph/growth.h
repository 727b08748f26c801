// Reserving ahead lets a change allocate first and then finish without failing halfway.
#pragma once

#include <algorithm>
#include <cstddef>

namespace gai::runtime {

// Unlike `reserve`, it grows by a factor, so that many small steps stay cheap.
template <typename Vector>
void reserve_growing(Vector& vector, size_t count) {
  if (count > vector.capacity()) vector.reserve(std::max(count, vector.capacity() + vector.capacity() / 2));
}

}  // namespace gai::runtime
