// The plain data of a graph: its nodes, and the directed arcs between them as adjacency lists. An edge is a
// pair of arcs.
//
// Node numbers may be sparse, so everything here is addressed by a node's index, which is its rank among the
// numbers. Indices are in the same order as the numbers.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/cost.h"

namespace gai::runtime {

inline constexpr int32_t kNoNode = -1;

class NodeSet {
 public:
  explicit NodeSet(std::pmr::memory_resource* memory)
      : numbers_(memory), positions_(memory), index_by_number_(memory) {}

  // Append the nodes in ascending order, and call `seal` after the last.
  void reserve(size_t count);
  void append(int32_t number, const std::optional<Position>& position);
  void seal();

  [[nodiscard]] int32_t size() const { return static_cast<int32_t>(numbers_.size()); }
  [[nodiscard]] std::span<const int32_t> numbers() const { return numbers_; }
  [[nodiscard]] int32_t number(int32_t index) const { return numbers_[index]; }
  [[nodiscard]] int32_t index_of(int32_t number) const;  // or kNoNode
  [[nodiscard]] bool numbers_are_indices() const { return numbers_.empty() || numbers_.back() == size() - 1; }

  // NaNs stand for no position.
  [[nodiscard]] std::span<const Position> positions() const { return positions_; }
  [[nodiscard]] std::optional<Position> position(int32_t index) const;
  [[nodiscard]] RouteCost default_cost(int32_t from, int32_t to) const;

 private:
  std::pmr::vector<int32_t> numbers_;
  std::pmr::vector<Position> positions_;
  std::pmr::vector<int32_t> index_by_number_;  // empty if it is not needed, or would be mostly gaps
};

// A sorted row of (target, cost) for each node, in one pool. A row that outgrows its place moves to the end.
class ArcRows {
 public:
  explicit ArcRows(std::pmr::memory_resource* memory) : rows_(memory), targets_(memory), costs_(memory) {}

  // Rows are filled one after another, each in ascending order.
  void reserve(size_t rows, size_t arcs);
  void start_row();
  void append(int32_t target, RouteCost cost);

  [[nodiscard]] size_t pool_size() const { return targets_.size(); }
  [[nodiscard]] std::span<const int32_t> targets(int32_t row) const {
    return {targets_.data() + rows_[row].start, rows_[row].size};
  }
  [[nodiscard]] const RouteCost* costs(int32_t row) const { return costs_.data() + rows_[row].start; }
  [[nodiscard]] RouteCost find(int32_t row, int32_t target) const;  // or kNoRoute

  // After this, a `set` of that arc allocates nothing. Nor does one that removes an arc.
  void make_room(int32_t row, int32_t target);
  // kNoRoute removes the entry.
  void set(int32_t row, int32_t target, RouteCost cost);

 private:
  struct Row {
    uint32_t start;
    uint32_t size;
    uint32_t capacity;
  };
  std::pmr::vector<Row> rows_;
  std::pmr::vector<int32_t> targets_;
  std::pmr::vector<RouteCost> costs_;
};

// The layout of a grid or a map: node y * width + x is at (x, y).
struct Lattice {
  int32_t width = 0;
  int32_t height = 0;
  bool diagonal = false;
  bool wrap = false;
};

struct GraphShape {
  explicit GraphShape(std::pmr::memory_resource* memory) : nodes(memory), rows(memory) {}

  [[nodiscard]] RouteCost arc_cost(int32_t from, int32_t to) const;  // or kNoRoute
  // Sets both arcs or, if memory runs out, neither. kNoRoute removes one. In a complement, any other cost
  // stands for the default one.
  void set_pair(int32_t a, int32_t b, RouteCost forward, RouteCost back);

  // Calls `visit(target)` in ascending order.
  template <typename Visit>
  void for_each_neighbour(int32_t from, Visit visit) const {
    if (!complement) {
      for (const int32_t target : rows.targets(from)) visit(target);
      return;
    }
    int32_t target = 0;
    for (const int32_t absent : rows.targets(from)) {
      for (; target < absent; ++target) visit(target);
      target = absent + 1;
    }
    for (; target < nodes.size(); ++target) visit(target);
  }

  NodeSet nodes;
  ArcRows rows;
  // A complement stores an inverted graph. Its rows list the arcs that are absent, always both ways, and all
  // other arcs exist at their default cost.
  bool complement = false;
  std::optional<Lattice> lattice;
};

}  // namespace gai::runtime
