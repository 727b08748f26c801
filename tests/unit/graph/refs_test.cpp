// Compares GraphRefs with a plain array of each cell's node.
#include "runtime/graph/refs.h"

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "tests/support/metered_memory.h"

namespace gai::runtime {
namespace {

// Spawn order is the reverse of slot order.
GraphCell cell_in(uint32_t slot) { return {slot, slot + uint64_t{7000}, uint64_t{1'000'000} - slot}; }

void expect_refs(GraphRefs& refs, const std::vector<int32_t>& node_of, std::span<const int32_t> nodes) {
  refs.refresh();
  for (const int32_t node : nodes) {
    std::vector<uint64_t> cells;
    for (auto slot = static_cast<uint32_t>(node_of.size()); slot-- > 0;) {
      ASSERT_EQ(refs.node_of(slot), node_of[slot]);
      if (node_of[slot] == node) cells.push_back(cell_in(slot).ref);
    }
    ASSERT_TRUE(std::ranges::equal(refs.cells_at(node), cells)) << "at node " << node;
  }
}

TEST(GraphRefs, AgreeWithAnArrayThroughSnapshotsAndFailedAllocations) {
  constexpr std::array kNodes = {0, 1, 2, 3, 1023, 1024, 5000, 16'000'000};
  test::MeteredMemory memory;
  GraphRefs refs(&memory);
  GraphRefs snapshot(&memory);
  std::vector<int32_t> node_of(40, -1);
  std::vector<int32_t> saved = node_of;
  std::mt19937 random(1);
  for (int step = 1; step < 20'000 && !HasFailure(); ++step) {
    const auto slot = static_cast<uint32_t>(random() % node_of.size());
    const int32_t node = kNodes[random() % (1 + step / 300 % kNodes.size())];
    const int32_t before = node_of[slot];
    const uint64_t version = refs.version();
    if (step % 5 == 0) {
      refs.clear(slot);
      node_of[slot] = -1;
    } else if (step % 5 == 1) {
      const bool wins = before == node || std::ranges::count(node_of, node) == 0;
      EXPECT_EQ(refs.claim(cell_in(slot), node), wins);
      if (wins) node_of[slot] = node;
    } else {
      memory.starve([&] { refs.place(cell_in(slot), node); }, [&] { expect_refs(refs, node_of, kNodes); });
      node_of[slot] = node;
    }
    EXPECT_EQ(refs.version() != version, node_of[slot] != before);
    if (step % 101 == 0) {
      snapshot.copy_from(refs);
      saved = node_of;
    } else if (step % 173 == 0) {
      refs.copy_from(snapshot);
      node_of = saved;
      EXPECT_GT(refs.version(), version);
    }
    if (step % 13 == 0) expect_refs(refs, node_of, kNodes);
  }
  for (uint32_t slot = 0; slot < node_of.size(); ++slot) refs.clear(slot);
  expect_refs(refs, std::vector(node_of.size(), -1), kNodes);
  EXPECT_TRUE(refs.cells_at(-1).empty());
}

TEST(GraphRefs, CellsThatAllMoveAllocateNothing) {
  constexpr uint32_t kCells = 10'000;
  for (const uint32_t nodes : {1U, kCells}) {
    test::MeteredMemory memory;
    GraphRefs refs(&memory);
    size_t warm = 0;
    for (uint32_t round = 0; round < 8; ++round) {
      if (round == 3) warm = memory.allocations();
      for (uint32_t slot = 0; slot < kCells; ++slot) {
        refs.place(cell_in(slot), static_cast<int32_t>(slot % nodes + round));
      }
      refs.refresh();
    }
    EXPECT_EQ(memory.allocations(), warm);
    EXPECT_EQ(refs.cells_at(7).size(), kCells / nodes);
  }
}

TEST(GraphRefs, StragglersOfACrowdTakeLittleMemory) {
  constexpr uint32_t kCells = 1000;
  test::MeteredMemory memory;
  GraphRefs refs(&memory);
  for (uint32_t first = 0; first < kCells; ++first) {
    for (uint32_t slot = first; slot < kCells; ++slot) refs.place(cell_in(slot), static_cast<int32_t>(first));
  }
  EXPECT_LT(memory.bytes_in_use(), kCells * 400);
}

}  // namespace
}  // namespace gai::runtime
