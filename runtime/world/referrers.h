// A reverse index of one column or global: for each cell, the holders whose value may refer to it. It lets a
// despawn visit only those values.
//
// The index errs on one side only. It hears of each reference that is stored, but not of those that are
// removed, so it fills up with stale entries, and is then made anew.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace gai::runtime {

// Cells are known by their slots.
class Referrers {
 public:
  explicit Referrers(std::pmr::memory_resource* memory) : entries_(memory), buckets_(memory) {}

  // At most so many bytes for each entry, with its buckets.
  static constexpr size_t kEntryBytes = 20;

  // Empties the index, and gives it room for at least so many entries. `slots` is how many targets there can
  // be.
  void reset(size_t room, size_t slots) {
    entries_.clear();
    entries_.reserve(room);
    buckets_.assign(std::bit_ceil(std::min(entries_.capacity(), slots)), kEnd);
  }

  // Gives false if the index is full. It never allocates.
  bool add(uint32_t target, uint32_t holder) {
    uint32_t& latest = bucket_of(target);
    if (latest != kEnd && entries_[latest].target == target && entries_[latest].holder == holder) return true;
    if (entries_.size() == entries_.capacity()) return false;
    entries_.push_back({target, holder, latest});
    latest = static_cast<uint32_t>(entries_.size() - 1);
    return true;
  }

  // Calls `visit(holder)` for each entry of the target, and removes those.
  template <typename Visit>
  void take(uint32_t target, Visit visit) {
    for (uint32_t* link = &bucket_of(target); *link != kEnd;) {
      Entry& entry = entries_[*link];
      if (entry.target != target) {
        link = &entry.next;
        continue;
      }
      visit(entry.holder);
      *link = entry.next;
    }
  }

  size_t size() const { return entries_.size(); }
  size_t capacity() const { return entries_.capacity(); }

 private:
  static constexpr uint32_t kEnd = UINT32_MAX;

  struct Entry {
    uint32_t target;
    uint32_t holder;
    uint32_t next;  // in its bucket
  };

  uint32_t& bucket_of(uint32_t target) { return buckets_[target & (buckets_.size() - 1)]; }

  std::pmr::vector<Entry> entries_;
  std::pmr::vector<uint32_t> buckets_;
};

}  // namespace gai::runtime
