// Pairs the declarations of two versions of a script by their names. Nothing is guessed: a declaration takes
// over another name's state only if it says so with `was`.
//
// A `was` may stay in a script for good, while its old name is used for something new. So the old version's
// former names count too: they show which renames have happened already.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/abi/module.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

inline constexpr int32_t kNoMatch = -1;

// Indices into the two lists of declarations, or kNoMatch.
struct Matching {
  std::span<int32_t> old_of;  // by new index
  std::span<int32_t> new_of;  // by old index

  static Matching empty(size_t old_count, size_t new_count, Arena& arena);
  // Does nothing if either has a partner already.
  void pair_up(int32_t old_index, int32_t new_index) const;
};

// What a declaration is matched by.
struct Naming {
  const char* name = nullptr;  // null for a declaration that takes no part
  abi::FormerNames was{};
  int32_t scope = 0;  // names match only within one scope
};

template <typename Declaration>
Naming naming_of(const Declaration& declared) {
  if constexpr (requires { declared.was; }) {
    return {declared.name, declared.was};
  } else {
    return {declared.name};
  }
}
inline Naming naming_of(const char* name) { return {name}; }
inline Naming naming_of(const abi::CellType& type) { return {type.name, type.record->was}; }
inline Naming naming_of(const abi::Signal& signal) { return {signal.name, signal.arguments->was}; }

template <typename T, typename NamingOf>
std::span<const Naming> namings_of(abi::Array<T> items, Arena& arena, NamingOf naming) {
  auto* names = arena.take_array<Naming>(items.size);
  std::ranges::transform(items, names, naming);
  return {names, items.size};
}

Matching match_namings(std::span<const Naming> old_names, std::span<const Naming> new_names, Arena& arena);

template <typename T, typename NamingOf>
Matching match(abi::Array<T> old_items, abi::Array<T> new_items, Arena& arena, NamingOf naming) {
  return match_namings(namings_of(old_items, arena, naming), namings_of(new_items, arena, naming), arena);
}

template <typename T>
Matching match(abi::Array<T> old_items, abi::Array<T> new_items, Arena& arena) {
  return match(old_items, new_items, arena, [](const T& item) { return naming_of(item); });
}

// The new case of each old case of an enum. Unlike other declarations, several cases can become one.
std::span<const int32_t> match_cases(const abi::Type& from, const abi::Type& to, Arena& arena);

// Null for kNoMatch.
template <typename Declaration>
const Declaration* matched(abi::Array<Declaration> items, int32_t index) {
  return index != kNoMatch ? &items[index] : nullptr;
}

inline bool is_same_name(const char* a, const char* b) { return std::string_view(a) == b; }

// A top-level name without its module or its file, as its declaration spells it.
inline const char* as_declared(const char* name) { return name + (std::string_view(name).rfind('.') + 1); }

inline bool has_name(abi::Array<const char*> names, const char* name) {
  return std::ranges::any_of(names, [&](const char* one) { return is_same_name(one, name); });
}

// Whether `now` has the name of `was`, or had it once.
inline bool has_or_had_name(const abi::Type& now, const abi::Type& was) {
  return is_same_name(now.name, was.name) || has_name(now.was, was.name);
}

// Whether a script writes the two types alike, but for renames.
bool is_same_type(const abi::Type& was, const abi::Type& now);
// Also true where an enum or a struct has another name but the same cases or fields, as after a rename
// without `was`.
bool looks_like_same_type(const abi::Type& was, const abi::Type& now);

}  // namespace gai::runtime
