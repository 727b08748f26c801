// A graph of places, with its queries and the edits made to it since it was built. GraphBuilder makes one. A
// small graph answers from precomputed tables (tables.h), a large one asks its Router (router.h), and where
// neither can help there is a plain search (search.h).
//
// Const members may run on many threads at once, each with its own GraphScratch. Edits happen on one thread,
// and `refresh` must follow them before the next route query. A node that is unknown or blocked has no
// neighbours or routes.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/graph/edits.h"
#include "runtime/graph/heuristic.h"
#include "runtime/graph/scratch.h"
#include "runtime/graph/shape.h"
#include "runtime/graph/tables.h"
#include "runtime/space/spatial_index.h"
#include "runtime/values/memory.h"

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

inline constexpr size_t kNearestBatch = 64;

class Router;

class Graph {
 public:
  Graph(Graph&&) noexcept;
  Graph& operator=(Graph&&) noexcept;  // both must use one memory resource
  ~Graph();

  // Nodes: graph.cpp

  // The open nodes, in ascending order. After an edit, `list_nodes` must come first.
  [[nodiscard]] std::span<const int32_t> nodes() const;
  [[nodiscard]] bool are_nodes_listed() const { return unlisted_.empty(); }
  void list_nodes();
  [[nodiscard]] int32_t open_count() const { return open_count_; }
  [[nodiscard]] bool has_node(int32_t node) const { return shape_.nodes.index_of(node) != kNoNode; }
  [[nodiscard]] bool is_open(int32_t node) const { return open_index(node) != kNoNode; }
  [[nodiscard]] std::span<const int32_t> neighbours(int32_t node, GraphScratch& scratch) const;  // ascending
  [[nodiscard]] bool has_edge(int32_t from, int32_t to) const;
  // A blocked node keeps its position.
  [[nodiscard]] std::optional<Position> position(int32_t node) const;
  // The open node nearest to `place`, or kNoNode if none has a position or `place` is NaN. The lowest node
  // wins a tie, here and below. The work done is added to `*effort`.
  [[nodiscard]] int32_t nearest(const Position& place, int64_t* effort = nullptr) const;
  // The nearest node for each of up to kNearestBatch places. On a graph of few nodes this is many times as
  // fast.
  void nearest(const PointColumns& places, int32_t* nodes, int64_t* effort = nullptr) const;
  // These two are as in Lattice. A graph without one has no tiles, and no lines of sight.
  [[nodiscard]] int32_t node_at(const Position& place) const;
  [[nodiscard]] bool sees(const Position& p, const Position& q, int64_t& effort) const;

  [[nodiscard]] const GraphShape& shape() const { return shape_; }
  [[nodiscard]] const RouteTables& tables() const { return *tables_; }
  // An inverted graph joins nearly all pairs, so callers should not store every node's neighbours.
  [[nodiscard]] bool is_inverted() const { return shape_.complement; }

  // Routes: routes.cpp

  // The cost of the cheapest route, or kNoRoute. `cost_to_float` gives what a script sees.
  [[nodiscard]] RouteCost distance(int32_t from, int32_t to, GraphScratch& scratch) const;
  // As if no node had a factor. It is kNoRoute if it is above `limit` as a float.
  [[nodiscard]] RouteCost bare_distance(int32_t from, int32_t to, float limit, GraphScratch& scratch) const;
  // A cheapest route with both its ends, or nothing. With fewer than kMaxTableSide open nodes, each step goes
  // to the lowest neighbour that is on one. Only the routes with the fewest edges of cost 0 count, so that
  // steps never go round in a circle.
  [[nodiscard]] std::span<const int32_t> path(int32_t from, int32_t to, GraphScratch& scratch) const;
  // The second node of that route, or `from` if it has none.
  [[nodiscard]] int32_t next_step(int32_t from, int32_t to, GraphScratch& scratch) const;
  [[nodiscard]] bool connected(int32_t from, int32_t to, GraphScratch& scratch) const;
  // Which of `nodes` is cheapest to reach, or kNoNode if none can be reached.
  [[nodiscard]] int32_t closest(std::span<const int32_t> nodes, int32_t from, GraphScratch& scratch) const;
  // The nodes that cost at most `limit` to reach, the nearest first.
  [[nodiscard]] std::span<const int32_t> in_reach(int32_t from, float limit, GraphScratch& scratch) const;

  // Rebuilds the Router, if the edits were too many to mend it after each.
  void refresh();
  // Does work that speeds later searches up, in proportion to the searches since the last call. No query
  // may run meanwhile.
  void tune_routes() noexcept;
  // Does such work ahead of any search.
  void prepare_routes() noexcept;
  // The work of building and mending so far, roughly in loop steps.
  [[nodiscard]] int64_t effort() const { return effort_; }

  // Edits: editing.cpp. If memory runs out, one changes nothing.

  // Adds the arc from `a` to `b`, and the one back unless `one_way`. Without a cost, an arc keeps the one
  // that it has or was built with, and a new one has the default. With neither option, a removed edge comes
  // back as it was built.
  [[nodiscard]] GraphError add_edge(int32_t a, int32_t b, std::optional<float> cost = {},
                                    std::optional<bool> one_way = {});
  [[nodiscard]] GraphError remove_edge(int32_t a, int32_t b) { return apply(EdgeEdit::parted(a, b)); }
  [[nodiscard]] GraphError set_blocked(int32_t node, bool is_blocked);
  [[nodiscard]] GraphError set_factor(int32_t node, float factor);
  [[nodiscard]] GraphError apply(EdgeEdit edit);
  [[nodiscard]] GraphError apply(NodeEdit edit);
  // Replaces all edits with these, and counts those that name an unknown node. Only what differs is changed.
  // Going back to edits that the graph has had before cannot run out of memory.
  size_t set_edits(EditsView edits);
  // Takes over the edits of the graph that this one was built from, so that they can still be saved and
  // undone.
  void inherit_edits(const Graph& source);
  // These stop treating a pair or a node as edited: its present state counts as built.
  void forget_edit(int32_t a, int32_t b);
  void forget_edit(int32_t node) { originals_->nodes.erase(shape_.nodes.index_of(node)); }

  // The arcs from `a` to `b` and back as they were built. Both nodes must exist.
  [[nodiscard]] PairCosts built_costs(int32_t a, int32_t b) const;
  [[nodiscard]] Terrain built_terrain(int32_t index) const;
  // Whether an edge that the graph was built with has been removed.
  [[nodiscard]] bool is_removed(int32_t a, int32_t b) const;
  // A copy of the shape as it was built.
  [[nodiscard]] GraphShape unedited_shape(std::pmr::memory_resource* memory) const;

  // These two visit the net edits since building, in ascending order.
  template <typename Visit>
  void for_each_edge_edit(Visit visit) const {
    for (const auto& [pair, built] : originals_->pairs) visit(describe_edit(pair, built));
  }
  template <typename Visit>
  void for_each_node_edit(Visit visit) const {
    for (const auto& [index, built] : originals_->nodes) visit(describe_edit(index, built));
  }
  [[nodiscard]] size_t edge_edit_count() const { return originals_->pairs.size(); }
  [[nodiscard]] size_t node_edit_count() const { return originals_->nodes.size(); }
  // Grows whenever an edge or a node really changes.
  [[nodiscard]] uint64_t version() const { return version_; }

 private:
  friend class GraphBuilder;
  using IndexPair = std::pair<int32_t, int32_t>;
  // So many nodes are put into the list of open ones, or taken out, one by one. After more it is made anew.
  static constexpr size_t kMostUnlisted = 8;

  Graph(GraphShape shape, std::pmr::memory_resource* memory);

  [[nodiscard]] int32_t open_index(int32_t node) const {
    const int32_t index = shape_.nodes.index_of(node);
    return index == kNoNode || shape_.is_blocked(index) ? kNoNode : index;
  }
  [[nodiscard]] std::optional<IndexPair> indices_of(int32_t a, int32_t b) const;
  [[nodiscard]] bool in_tables(int32_t a, int32_t b) const;
  [[nodiscard]] int32_t nearest_corner(const Position& place) const;

  [[nodiscard]] bool uses_router() const;
  RouteCost find_route(int32_t from, int32_t to, RouteDetail detail, GraphScratch& scratch) const;
  int32_t closest_by_router(int32_t from, GraphScratch& scratch) const;
  void settle_visits(GraphScratch& scratch, int64_t visits_before) const;
  std::span<const int32_t> as_numbers(std::span<int32_t> indices) const;
  void mend_routes(int32_t a, int32_t b) noexcept;

  [[nodiscard]] PairCosts costs_of(IndexPair pair) const;
  [[nodiscard]] PairCosts built_costs(IndexPair pair) const;
  [[nodiscard]] RouteCost built_or_default(IndexPair pair, RouteCost built) const;
  [[nodiscard]] PairCosts costs_after(IndexPair pair, const EdgeEdit& edit) const;
  [[nodiscard]] EdgeEdit describe_edit(IndexPair pair, PairCosts built) const;
  [[nodiscard]] NodeEdit describe_edit(int32_t index, Terrain built) const;
  void set_costs(IndexPair pair, PairCosts costs);
  void set_terrain(int32_t index, Terrain terrain);

  std::pmr::memory_resource* memory_;
  GraphShape shape_;
  RouteHeuristic heuristic_;
  SpatialIndex places_;
  Owned<RouteTables> tables_;
  Owned<Router> router_;  // null for a graph that has tables or is inverted, and while it awaits `refresh`
  Owned<Originals> originals_;
  int32_t open_count_;
  std::pmr::vector<int32_t> open_nodes_;  // not used until a node has been blocked
  std::pmr::vector<int32_t> unlisted_;    // indices that were blocked or opened since `list_nodes`
  int64_t effort_ = 0;
  int64_t mending_effort_ = 0;  // since the last `refresh`
  uint64_t version_ = 0;
};

}  // namespace gai::runtime
