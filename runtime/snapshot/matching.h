// Pairs the declarations of two scripts by their names. Nothing is guessed: only `was` renames.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/abi/values.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

inline constexpr int32_t kNoMatch = -1;

struct Matching {
  std::span<int32_t> old_of;  // by new index
  std::span<int32_t> new_of;  // by old index
};

struct Naming {
  const char* name = nullptr;  // null for what takes no part
  const char* was = "";
  const char* owner = "";
};

Matching match_namings(std::span<const Naming> old_names, std::span<const Naming> new_names, Arena& arena);

template <typename T, typename NamingOf>
Matching match(abi::Array<T> old_items, abi::Array<T> new_items, Arena& arena, NamingOf naming_of) {
  const auto namings = [&](abi::Array<T> items) {
    auto* names = arena.take_array<Naming>(items.size);
    std::ranges::transform(items, names, naming_of);
    return std::span<const Naming>(names, items.size);
  };
  return match_namings(namings(old_items), namings(new_items), arena);
}

template <typename T>
Matching match(abi::Array<T> old_items, abi::Array<T> new_items, Arena& arena) {
  return match(old_items, new_items, arena, [](const T& item) {
    if constexpr (requires { item.was; }) {
      return Naming{item.name, item.was};
    } else if constexpr (requires { item.name; }) {
      return Naming{item.name};
    } else {
      return Naming{item};
    }
  });
}

inline bool is_same_name(const char* a, const char* b) { return std::string_view(a) == b; }

}  // namespace gai::runtime
