#include "runtime/snapshot/matching.h"

#include "runtime/values/layout.h"

namespace gai::runtime {
namespace {

std::span<int32_t> unmatched(size_t count, Arena& arena) {
  const std::span indices(arena.take_array<int32_t>(count), count);
  std::ranges::fill(indices, kNoMatch);
  return indices;
}

// The declarations of the old script, sorted for lookup by name.
class OldNames {
 public:
  OldNames(std::span<const Naming> names, Arena& arena)
      : names_(names), sorted_(unmatched(names.size(), arena)) {
    size_t count = 0;
    for (int32_t index = 0; index < std::ssize(names); ++index) {
      if (names[index].name != nullptr) sorted_[count++] = index;
    }
    sorted_ = sorted_.first(count);
    std::ranges::sort(sorted_, {}, [&](int32_t index) { return std::pair(key_of(index), index); });
  }

  int32_t find(const char* name, int32_t scope) const {
    const Key key(name, scope);
    const auto found =
        std::ranges::lower_bound(sorted_, key, {}, [&](int32_t index) { return key_of(index); });
    return found != sorted_.end() && key_of(*found) == key ? *found : kNoMatch;
  }

  // Actions that `super` runs have the name of their override, and pair up in order.
  int32_t find_unmatched(const char* name, int32_t scope, const Matching& matching) const {
    const auto same_name =
        std::ranges::equal_range(sorted_, Key(name, scope), {}, [&](int32_t index) { return key_of(index); });
    const auto found =
        std::ranges::find(same_name, kNoMatch, [&](int32_t index) { return matching.new_of[index]; });
    return found == same_name.end() ? kNoMatch : *found;
  }

  // Whether the old script has made the rename from `now.was[position]` already. If it still has a
  // declaration of that name, that is then an unrelated one.
  bool is_renamed_already(const Naming& now, size_t position) const {
    const auto has_made_it = [&](const char* later_name) {
      const int32_t index = find(later_name, now.scope);
      return index != kNoMatch && has_name(names_[index].was, now.was[position]);
    };
    return has_made_it(now.name) || std::any_of(now.was.begin(), now.was.begin() + position, has_made_it);
  }

 private:
  using Key = std::pair<std::string_view, int32_t>;

  Key key_of(int32_t index) const { return {names_[index].name, names_[index].scope}; }

  std::span<const Naming> names_;
  std::span<int32_t> sorted_;
};

std::span<const Naming> namings_of_cases(const abi::Type& type, Arena& arena) {
  return namings_of(type.cases, arena, [&](const char* const& name) {
    return Naming{name, type.cases_were[&name - type.cases.data]};
  });
}

// Whether the types are the same lists, maps and optionals around named types for which `are_alike` holds.
bool have_same_form(const abi::Type& was, const abi::Type& now,
                    bool (*are_alike)(const abi::Type&, const abi::Type&)) {
  if (was.kind != now.kind) return false;
  if (now.kind == abi::Kind::Map) {
    return have_same_form(*key_field(was).type, *key_field(now).type, are_alike) &&
           have_same_form(*value_field(was).type, *value_field(now).type, are_alike);
  }
  return now.element != nullptr ? have_same_form(*was.element, *now.element, are_alike) : are_alike(was, now);
}

}  // namespace

Matching Matching::empty(size_t old_count, size_t new_count, Arena& arena) {
  return {unmatched(new_count, arena), unmatched(old_count, arena)};
}

void Matching::pair_up(int32_t old_index, int32_t new_index) const {
  if (old_index == kNoMatch || new_of[old_index] != kNoMatch || old_of[new_index] != kNoMatch) return;
  new_of[old_index] = new_index;
  old_of[new_index] = old_index;
}

// Renames come first, so that an old name is free for something new, and two names can be swapped.
Matching match_namings(std::span<const Naming> old_names, std::span<const Naming> new_names, Arena& arena) {
  const Matching matching = Matching::empty(old_names.size(), new_names.size(), arena);
  const OldNames old(old_names, arena);
  for (int32_t index = 0; index < std::ssize(new_names); ++index) {
    const Naming& now = new_names[index];
    if (now.name == nullptr) continue;
    for (size_t position = 0; position < now.was.size && !old.is_renamed_already(now, position); ++position)
      matching.pair_up(old.find(now.was[position], now.scope), index);
  }
  for (int32_t index = 0; index < std::ssize(new_names); ++index) {
    const Naming& now = new_names[index];
    if (now.name != nullptr) matching.pair_up(old.find_unmatched(now.name, now.scope, matching), index);
  }
  return matching;
}

std::span<const int32_t> match_cases(const abi::Type& from, const abi::Type& to, Arena& arena) {
  const std::span new_of = unmatched(from.cases.size, arena);
  const OldNames old(namings_of_cases(from, arena), arena);
  const std::span cases = namings_of_cases(to, arena);
  const auto take_over = [&](const char* name, int32_t index) {
    const int32_t old_index = old.find(name, 0);
    if (old_index != kNoMatch && new_of[old_index] == kNoMatch) new_of[old_index] = index;
  };
  for (int32_t index = 0; index < std::ssize(cases); ++index) {
    for (size_t position = 0; position < cases[index].was.size; ++position) {
      if (!old.is_renamed_already(cases[index], position)) take_over(cases[index].was[position], index);
    }
  }
  for (int32_t index = 0; index < std::ssize(cases); ++index) take_over(cases[index].name, index);
  // A name that was used again after a merge, and is now gone again, merges once more.
  for (int32_t index = 0; index < std::ssize(cases); ++index) {
    for (const char* name : cases[index].was) take_over(name, index);
  }
  return new_of;
}

bool is_same_type(const abi::Type& was, const abi::Type& now) {
  return have_same_form(was, now,
                        [](const abi::Type& a, const abi::Type& b) { return has_or_had_name(b, a); });
}

bool looks_like_same_type(const abi::Type& was, const abi::Type& now) {
  return have_same_form(was, now, [](const abi::Type& a, const abi::Type& b) {
    return has_or_had_name(b, a) ||
           (a.kind != abi::Kind::Cell && std::ranges::equal(a.cases, b.cases, is_same_name) &&
            std::ranges::equal(a.fields, b.fields, is_same_name, &abi::Field::name, &abi::Field::name));
  });
}

}  // namespace gai::runtime
