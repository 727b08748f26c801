// The plain data of a graph: its nodes, their terrain, and the directed arcs between them. An edge is a pair
// of arcs. Terrain leaves the arcs as they are stored, which is called "bare" here, and applies as they are
// read.
//
// Node numbers may be sparse, so everything here is addressed by a node's index, which is its rank among the
// numbers. Indices are in the same order as the numbers.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/lattice.h"
#include "runtime/values/prefetch.h"

namespace gai::runtime {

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
  [[nodiscard]] Arcs arcs(int32_t row) const { return {targets(row), costs(row)}; }
  void prefetch_row(int32_t row) const {
    prefetch(targets(row).data());
    prefetch(costs(row));
  }
  [[nodiscard]] RouteCost find(int32_t row, int32_t target) const;  // or kNoRoute

  // After this, a `set` of that arc allocates nothing. Nor does one that removes an arc.
  void make_room(int32_t row, int32_t target);
  // kNoRoute removes the entry.
  void set(int32_t row, int32_t target, RouteCost cost);
  // Replaces a whole row. `find` and `set` work on it only if it ascends.
  void assign(int32_t row, Arcs arcs);

 private:
  void grow(int32_t row, size_t capacity);

  struct Row {
    uint32_t start;
    uint32_t size;
    uint32_t capacity;
  };
  std::pmr::vector<Row> rows_;
  std::pmr::vector<int32_t> targets_;
  std::pmr::vector<RouteCost> costs_;
};

struct Terrain {
  RouteCost factor = kUnitCost;  // multiplies the cost of each arc into the node
  bool is_blocked = false;
  bool operator==(const Terrain&) const = default;
};

// In the rows of a complement, the cost of an arc that is absent.
inline constexpr RouteCost kAbsentArc = -1;

struct GraphShape {
  explicit GraphShape(std::pmr::memory_resource* memory)
      : nodes(memory), rows(memory), irregular(memory), blocked(memory), factors(memory) {}

  // A regular tile has just the steps of its lattice, and its row is not used.
  [[nodiscard]] bool is_regular(int32_t node) const { return !irregular.empty() && irregular[node] == 0; }
  [[nodiscard]] Arcs tile_steps(int32_t tile, TileSteps& room) const {
    const Position& place = nodes.positions()[tile];
    return lattice->steps_from(static_cast<int32_t>(place[0]), static_cast<int32_t>(place[1]), room);
  }
  // In ascending order. Not for a complement.
  [[nodiscard]] Arcs bare_arcs(int32_t from, TileSteps& room) const {
    return is_regular(from) ? tile_steps(from, room) : rows.arcs(from);
  }
  [[nodiscard]] RouteCost bare_cost(int32_t from, int32_t to) const;  // or kNoRoute
  // After this, a `set_pair` with these arguments allocates nothing.
  void make_room(int32_t a, int32_t b, RouteCost forward, RouteCost back);
  // Sets both bare arcs or, if memory runs out, neither. kNoRoute removes one.
  void set_pair(int32_t a, int32_t b, RouteCost forward, RouteCost back);

  [[nodiscard]] bool is_blocked(int32_t node) const { return !blocked.empty() && blocked[node] != 0; }
  [[nodiscard]] RouteCost factor(int32_t node) const { return factors.empty() ? kUnitCost : factors[node]; }
  [[nodiscard]] Terrain terrain(int32_t node) const { return {factor(node), is_blocked(node)}; }
  // After this, a `set_terrain` with this terrain allocates nothing.
  void make_room(Terrain terrain);
  void set_terrain(int32_t node, Terrain terrain);

  // Whether these are diagonal neighbours on a grid, with a blocked tile beside them.
  [[nodiscard]] bool cuts_corner(int32_t from, int32_t to) const;
  // Whether terrain lets an arc between them be used.
  [[nodiscard]] bool is_passable(int32_t from, int32_t to) const {
    return blocked.empty() || (blocked[from] == 0 && blocked[to] == 0 && !cuts_corner(from, to));
  }
  // What an arc of this bare cost costs with terrain, or kNoRoute.
  [[nodiscard]] RouteCost with_terrain(int32_t from, int32_t to, RouteCost bare) const {
    return bare != kNoRoute && is_passable(from, to) ? scale_cost(bare, factor(to)) : kNoRoute;
  }
  [[nodiscard]] RouteCost arc_cost(int32_t from, int32_t to) const {
    return with_terrain(from, to, bare_cost(from, to));
  }
  [[nodiscard]] bool has_arc(int32_t from, int32_t to) const;

  // Calls `visit(target)` in ascending order.
  template <typename Visit>
  void for_each_bare_target(int32_t from, Visit visit) const {
    TileSteps room;  // NOLINT(*-member-init): filled before it is read
    const Arcs listed = bare_arcs(from, room);
    int32_t unlisted = 0;
    for (size_t i = 0; i < listed.targets.size(); ++i) {
      for (; complement && unlisted < listed.targets[i]; ++unlisted) visit(unlisted);
      ++unlisted;
      if (listed.costs[i] != kAbsentArc) visit(listed.targets[i]);
    }
    for (; complement && unlisted < nodes.size(); ++unlisted) visit(unlisted);
  }
  // The same for the arcs that terrain lets be used.
  template <typename Visit>
  void for_each_neighbour(int32_t from, Visit visit) const {
    for_each_bare_target(from, [&](int32_t target) {
      if (is_passable(from, target)) visit(target);
    });
  }

  NodeSet nodes;
  ArcRows rows;
  // A complement stores an inverted graph. Its rows list the arcs that are absent or have a cost of their
  // own, and all other arcs exist at their default cost.
  bool complement = false;
  std::optional<Lattice> lattice;  // if there is one, every tile is a node, and its index is its number
  // These three have an entry for each node, or none at all.
  std::pmr::vector<uint8_t> irregular;  // empty unless the arcs began as the steps of a lattice
  std::pmr::vector<uint8_t> blocked;
  std::pmr::vector<RouteCost> factors;

 private:
  [[nodiscard]] RouteCost row_entry(int32_t from, int32_t to, RouteCost cost) const;
  void set_arc(int32_t from, int32_t to, RouteCost cost);
};

}  // namespace gai::runtime
