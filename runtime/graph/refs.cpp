#include "runtime/graph/refs.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "runtime/graph/growth.h"
#include "runtime/space/wide_vectors.h"

namespace gai::runtime {

GraphRefs::GraphRefs(std::pmr::memory_resource* memory)
    : node_of_(memory),
      members_(memory),
      misplaced_(memory),
      pages_(memory),
      blocks_(memory),
      unsorted_(memory),
      pool_slots_(memory),
      pool_refs_(memory) {
  free_lists_.fill(kNone);
}

void GraphRefs::copy_from(const GraphRefs& other) {
  const auto for_each_array = [&](auto visit) {
    visit(node_of_, other.node_of_);
    visit(members_, other.members_);
    visit(pages_, other.pages_);
    visit(blocks_, other.blocks_);
    visit(unsorted_, other.unsorted_);
    visit(pool_slots_, other.pool_slots_);
    visit(pool_refs_, other.pool_refs_);
  };
  const size_t slots = node_of_.size();
  misplaced_.resize(std::max(slots, other.node_of_.size()));
  for_each_array([](auto& mine, const auto& theirs) { reserve_growing(mine, theirs.size()); });
  reserve_growing(unsorted_, other.blocks_.size());
  for_each_array([](auto& mine, const auto& theirs) { mine = theirs; });
  reserve_slots(slots);
  free_lists_ = other.free_lists_;
  version_ = std::max(version_, other.version_) + 1;
}

void GraphRefs::reserve_slots(size_t count) {
  if (count <= node_of_.size()) return;
  misplaced_.resize(count);
  members_.resize(count);
  node_of_.resize(count, -1);
}

void GraphRefs::place(const GraphCell& cell, int32_t node) {
  reserve_slots(size_t{cell.slot} + 1);
  if (node_of_[cell.slot] == node) {
    if (members_[cell.slot].ref == cell.ref) return;
    clear(cell.slot);  // the slot has passed to another cell
  }
  if (block_index(node) == kNone) add_page(node);
  Block& block = blocks_[block_index(node)];
  make_room(block);
  clear(cell.slot);

  const uint32_t at = block.start + block.count;
  if (block.count > 0 && members_[pool_slots_[at - 1]].serial > cell.serial) mark_unsorted(block);
  pool_slots_[at] = cell.slot;
  pool_refs_[at] = cell.ref;
  members_[cell.slot] = {cell.ref, cell.serial, block.count++};
  node_of_[cell.slot] = node;
  ++version_;
}

bool GraphRefs::claim(const GraphCell& cell, int32_t node) {
  const bool is_there = node_of(cell.slot) == node;
  if (!is_there && is_taken(node)) return false;
  place(cell, node);
  return true;
}

void GraphRefs::clear(uint32_t slot) noexcept {
  const int32_t node = node_of(slot);
  if (node < 0) return;
  Block& block = blocks_[block_index(node)];
  const uint32_t offset = members_[slot].offset;
  const uint32_t last = --block.count;
  if (offset != last) {
    const uint32_t moved = pool_slots_[block.start + last];
    pool_slots_[block.start + offset] = moved;
    pool_refs_[block.start + offset] = members_[moved].ref;
    members_[moved].offset = offset;
    mark_unsorted(block);
  }
  if (block.count == 0) {
    release(block);
  } else if (block.count <= (1U << block.size_class) / 4 && free_lists_[block.size_class - 1] != kNone) {
    // The block shrinks, or the last cell that a moving crowd leaves on each node would keep a block of the
    // crowd's size.
    relocate(block, block.size_class - 1);
  }
  node_of_[slot] = -1;
  ++version_;
}

// Few cells move at a time, so a block is nearly sorted. This takes out the cells that are out of order,
// sorts those, and merges them back.
void GraphRefs::sort_slots(std::span<uint32_t> slots) noexcept {
  const auto serial = [&](uint32_t slot) { return members_[slot].serial; };
  size_t kept = 0;
  size_t misplaced = 0;
  for (const uint32_t slot : slots) {
    if (kept > 0 && serial(slots[kept - 1]) > serial(slot)) {
      // Either may be the one that is out of place.
      misplaced_[misplaced++] = slots[--kept];
      misplaced_[misplaced++] = slot;
    } else {
      slots[kept++] = slot;
    }
  }
  std::ranges::sort(std::span(misplaced_).first(misplaced), {}, serial);
  for (size_t end = slots.size(); misplaced > 0;) {
    const bool is_kept_last = kept > 0 && serial(slots[kept - 1]) > serial(misplaced_[misplaced - 1]);
    slots[--end] = is_kept_last ? slots[--kept] : misplaced_[--misplaced];
  }
}

void GraphRefs::refresh() noexcept {
  for (const uint32_t index : unsorted_) {
    Block& block = blocks_[index];
    block.unsorted = false;
    const std::span slots(pool_slots_.data() + block.start, block.count);
    sort_slots(slots);
    for (uint32_t offset = 0; offset < block.count; ++offset) {
      Member& member = members_[slots[offset]];
      member.offset = offset;
      pool_refs_[block.start + offset] = member.ref;
    }
  }
  unsorted_.clear();
}

uint32_t GraphRefs::from_first_free(const int32_t* nodes, uint32_t lanes) const {
  // A crowd wants few nodes. If their numbers are small, each is looked at once.
  constexpr uint32_t kSmallNodes = 32;
  const auto [all_bits, wanted] = with_wide_vectors([&] {
    uint32_t numbers = 0;
    uint32_t set = 0;
    for (const int32_t node : std::span(nodes, static_cast<size_t>(std::bit_width(lanes)))) {
      numbers |= static_cast<uint32_t>(node);
      set |= 1U << (static_cast<uint32_t>(node) % kSmallNodes);
    }
    return std::pair(numbers, set);
  });
  uint32_t left = wanted;
  while (left != 0 && is_taken(std::countr_zero(left))) left &= left - 1;
  if (left == 0 && all_bits < kSmallNodes) return 0;
  while (lanes != 0 && is_taken(nodes[std::countr_zero(lanes)])) lanes &= lanes - 1;
  return lanes;
}

std::span<const uint64_t> GraphRefs::cells_at(int32_t node) const {
  const uint32_t index = block_index(node);
  if (index == kNone) return {};
  return {pool_refs_.data() + blocks_[index].start, blocks_[index].count};
}

void GraphRefs::add_page(int32_t node) {
  const size_t page = node >> kPageBits;
  const size_t first = blocks_.size();
  if (page >= pages_.size()) pages_.resize(page + 1, kNone);
  reserve_growing(unsorted_, first + (1 << kPageBits));
  blocks_.resize(first + (1 << kPageBits));
  pages_[page] = static_cast<uint32_t>(first);
}

void GraphRefs::make_room(Block& block) {
  if (block.count > 0 && block.count < (1U << block.size_class)) return;
  const uint8_t size_class = block.count == 0 ? 0 : block.size_class + 1;
  if (free_lists_[size_class] == kNone) {
    const auto start = static_cast<uint32_t>(pool_slots_.size());
    const size_t end = start + (size_t{1} << size_class);
    if (end >= kNone) throw std::bad_alloc();
    pool_refs_.resize(end);
    pool_slots_.resize(end);
    release({.start = start, .size_class = size_class});
  }
  relocate(block, size_class);
}

void GraphRefs::relocate(Block& block, uint8_t size_class) noexcept {
  const uint32_t start = free_lists_[size_class];
  free_lists_[size_class] = pool_slots_[start];
  if (block.count > 0) {
    std::copy_n(&pool_slots_[block.start], block.count, &pool_slots_[start]);
    std::copy_n(&pool_refs_[block.start], block.count, &pool_refs_[start]);
    release(block);
  }
  block.start = start;
  block.size_class = size_class;
}

void GraphRefs::release(const Block& block) noexcept {
  pool_slots_[block.start] = free_lists_[block.size_class];
  free_lists_[block.size_class] = block.start;
}

void GraphRefs::mark_unsorted(Block& block) noexcept {
  if (block.unsorted) return;
  block.unsorted = true;
  unsorted_.push_back(static_cast<uint32_t>(&block - blocks_.data()));
}

}  // namespace gai::runtime
