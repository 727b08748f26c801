// A cell can stand on one node of each graph, which the language calls its ref. GraphRefs holds these for one
// graph, in both directions: the node of each cell, and the cells on each node.
//
// Each occupied node has a block of cells in a shared pool. A move takes constant time and may leave its two
// blocks out of spawn order; `refresh` sorts just those. The caller checks that a node is in the graph.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace gai::runtime {

struct GraphCell {
  uint32_t slot;
  uint64_t ref;
  uint64_t serial;  // gives spawn order
};

// A change that runs out of memory changes nothing.
class GraphRefs {
 public:
  explicit GraphRefs(std::pmr::memory_resource* memory);
  GraphRefs(GraphRefs&&) = default;
  GraphRefs& operator=(GraphRefs&&) noexcept = default;  // both must use one memory resource

  // For snapshots. This object keeps its memory resource, and its version still only grows.
  void copy_from(const GraphRefs& other);

  // Makes `node_of_slots` cover so many slots. `place` and `claim` do that for their own.
  void reserve_slots(size_t count);

  void place(const GraphCell& cell, int32_t node);
  // Places the cell unless another is on the node, and says whether it is there now.
  bool claim(const GraphCell& cell, int32_t node);
  void clear(uint32_t slot) noexcept;
  // Restores spawn order after changes, which `cells_at` needs. It costs nothing if there were none.
  void refresh() noexcept;

  // Each slot's node, or -1. The array moves when it grows.
  [[nodiscard]] const int32_t* node_of_slots() const { return node_of_.data(); }
  [[nodiscard]] int32_t node_of(uint32_t slot) const { return slot < node_of_.size() ? node_of_[slot] : -1; }
  [[nodiscard]] bool is_taken(int32_t node) const {
    const uint32_t index = block_index(node);
    return index != kNone && blocks_[index].count != 0;
  }
  // `lanes` is a set of indices into `nodes`. Gives it without those before the first whose node is free.
  [[nodiscard]] uint32_t from_first_free(const int32_t* nodes, uint32_t lanes) const;
  // The cells on a node, in spawn order and valid until the next change. `node` may be any int.
  [[nodiscard]] std::span<const uint64_t> cells_at(int32_t node) const;
  // Grows whenever a ref really changes.
  [[nodiscard]] uint64_t version() const { return version_; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr int kPageBits = 10;

  struct Block {
    uint32_t start = 0;
    uint32_t count = 0;      // an empty node has no place in the pool
    uint8_t size_class = 0;  // the capacity is 2 to this power
    bool unsorted = false;
  };
  struct Member {
    uint64_t ref;
    uint64_t serial;
    uint32_t offset;  // in its node's block
  };

  [[nodiscard]] uint32_t block_index(int32_t node) const {
    const auto number = static_cast<uint32_t>(node);
    const uint32_t page = number >> kPageBits;
    if (page >= pages_.size() || pages_[page] == kNone) return kNone;
    return pages_[page] + (number - (page << kPageBits));
  }
  void add_page(int32_t node);
  void make_room(Block& block);
  void relocate(Block& block, uint8_t size_class) noexcept;
  void release(const Block& block) noexcept;
  void mark_unsorted(Block& block) noexcept;
  void sort_slots(std::span<uint32_t> slots) noexcept;

  std::pmr::vector<int32_t> node_of_;  // by slot, like the next
  std::pmr::vector<Member> members_;
  std::pmr::vector<uint32_t> misplaced_;  // working space, with room for every slot
  std::pmr::vector<uint32_t> pages_;      // blocks come in pages, as node numbers may be sparse
  std::pmr::vector<Block> blocks_;
  std::pmr::vector<uint32_t> unsorted_;  // has room for every block
  std::pmr::vector<uint32_t> pool_slots_;
  std::pmr::vector<uint64_t> pool_refs_;
  std::array<uint32_t, 32> free_lists_{};  // lists by size class, linked through `pool_slots_`
  uint64_t version_ = 0;
};

}  // namespace gai::runtime
