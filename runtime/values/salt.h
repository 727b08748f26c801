// A defence against hash flooding. No result depends on where a key lies in a hash table, so that may differ
// from run to run. A script or a save then cannot bring keys that are known to collide.
#pragma once

#include <cstdint>

namespace gai::runtime {

// The salt is an address in the runtime, which the system randomises.
inline uint64_t salted(uint64_t hash) {
  static constexpr char kAnchor = 0;
  return ((hash ^ reinterpret_cast<uintptr_t>(&kAnchor)) * 0x9e3779b97f4a7c15) >> 32;
}

}  // namespace gai::runtime
