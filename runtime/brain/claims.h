// How many cells hold each claim. It is an index of the minds' holds and no state of its own, and it stands
// still while brains run.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

#include "runtime/abi/random.h"
#include "runtime/brain/mind.h"
#include "runtime/values/salt.h"
#include "runtime/values/scrub.h"

namespace gai::runtime {

class ClaimCounts {
 public:
  explicit ClaimCounts(std::pmr::memory_resource& memory) : entries_(&memory) {}

  int32_t holders(const ClaimKey& key) const { return used_ == 0 ? 0 : entries_[find(key)].holders; }
  size_t size() const { return used_; }  // of the claims that have a holder

  size_t total() const;  // of the holders of them all

  void reserve(size_t more);
  void add(const ClaimKey& key);  // within the room that was reserved
  void remove(const ClaimKey& key);
  void clear();

 private:
  struct Entry {
    abi::Ref cell = 0;
    uint32_t pool = 0;
    int32_t holders = 0;  // 0 for a free place
  };

  size_t home_of(abi::Ref cell, uint32_t pool) const {
    return salted(abi::random_bits(cell, uint64_t{pool}, abi::as_word)) & (entries_.size() - 1);
  }
  size_t after(size_t place) const { return (place + 1) & (entries_.size() - 1); }

  // Where the key is, or would go.
  size_t find(const ClaimKey& key) const {
    size_t place = home_of(key.cell, key.pool);
    while (entries_[place].holders != 0 && ClaimKey{entries_[place].cell, entries_[place].pool} != key)
      place = after(place);
    return place;
  }

  std::pmr::vector<Entry> entries_;  // open addressing; at most half full
  size_t used_ = 0;
};

// The table behind `abi::View::sole_holders`. Like ClaimCounts it is an index of the minds' holds.
class SoleHolders {
 public:
  explicit SoleHolders(std::pmr::memory_resource& memory) : by_slot_(&memory) {}

  const uint32_t* table() const { return by_slot_.data(); }
  void cover(size_t slots) { by_slot_.resize(std::max(slots, by_slot_.size())); }
  // After this it is empty, and stays so until it is filled anew.
  void invalidate() { by_slot_.clear(); }
  bool is_valid() const { return !by_slot_.empty(); }

  // The claimed cell must be alive, as its slot may otherwise be another's. A `holder` of 0 frees it.
  void note(const Hold& hold, abi::Ref holder) {
    if (hold.key.pool == 0 && hold.slots == 1) set(hold.key.cell, holder);
  }
  void set(abi::Ref cell, abi::Ref holder) {
    if (slot_of(cell) < by_slot_.size()) by_slot_[slot_of(cell)] = slot_of(holder);
  }

 private:
  std::pmr::vector<uint32_t> by_slot_;
};

}  // namespace gai::runtime
