// Builds the gai_type descriptions of the public schema from the abi::Type tables of a module. Each
// description points back at its abi::Type.
#pragma once

#include <memory_resource>
#include <span>
#include <unordered_map>

#include "gai/values.h"
#include "runtime/abi/values.h"

namespace gai::api {

// Allocates a zeroed array that lives as long as the arena.
template <typename T>
std::span<T> array_in(std::pmr::monotonic_buffer_resource& arena, size_t count) {
  T* items = std::pmr::polymorphic_allocator<T>(&arena).allocate(count);
  for (size_t index = 0; index < count; ++index) new (items + index) T{};
  return {items, count};
}

class Types {
 public:
  explicit Types(std::pmr::monotonic_buffer_resource& arena) : arena_(arena), described_(&arena) {}

  // Describes a type and all that it holds. Null gives null.
  const gai_type* add(const abi::Type* type);
  // The description of a type that has been added.
  const gai_type* get(const abi::Type* type) const {
    return type != nullptr ? &described_.at(type) : nullptr;
  }

 private:
  std::pmr::monotonic_buffer_resource& arena_;
  std::pmr::unordered_map<const abi::Type*, gai_type> described_;
};

inline const abi::Type& layout_of(const gai_type& type) {
  return *static_cast<const abi::Type*>(type.internal);
}

const char* kind_name(gai_kind kind);

}  // namespace gai::api
