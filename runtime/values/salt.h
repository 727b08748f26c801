// Where a key lies in a hash table shows in no result. So it may differ from run to run, and then no script
// or save can bring keys that all collide.
#pragma once

#include <cstdint>

namespace gai::runtime {

// The system loads the runtime at a random address.
inline uint64_t salted(uint64_t hash) {
  static constexpr char kAnchor = 0;
  return ((hash ^ reinterpret_cast<uintptr_t>(&kAnchor)) * 0x9e3779b97f4a7c15) >> 32;
}

}  // namespace gai::runtime
