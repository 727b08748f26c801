// Graph changes reserve their memory first, so that they cannot fail halfway. This helper keeps such
// reserving cheap when it happens in many small steps.
#pragma once

#include <algorithm>
#include <cstddef>

namespace gai::runtime {

// Unlike `reserve`, this grows the capacity by a factor.
template <typename Vector>
void reserve_growing(Vector& vector, size_t count) {
  if (count > vector.capacity()) vector.reserve(std::max(count, vector.capacity() + vector.capacity() / 2));
}

}  // namespace gai::runtime
