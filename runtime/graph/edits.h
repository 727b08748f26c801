// What has been changed in a graph since it was built. An edit says how something differs now, and not how it
// came to, so equal graphs have equal edits. What an edit leaves "as built" follows the script in a reload.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "runtime/graph/shape.h"

namespace gai::runtime {

// As a cost or a factor: the one that the graph was built with. An arc that it lacked has the default cost.
inline constexpr RouteCost kAsBuilt = -1;

// The two arcs between a pair of nodes, a <= b. Each has a cost, kAsBuilt, or kNoRoute if it is absent.
struct EdgeEdit {
  int32_t a;
  int32_t b;
  RouteCost forward;
  RouteCost back;

  static EdgeEdit joined(int32_t a, int32_t b) { return {a, b, kAsBuilt, kAsBuilt}; }
  static EdgeEdit parted(int32_t a, int32_t b) { return {a, b, kNoRoute, kNoRoute}; }
  bool operator==(const EdgeEdit&) const = default;
};

struct NodeEdit {
  enum class Passage : uint8_t { AsBuilt, Open, Blocked };

  int32_t node;
  Passage passage;
  RouteCost factor;  // or kAsBuilt
  bool operator==(const NodeEdit&) const = default;
};

// Both lists are in ascending order.
struct EditsView {
  std::span<const EdgeEdit> edges;
  std::span<const NodeEdit> nodes;

  size_t size() const { return edges.size() + nodes.size(); }
};

struct PairCosts {
  RouteCost forward;
  RouteCost back;
  bool operator==(const PairCosts&) const = default;
};

// Keeps the blocks that are given back, which all have one size, and hands them out again. So a door can open
// and shut without allocating.
class BlockRecycler final : public std::pmr::memory_resource {
 public:
  explicit BlockRecycler(std::pmr::memory_resource* upstream) : upstream_(upstream) {}
  BlockRecycler(const BlockRecycler&) = delete;
  BlockRecycler& operator=(const BlockRecycler&) = delete;
  ~BlockRecycler() override {
    while (free_ != nullptr) upstream_->deallocate(take(), size_);
  }

 private:
  void* take() { return std::exchange(free_, *static_cast<void**>(free_)); }

  void* do_allocate(size_t size, size_t /*alignment*/) override {
    return free_ != nullptr && size == size_ ? take() : upstream_->allocate(size);
  }
  void do_deallocate(void* block, size_t size, size_t /*alignment*/) override {
    if (free_ != nullptr && size != size_) return upstream_->deallocate(block, size);
    size_ = size;
    *static_cast<void**>(block) = std::exchange(free_, block);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* upstream_;
  void* free_ = nullptr;  // each block holds the address of the next
  size_t size_ = 0;
};

// How each edited pair and node was built, by index.
struct Originals {
  explicit Originals(std::pmr::memory_resource* memory) : pair_memory(memory), node_memory(memory) {}

  BlockRecycler pair_memory;
  BlockRecycler node_memory;
  std::pmr::map<std::pair<int32_t, int32_t>, PairCosts> pairs{&pair_memory};
  std::pmr::map<int32_t, Terrain> nodes{&node_memory};
};

}  // namespace gai::runtime
