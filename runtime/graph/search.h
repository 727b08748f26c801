// Finds routes by search, in graphs that are too large for tables. Nodes are given by index here, not by
// number.
//
// A* finds what the cheapest route costs. A depth-first walk then tries neighbours in ascending order, along
// arcs that can still meet that cost, so the first route that it completes is the one that wins ties.
#pragma once

#include <compare>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/graph/heuristic.h"
#include "runtime/graph/shape.h"

namespace gai::runtime {

// One thread's working memory for queries, on any number of graphs. It grows to fit and is then reused.
// A span that a query returns is valid until the next query with the same scratch, or the next edit.
class GraphScratch {
 public:
  explicit GraphScratch(std::pmr::memory_resource* memory)
      : labels_(memory),
        open_(memory),
        candidates_(memory),
        goals_(memory),
        goal_marks_(memory),
        cursors_(memory),
        result_(memory) {}
  GraphScratch(GraphScratch&&) = default;
  GraphScratch& operator=(GraphScratch&&) = default;

  // How many nodes its queries have ever looked at.
  [[nodiscard]] int64_t visits() const { return visits_; }

 private:
  friend class Graph;
  friend class RouteSearch;
  friend struct RouteTables;

  // A route's length. A free arc is one of cost 0. Of two routes with the same cost, the one with fewer free
  // arcs is shorter, so no cycle has length zero.
  struct Length {
    RouteCost cost;
    int32_t free_arcs;
    auto operator<=>(const Length&) const = default;
    [[nodiscard]] Length plus(RouteCost arc) const { return {cost + arc, free_arcs + (arc == 0 ? 1 : 0)}; }
  };
  struct Label {
    RouteCost cost;
    int32_t free_arcs;
    uint32_t mark;  // tells which search wrote the label, so that none has to clear them
    [[nodiscard]] Length length() const { return {cost, free_arcs}; }
  };
  struct Open {
    RouteCost bound;
    uint32_t tie;
    int32_t node;
    [[nodiscard]] bool before(const Open& other) const {
      return bound < other.bound + (tie < other.tie ? 1 : 0);
    }
  };

  void push(Open entry);
  Open pop();

  std::pmr::vector<Label> labels_;
  uint32_t epoch_ = 0;
  int64_t visits_ = 0;
  std::pmr::vector<Open> open_;  // a heap
  std::pmr::vector<int32_t> candidates_;
  std::pmr::vector<Open> goals_;
  std::pmr::vector<uint32_t> goal_marks_;
  std::pmr::vector<uint32_t> cursors_;
  std::pmr::vector<int32_t> result_;
};

class RouteSearch {
 public:
  RouteSearch(const GraphShape& shape, const RouteHeuristic& heuristic, GraphScratch& scratch)
      : shape_(shape), heuristic_(heuristic), scratch_(scratch) {}

  // The cost of the cheapest route, or kNoRoute if that is above `limit`.
  RouteCost distance(int32_t from, int32_t to, RouteCost limit = kMaxRouteCost);
  std::span<int32_t> path(int32_t from, int32_t to);
  // `numbers` and the result are node numbers, but `from` is an index.
  int32_t closest(std::span<const int32_t> numbers, int32_t from);

 private:
  using Length = GraphScratch::Length;
  enum Mark : uint32_t { Reached, Settled, Walked, MarkCount };

  void start(int32_t from, int32_t to, RouteCost limit);
  void select_candidates(int32_t from);
  int32_t settle_next();
  void expand(int32_t node);
  void reach(int32_t node, Length length);
  int32_t next_on_route(int32_t node, uint32_t& cursor, Length total);
  int32_t search_each_goal(int32_t from);
  int32_t search_all_goals(int32_t from);
  [[nodiscard]] RouteCost estimate(int32_t node) const;

  const GraphShape& shape_;
  const RouteHeuristic& heuristic_;
  GraphScratch& scratch_;
  int32_t goal_ = kNoNode;
  RouteCost limit_ = kMaxRouteCost;
};

}  // namespace gai::runtime
