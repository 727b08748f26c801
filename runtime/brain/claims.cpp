#include "runtime/brain/claims.h"

#include <bit>

#include "runtime/abi/assert.h"

namespace gai::runtime {

size_t ClaimCounts::total() const {
  size_t holders = 0;
  for (const Entry& entry : entries_) holders += entry.holders;
  return holders;
}

void ClaimCounts::reserve(size_t more) {
  const size_t needed = 2 * (used_ + more);
  if (needed <= entries_.size()) return;
  std::pmr::vector<Entry> old(std::bit_ceil(needed), entries_.get_allocator());
  old.swap(entries_);
  for (const Entry& entry : old) {
    if (entry.holders != 0) entries_[find({entry.cell, entry.pool})] = entry;
  }
}

void ClaimCounts::add(const Hold& hold) {
  const ClaimKey& key = hold.key;
  GAI_ASSERT(holders(key) != 0 || 2 * used_ < entries_.size());
  Entry& entry = entries_[find(key)];
  if (entry.holders == 0) ++used_;
  entry = {key.cell, key.pool, entry.holders + 1, entry.amount + hold.amount};
}

void ClaimCounts::remove(const Hold& hold) {
  GAI_ASSERT(holders(hold.key) > 0);
  size_t gap = find(hold.key);
  entries_[gap].amount -= hold.amount;
  if (--entries_[gap].holders != 0) return;
  --used_;
  // This is backward-shift deletion: entries that probed past the gap move into it, so that lookups still
  // reach them.
  const size_t mask = entries_.size() - 1;
  for (size_t place = after(gap); entries_[place].holders != 0; place = after(place)) {
    const size_t home = home_of(entries_[place].cell, entries_[place].pool);
    if (((place - home) & mask) < ((place - gap) & mask)) continue;
    entries_[gap] = entries_[place];
    entries_[place] = {};
    gap = place;
  }
}

void ClaimCounts::clear() {
  std::ranges::fill(entries_, Entry{});
  used_ = 0;
}

int64_t held_amount(Mind& mind, const abi::Brain& brain, const ClaimKey& key) {
  int64_t sum = 0;
  for_each_branch(mind, brain, [&](const Branch& branch) {
    sum += amount_in(branch.holds, key, [](const Hold& hold) { return hold.state == HoldState::Held; });
  });
  return sum;
}

void share_if_held(Mind& mind, const abi::Brain& brain, Hold& wanted) {
  wanted.is_shared = wanted.is_shared && held_amount(mind, brain, wanted.key) != 0;
  if (wanted.is_shared) wanted.amount = 0;
}

}  // namespace gai::runtime
