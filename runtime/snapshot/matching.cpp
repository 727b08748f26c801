#include "runtime/snapshot/matching.h"

namespace gai::runtime {
namespace {

std::span<int32_t> unmatched(size_t count, Arena& arena) {
  const std::span indices(arena.take_array<int32_t>(count), count);
  std::ranges::fill(indices, kNoMatch);
  return indices;
}

}  // namespace

Matching match_namings(std::span<const Naming> old_names, std::span<const Naming> new_names, Arena& arena) {
  const Matching matching{unmatched(new_names.size(), arena), unmatched(old_names.size(), arena)};

  std::span sorted = unmatched(old_names.size(), arena);
  size_t count = 0;
  for (int32_t index = 0; index < std::ssize(old_names); ++index) {
    if (old_names[index].name != nullptr) sorted[count++] = index;
  }
  sorted = sorted.first(count);
  using Key = std::pair<std::string_view, std::string_view>;
  const auto key_of = [&](int32_t index) { return Key(old_names[index].name, old_names[index].owner); };
  std::ranges::sort(sorted, {}, [&](int32_t index) { return std::pair(key_of(index), index); });
  const auto find = [&](const char* name, const char* owner) {
    const auto found = std::ranges::lower_bound(sorted, Key(name, owner), {}, key_of);
    return found != sorted.end() && key_of(*found) == Key(name, owner) ? *found : kNoMatch;
  };
  const auto pair_up = [&](int32_t old_index, int32_t new_index) {
    if (old_index == kNoMatch || matching.new_of[old_index] != kNoMatch) return;
    matching.new_of[old_index] = new_index;
    matching.old_of[new_index] = old_index;
  };

  // A rename has the first choice, so that its old name is free for something new. It happens only once.
  for (int32_t index = 0; index < std::ssize(new_names); ++index) {
    const auto [name, was, owner] = new_names[index];
    if (name == nullptr || *was == '\0') continue;
    const int32_t namesake = find(name, owner);
    if (namesake == kNoMatch || !is_same_name(old_names[namesake].was, was)) pair_up(find(was, owner), index);
  }
  for (int32_t index = 0; index < std::ssize(new_names); ++index) {
    const auto [name, was, owner] = new_names[index];
    if (name != nullptr && matching.old_of[index] == kNoMatch) pair_up(find(name, owner), index);
  }
  return matching;
}

}  // namespace gai::runtime
