// An open-addressing hash index of items that are stored elsewhere and known by number. Clearing it costs the
// same however large it has been, and keeps the memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>

namespace gai::runtime::planning {

template <typename T>
using Vector = std::pmr::vector<T>;

inline constexpr uint32_t kNone = ~0U;

inline uint32_t hash_words(std::span<const uint64_t> words) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (const uint64_t word : words) {
    hash = (hash ^ word) * kOdd;
    hash ^= hash >> 32;
  }
  return static_cast<uint32_t>((hash * kOdd) >> 32);
}

class HashIndex {
 public:
  explicit HashIndex(std::pmr::memory_resource& memory) : entries_(&memory), next_(&memory) { clear(); }

  // `room` is a power of two. Three eighths as many items fit before it grows.
  void clear(size_t room = 256) {
    if (count_ == 0 && entries_.size() == room) return;
    entries_.resize(room);
    std::memset(entries_.data(), 0, room * sizeof(Entry));
    next_.clear();
    count_ = copied_ = 0;
  }

  // `is_it` is asked about the items with this hash.
  template <typename Test>
  uint32_t find(uint32_t hash, const Test& is_it) const {
    return entries_[position(hash, is_it)].number - 1;
  }

  template <typename Test>
  uint32_t find_or_add(uint32_t hash, size_t fresh, const Test& is_it) {
    if (8 * count_ >= 3 * entries_.size()) grow();
    const size_t at = position(hash, is_it);
    Entry& entry = entries_[at];
    if (entry.number == 0) {
      entry = {hash, static_cast<uint32_t>(fresh) + 1};
      ++count_;
      if (at < copied_) insert(next_, entry);
    }
    return entry.number - 1;
  }

 private:
  struct Entry {
    uint32_t hash;
    uint32_t number;  // plus 1, so that zeros are an empty entry
  };

  template <typename Test>
  size_t position(uint32_t hash, const Test& is_it) const {
    const size_t mask = entries_.size() - 1;
    size_t at = hash & mask;
    while (entries_[at].number != 0 && !(entries_[at].hash == hash && is_it(entries_[at].number - 1))) {
      at = (at + 1) & mask;
    }
    return at;
  }

  static void insert(Vector<Entry>& table, Entry entry) {
    size_t at = entry.hash & (table.size() - 1);
    while (table[at].number != 0) at = (at + 1) & (table.size() - 1);
    table[at] = entry;
  }

  // A large table is built a piece at each call, so that no slice of a search has to wait for all of it.
  // It is ready before the old one is half full.
  [[gnu::noinline]] void grow() {
    const bool is_small = entries_.size() <= 4096;
    const size_t room = 2 * entries_.size();
    if (next_.size() < room) {
      next_.reserve(room);
      next_.resize(std::min(next_.size() + (is_small ? room : 64), room));
      if (next_.size() < room) return;
    }
    const size_t end = std::min(copied_ + (is_small ? room : 32), entries_.size());
    for (; copied_ < end; ++copied_) {
      if (entries_[copied_].number != 0) insert(next_, entries_[copied_]);
    }
    if (copied_ < entries_.size()) return;
    entries_.swap(next_);
    next_.clear();
    copied_ = 0;
  }

  Vector<Entry> entries_;
  Vector<Entry> next_;  // twice as large, while the index grows
  size_t copied_ = 0;   // how many of `entries_` are in `next_`
  size_t count_ = 0;
};

}  // namespace gai::runtime::planning
