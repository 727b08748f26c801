// The runtime handles script values as raw bytes, guided by their abi::Type. These helpers load and store
// such bytes, and find a value's parts in them.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "runtime/abi/values.h"

namespace gai::runtime {

template <typename T>
T load(const void* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <typename T>
void store(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof(T));
}

// Like memmove, but inline for the commonest sizes, and safe with null pointers when the size is 0.
inline void copy_bytes(void* to, const void* from, size_t size) {
  switch (size) {
    case 0: break;
    case 1: store(to, load<uint8_t>(from)); break;
    case 4: store(to, load<uint32_t>(from)); break;
    case 8: store(to, load<uint64_t>(from)); break;
    default: std::memmove(to, from, size);
  }
}

inline void* offset_by(void* base, size_t bytes) { return static_cast<std::byte*>(base) + bytes; }
inline const void* offset_by(const void* base, size_t bytes) {
  return static_cast<const std::byte*>(base) + bytes;
}

inline bool holds_lists(const abi::Type& type) { return (type.flags & abi::Type::kHoldsLists) != 0; }
inline bool holds_cells(const abi::Type& type) { return (type.flags & abi::Type::kHoldsCells) != 0; }

inline abi::List& as_list(void* value) { return *static_cast<abi::List*>(value); }
inline const abi::List& as_list(const void* value) { return *static_cast<const abi::List*>(value); }

template <typename T>
abi::List view_of(std::span<const T> elements) {
  // Nothing writes through a view, but abi::List has no const form.
  return {const_cast<T*>(elements.data()), static_cast<int32_t>(elements.size()), 0};
}

// `type` is a list or a map.
inline void* element_at(const abi::Type& type, const abi::List& list, int32_t index) {
  return offset_by(list.data, static_cast<size_t>(index) * type.element->size);
}

inline const abi::Field& key_field(const abi::Type& map) { return map.element->fields[0]; }
inline const abi::Field& value_field(const abi::Type& map) { return map.element->fields[1]; }

// Whether an optional has a value. That value lies at the optional's own address.
inline bool is_present(const abi::Type& type, const void* value) {
  if (type.element->kind == abi::Kind::Cell) return load<abi::Ref>(value) != 0;
  return load<uint8_t>(offset_by(value, type.element->size)) != 0;
}

// How many floats a float, a percent, a point or an arrow is made of.
inline size_t float_count(const abi::Type& type) { return type.size / sizeof(float); }
inline float float_at(const void* value, size_t index) {
  return load<float>(offset_by(value, index * sizeof(float)));
}

}  // namespace gai::runtime
