// Scrubbing removes references to despawned cells from stored values. An optional reference becomes none, and
// a list element or a map entry whose key is such a cell is removed. A plain reference in a var, a struct or
// a map's value has no empty form, so it stays, and faults when it is read through.
#pragma once

#include <memory_resource>

#include "runtime/abi/context.h"

namespace gai::runtime {

inline uint32_t slot_of(abi::Ref cell) { return static_cast<uint32_t>(cell); }
inline uint32_t generation_of(abi::Ref cell) { return static_cast<uint32_t>(cell >> 32); }
inline bool is_alive(abi::Ref cell, const abi::Slot* slots) {
  return slots[slot_of(cell)].generation == generation_of(cell);
}

bool refers_to_gone(const abi::Type& type, const void* value, const abi::Slot* slots);

// `value` must own its lists in `blocks`. This allocates nothing.
void scrub(const abi::Type& type, void* value, const abi::Slot* slots, std::pmr::memory_resource& blocks);

// Whether `scrub` could change a value of `type` when only cells of `cell_type` are gone.
bool is_scrubbed_of(const abi::Type& type, uint32_t cell_type);

}  // namespace gai::runtime
