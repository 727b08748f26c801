// An open-addressing hash index of items that are stored elsewhere and known by number. Clearing it costs the
// same however large it has been, and keeps the memory.
#pragma once

#include <cstdint>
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
  explicit HashIndex(std::pmr::memory_resource& memory) : entries_(&memory), moving_(&memory) { clear(); }

  // `room` is a power of two. Half as many items fit before it grows.
  void clear(size_t room = 128) {
    if (count_ == 0 && entries_.size() == room) return;
    entries_.assign(room, Entry{});
    count_ = 0;
  }

  // `is_it` is asked about the items with this hash.
  template <typename Test>
  uint32_t find(uint32_t hash, const Test& is_it) const {
    return entries_[position(hash, is_it)].number - 1;
  }

  template <typename Test>
  uint32_t find_or_add(uint32_t hash, size_t fresh, const Test& is_it) {
    if (2 * count_ >= entries_.size()) grow();
    Entry& entry = entries_[position(hash, is_it)];
    if (entry.number == 0) {
      entry = {hash, static_cast<uint32_t>(fresh) + 1};
      ++count_;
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

  void grow() {
    moving_.assign(entries_.begin(), entries_.end());
    entries_.assign(2 * moving_.size(), Entry{});
    for (const Entry& entry : moving_) {
      if (entry.number != 0) entries_[position(entry.hash, [](uint32_t /*item*/) { return false; })] = entry;
    }
  }

  Vector<Entry> entries_;
  Vector<Entry> moving_;
  size_t count_ = 0;
};

}  // namespace gai::runtime::planning
