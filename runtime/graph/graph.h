// A graph of places, with its route queries and the edits made to its edges since it was built. GraphBuilder
// makes one. A small graph answers from precomputed tables (tables.h), and a large one searches (search.h).
//
// Const members may run on many threads at once, each with its own GraphScratch. Edits happen on one thread,
// and `refresh` must follow them before the next query. An unknown node has no neighbours or routes.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/graph/heuristic.h"
#include "runtime/graph/search.h"
#include "runtime/graph/shape.h"
#include "runtime/graph/tables.h"
#include "runtime/space/spatial_index.h"

namespace gai::runtime {

enum class GraphError : uint8_t {
  None,
  BadNode,  // a negative number
  DuplicateNode,
  UnknownNode,
  BadPosition,  // NaN, or beyond kMaxNodeCoordinate
  BadCost,      // negative, NaN, or above kMaxEdgeCost
  BadSize,      // a width or height below 1, or tiles that do not match them
  TooLarge,     // a node number at or above the limit
  Inverted,     // a builder cannot add nodes or edges to an inverted graph
};

// An edit: a pair of nodes, a <= b, that is now joined both ways or neither way, and was not built like that.
struct EdgeEdit {
  int32_t a;
  int32_t b;
  bool joined;
  bool operator==(const EdgeEdit&) const = default;
};

inline constexpr size_t kNearestBatch = 64;

class Graph {
 public:
  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) noexcept = default;  // both must use one memory resource

  [[nodiscard]] std::span<const int32_t> nodes() const { return shape_.nodes.numbers(); }  // ascending
  [[nodiscard]] bool has_node(int32_t node) const { return shape_.nodes.index_of(node) != kNoNode; }
  [[nodiscard]] std::span<const int32_t> neighbours(int32_t node, GraphScratch& scratch) const;  // ascending
  [[nodiscard]] bool has_edge(int32_t from, int32_t to) const;
  [[nodiscard]] std::optional<Position> position(int32_t node) const;
  // The node nearest to `place`, or kNoNode if no node has a position or `place` is NaN. The lowest node wins
  // a tie, here and below. The work done is added to `*effort`.
  [[nodiscard]] int32_t nearest(const Position& place, int64_t* effort = nullptr) const;

  // The nearest node for each of up to kNearestBatch places. On a graph of few nodes this is many times as
  // fast.
  void nearest(const PointColumns& places, int32_t* nodes, int64_t* effort = nullptr) const;

  // The cost of the cheapest route, or kNoRoute. `cost_to_float` gives what a script sees.
  [[nodiscard]] RouteCost distance(int32_t from, int32_t to, GraphScratch& scratch) const;
  // The lowest neighbour on a cheapest route, or `from` if it is `to` or cut off. Among the cheapest
  // routes only those with the fewest edges of cost 0 count, so that steps never go round in a circle.
  [[nodiscard]] int32_t next_step(int32_t from, int32_t to, GraphScratch& scratch) const;
  // The route that `next_step` takes, with both ends. It is empty if there is no route.
  [[nodiscard]] std::span<const int32_t> path(int32_t from, int32_t to, GraphScratch& scratch) const;
  // Which of `nodes` is cheapest to reach, or kNoNode if none can be reached.
  [[nodiscard]] int32_t closest(std::span<const int32_t> nodes, int32_t from, GraphScratch& scratch) const;

  [[nodiscard]] const GraphShape& shape() const { return shape_; }
  // A copy of the shape as it was built, without the edits.
  [[nodiscard]] GraphShape unedited_shape(std::pmr::memory_resource* memory) const;
  [[nodiscard]] const RouteTables& tables() const { return tables_; }
  // An inverted graph joins nearly all pairs, so callers should not store every node's neighbours.
  [[nodiscard]] bool is_inverted() const { return shape_.complement; }

  // These edit both directions. An arc that the graph was built with gets its original cost back, and any
  // other costs the distance, or 1. If memory runs out, nothing changes.
  [[nodiscard]] GraphError add_edge(int32_t a, int32_t b) { return apply({a, b, true}); }
  [[nodiscard]] GraphError remove_edge(int32_t a, int32_t b) { return apply({a, b, false}); }
  [[nodiscard]] GraphError apply(EdgeEdit edit);
  // Returns to the graph as it was built.
  void undo_edits();
  // Replaces all edits with these, and counts those that name an unknown node. Going back to edits that the
  // graph has had before allocates nothing.
  size_t set_edits(std::span<const EdgeEdit> edits);
  // Stops treating the pair as edited: its present state counts as built.
  void forget_edit(int32_t a, int32_t b);
  // Takes over the edits of the graph that this one was built from, so that they can still be saved and
  // undone.
  void inherit_edits(const Graph& source);
  // Rebuilds the route tables, if an edge has changed.
  void refresh();

  // Calls `visit(EdgeEdit)` for the net edits since building, ordered by (a, b).
  template <typename Visit>
  void for_each_edit(Visit visit) const {
    for (const auto& [pair, edit] : edits_) {
      visit(EdgeEdit{shape_.nodes.number(pair.first), shape_.nodes.number(pair.second), edit.joined});
    }
  }
  [[nodiscard]] size_t edit_count() const { return edits_.size(); }
  // Grows whenever an edge really changes.
  [[nodiscard]] uint64_t version() const { return version_; }

 private:
  friend class GraphBuilder;

  using IndexPair = std::pair<int32_t, int32_t>;
  struct PairCosts {
    RouteCost forward;
    RouteCost back;
    bool operator==(const PairCosts&) const = default;
  };
  struct Edit {
    PairCosts built;
    bool joined;
  };
  using Edits = std::pmr::map<IndexPair, Edit>;
  // A pmr vector cannot hold a bare node handle: it would try to pass it an allocator.
  struct SpareEdit {
    Edits::node_type node;
  };

  Graph(GraphShape shape, std::pmr::memory_resource* memory);

  [[nodiscard]] bool in_tables(int32_t node) const { return node >= 0 && node < tables_.side; }
  [[nodiscard]] int32_t nearest_corner(const Position& place) const;
  [[nodiscard]] std::optional<IndexPair> indices_of(int32_t a, int32_t b) const;
  bool lengthens_rows(bool joined) const { return joined != shape_.complement; }
  void undo(Edits::iterator edit);
  void remember(IndexPair pair, Edit edit);
  void set_costs(IndexPair pair, PairCosts costs);

  GraphShape shape_;
  RouteHeuristic heuristic_;
  SpatialIndex places_;
  RouteTables tables_;
  GraphScratch table_scratch_;
  Edits edits_;
  std::pmr::vector<SpareEdit> spare_edits_;  // so that a door can open and shut without allocating
  uint64_t version_ = 0;
  uint64_t tables_version_ = 0;
};

}  // namespace gai::runtime
