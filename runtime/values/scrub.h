// Scrubbing removes references to despawned cells from stored values. An optional reference becomes none, and
// a list element or a map entry whose key is such a cell is removed. A plain reference in a var, a struct or
// a map's value has no empty form, so it stays, and faults when it is read through.
#pragma once

#include <memory_resource>

#include "runtime/abi/context.h"
#include "runtime/values/visit.h"

namespace gai::runtime {

inline uint32_t slot_of(abi::Ref cell) { return static_cast<uint32_t>(cell); }
inline uint32_t generation_of(abi::Ref cell) { return static_cast<uint32_t>(cell >> 32); }
inline bool is_alive(abi::Ref cell, const abi::Slot* slots) {
  return slots[slot_of(cell)].generation == generation_of(cell);
}

// Where in each element of a list or map its only reference lies, or -1 if elements are not that simple.
inline int64_t offset_of_sole_ref(const abi::Type& type) {
  if (type.kind == abi::Kind::List) return type.element->kind == abi::Kind::Cell ? 0 : -1;
  const bool is_simple = type.kind == abi::Kind::Map && key_field(type).type->kind == abi::Kind::Cell &&
                         !holds_cells(*value_field(type).type);
  return is_simple ? int64_t{key_field(type).offset} : -1;
}

// Calls `visit(ref)` for each reference in the value, also to cells that are gone.
template <typename Visit>
void for_each_ref(const abi::Type& type, const void* value, const Visit& visit) {
  if (!holds_cells(type)) return;
  if (type.kind == abi::Kind::Cell) {
    visit(load<abi::Ref>(value));
  } else if (const int64_t offset = offset_of_sole_ref(type); offset >= 0) {
    const abi::List list = as_list(value);
    for (int32_t i = 0; i < list.length; ++i)
      visit(load<abi::Ref>(offset_by(element_at(type, list, i), offset)));
  } else {
    for (const auto part : Parts(type, value)) for_each_ref(part.type, part.value, visit);
  }
}

bool refers_to_gone(const abi::Type& type, const void* value, const abi::Slot* slots);

// `value` must own its lists in `blocks`. This allocates nothing.
void scrub(const abi::Type& type, void* value, const abi::Slot* slots, std::pmr::memory_resource& blocks);
// The same for `count` values that lie side by side.
void scrub_each(const abi::Type& type, void* values, size_t count, const abi::Slot* slots,
                std::pmr::memory_resource& blocks);

// Whether `scrub` could change a value of `type` when only cells of `cell_type` are gone.
bool is_scrubbed_of(const abi::Type& type, uint32_t cell_type);

}  // namespace gai::runtime
