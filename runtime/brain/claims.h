// Indexes of the claims that cells hold. The state itself is in each `Mind::holds`; these tables are derived
// from it, and answer quickly whether a claim is free. They do not change while brains run in parallel.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

#include "runtime/abi/random.h"
#include "runtime/brain/mind.h"
#include "runtime/values/salt.h"
#include "runtime/values/scrub.h"

namespace gai::runtime {

// A claim that is wanted.
struct ClaimRequest {
  ClaimKey key;
  int32_t slots;
  int32_t amount = 1;
  bool has_amount = false;  // else it is for one slot, which the cell's branches and channels share
};

inline ClaimRequest request_for(const abi::Claim& claim) {
  return {{claim.cell, claim.pool}, claim.slots, std::max(claim.amount, 0), claim.has_amount != 0};
}

// A hash table from each claim to the number of Holds on it, and the sum of their amounts.
class ClaimCounts {
 public:
  explicit ClaimCounts(std::pmr::memory_resource& memory) : entries_(&memory) {}

  int32_t holders(const ClaimKey& key) const { return used_ == 0 ? 0 : entries_[find(key)].holders; }
  int64_t amount(const ClaimKey& key) const { return used_ == 0 ? 0 : entries_[find(key)].amount; }
  size_t size() const { return used_; }  // counts the claims that have a holder

  size_t total() const;  // counts the holders of all claims

  void reserve(size_t more);
  void add(const Hold& hold);  // within the room that was reserved
  void remove(const Hold& hold);
  void clear();

 private:
  struct Entry {
    abi::Ref cell = 0;
    uint32_t pool = 0;
    int32_t holders = 0;  // 0 for a free place
    int64_t amount = 0;
  };

  size_t home_of(abi::Ref cell, uint32_t pool) const {
    return salted(abi::random_bits(cell, uint64_t{pool}, abi::as_word)) & (entries_.size() - 1);
  }
  size_t after(size_t place) const { return (place + 1) & (entries_.size() - 1); }

  // Gives the place where the key is, or where it would be inserted.
  size_t find(const ClaimKey& key) const {
    size_t place = home_of(key.cell, key.pool);
    while (entries_[place].holders != 0 && ClaimKey{entries_[place].cell, entries_[place].pool} != key)
      place = after(place);
    return place;
  }

  std::pmr::vector<Entry> entries_;  // open addressing; at most half full
  size_t used_ = 0;
};

// The sum of the amounts that a cell has on one claim, over its Holds that pass the test.
template <typename Test>
int64_t amount_in(const ThinVector<Hold>& holds, const ClaimKey& key, const Test& test) {
  int64_t sum = 0;
  for (const Hold& hold : holds) sum += hold.key == key && test(hold) ? hold.amount : 0;
  return sum;
}

// The sum of the amounts that the cell holds on one claim, in all its branches.
int64_t held_amount(Mind& mind, const abi::Brain& brain, const ClaimKey& key);
// A cell is one holder, however many of its branches and channels claim a slot. Amounts add up.
void share_if_held(Mind& mind, const abi::Brain& brain, Hold& wanted);

// The table behind `abi::View::sole_holders`: for each slot, the cell that has an exclusive claim on it.
class SoleHolders {
 public:
  explicit SoleHolders(std::pmr::memory_resource& memory) : by_slot_(&memory) {}

  const uint32_t* table() const { return by_slot_.data(); }
  void cover(size_t slots) { by_slot_.resize(std::max(slots, by_slot_.size())); }
  // Empties the table, which then stays empty until `cover` is called and it is filled again.
  void invalidate() { by_slot_.clear(); }
  bool is_valid() const { return !by_slot_.empty(); }

  // The claimed cell must be alive, as its slot may otherwise be another's. A `holder` of 0 frees it.
  void note(const Hold& hold, abi::Ref holder) {
    if (hold.key.pool == 0 && hold.slots == 1 && hold.amount == 1) set(hold.key.cell, holder);
  }
  void set(abi::Ref cell, abi::Ref holder) {
    if (slot_of(cell) < by_slot_.size()) by_slot_[slot_of(cell)] = slot_of(holder);
  }

 private:
  std::pmr::vector<uint32_t> by_slot_;
};

}  // namespace gai::runtime
