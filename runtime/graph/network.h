// The graph that a Router searches. Its nodes are called waypoints, and its arcs links. On a grid that does
// not wrap, the waypoints are the subgoals (subgoal_grid.h), and a link may stand for a line of many steps.
// In any other graph, every open node is a waypoint and every arc a link.
//
// The network follows from the graph's present state alone, except for the ids of its waypoints. So nothing
// that decides a route may compare ids: rows are ordered by node.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/graph/router_scratch.h"
#include "runtime/graph/shape.h"
#include "runtime/graph/subgoal_grid.h"

namespace gai::runtime {

inline constexpr int32_t kNoWaypoint = -1;

class RouteNetwork {
 public:
  struct Waypoint {
    Position position;
    int32_t node;  // its index in the graph, or kNoNode if this id is not in use
  };
  // What the last `mend` has changed, by id.
  struct Changes {
    std::pmr::vector<int32_t> relinked;  // the waypoints whose rows were made anew, among them all new ones
    std::pmr::vector<int32_t> cut;       // those of them that have lost a neighbour
    std::pmr::vector<int32_t> removed;
  };

  RouteNetwork(const GraphShape& shape, std::pmr::memory_resource* memory);

  // Follows an edit of the arcs between `a` and `b`, or of the terrain of `a` if `b` is kNoNode.
  const Changes& mend(const GraphShape& shape, int32_t a, int32_t b);

  [[nodiscard]] int32_t id_limit() const { return static_cast<int32_t>(waypoints_.size()); }
  [[nodiscard]] int64_t link_count() const { return link_count_; }
  [[nodiscard]] int32_t id_of(int32_t node) const { return ids_[node]; }  // or kNoWaypoint
  [[nodiscard]] const Waypoint& waypoint(int32_t id) const { return waypoints_[id]; }
  // The waypoints that are linked to this one in either direction, and what it costs to come from each. That
  // is kNoRoute if the link only goes out.
  [[nodiscard]] Arcs links_into(int32_t id) const { return rows_.arcs(id); }
  void prefetch_links(int32_t id) const { rows_.prefetch_row(id); }
  // What it costs to go out along one of those links, given the cost of coming in.
  [[nodiscard]] RouteCost cost_out(const GraphShape& shape, int32_t id, int32_t other,
                                   RouteCost cost_in) const {
    return (traits_[id] & kUneven) == 0 ? cost_in : uneven_cost_out(shape, id, other, cost_in);
  }
  [[nodiscard]] bool has_uneven_links() const { return trait_counts_[0] != 0; }
  [[nodiscard]] bool has_one_way_links() const { return trait_counts_[1] != 0; }
  [[nodiscard]] bool has_free_links() const { return trait_counts_[2] != 0; }

  // The links that join an open node to the network, at the same cost both ways. A waypoint has one, to
  // itself.
  void find_access(const GraphShape& shape, int32_t node, std::pmr::vector<Link>& links) const;
  // One of those waypoints, or kNoWaypoint if the node is in a bare rectangle that has none.
  [[nodiscard]] int32_t any_access(int32_t node) const;
  // Whether a clear line joins two free tiles.
  [[nodiscard]] bool has_line(int32_t from, int32_t to) const {
    return grid_->is_clear(from, grid_->line(from, to));
  }
  // Tries for a route with as few steps as on an empty grid, over ground of one cost, without a search. It
  // finds one at least if the nodes are directly linked and not both waypoints. Returns its cost, or
  // kNoRoute.
  RouteCost try_direct(const GraphShape& shape, int32_t from, int32_t to,
                       std::pmr::vector<int32_t>& route) const;
  // Appends the nodes of the link from the route's last node, which is at `from`.
  void extend(const GraphShape& shape, std::pmr::vector<int32_t>& route, const Position& from,
              const Waypoint& to) const {
    if (route.back() == to.node) return;
    if (!is_line(shape, route.back(), to.node)) return route.push_back(to.node);
    grid_->extend(route, grid_->line_by(static_cast<int32_t>(to.position[0] - from[0]),
                                        static_cast<int32_t>(to.position[1] - from[1])));
  }

 private:
  // What is true of some link of a waypoint: its cost depends on the direction, it has only one, or it is 0.
  enum Trait : uint8_t { kUneven = 1, kOneWay = 2, kFree = 4 };

  template <typename Visit>
  void for_each_adjacent(const GraphShape& shape, int32_t node, Visit visit) const;
  void note_if_one_way(const GraphShape& shape, int32_t from, int32_t to);
  [[nodiscard]] static bool is_special(const GraphShape& shape, int32_t tile);
  [[nodiscard]] bool is_subgoal(const GraphShape& shape, int32_t x, int32_t y) const;
  // Whether the link between two nodes is a line of plain steps. Other links are single arcs.
  [[nodiscard]] bool is_line(const GraphShape& shape, int32_t from, int32_t to) const {
    return grid_ && shape.is_regular(from) && shape.is_regular(to);
  }
  [[nodiscard]] RouteCost uneven_cost_out(const GraphShape& shape, int32_t id, int32_t other,
                                          RouteCost cost_in) const;
  void classify(const GraphShape& shape, int32_t node);
  void classify_all(const GraphShape& shape);
  void touch_surroundings(const GraphShape& shape, int32_t node);
  uint8_t gather_links(const GraphShape& shape, int32_t node);
  void link(const GraphShape& shape, int32_t id);
  void store_row(int32_t id, uint8_t traits);

  std::optional<SubgoalGrid> grid_;
  std::pmr::vector<int32_t> ids_;  // by node
  std::pmr::vector<Waypoint> waypoints_;
  std::pmr::vector<uint8_t> traits_;
  ArcRows rows_;
  std::pmr::vector<int32_t> free_ids_;
  // Holds (to, from) for each bare arc that has none back, in ascending order. Pairs are never taken out.
  std::pmr::vector<std::pair<int32_t, int32_t>> one_way_;
  std::array<int32_t, 3> trait_counts_{};
  int64_t link_count_ = 0;

  Changes changes_;
  // Working space
  std::pmr::vector<int32_t> touched_;
  std::pmr::vector<Link> links_;
  std::pmr::vector<int32_t> row_ids_;
  std::pmr::vector<RouteCost> row_costs_;
};

}  // namespace gai::runtime
