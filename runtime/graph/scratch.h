// One thread's working memory for queries, on any number of graphs. It grows to fit and is then reused.
// A span that a query returns is valid until the next query with the same scratch, or the next edit.
#pragma once

#include <compare>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/open_list.h"
#include "runtime/graph/router_scratch.h"

namespace gai::runtime {

// A route's length. A free arc is one of cost 0. Of two routes with the same cost, the one with fewer free
// arcs is shorter, so no cycle has length zero.
struct RouteLength {
  RouteCost cost;
  int32_t free_arcs;
  auto operator<=>(const RouteLength&) const = default;
  [[nodiscard]] RouteLength plus(RouteCost arc) const { return {cost + arc, free_arcs + (arc == 0 ? 1 : 0)}; }
};

class GraphScratch {
 public:
  explicit GraphScratch(std::pmr::memory_resource* memory)
      : labels_(memory),
        open_(memory),
        candidates_(memory),
        reachable_(memory),
        goals_(memory),
        goal_marks_(memory),
        cursors_(memory),
        result_(memory),
        router_(memory) {}
  GraphScratch(GraphScratch&&) = default;
  GraphScratch& operator=(GraphScratch&&) = default;

  // The price of all its queries so far, in nodes visited. A cell's own budget is charged with it, so it
  // leaves out whatever a cache could have saved.
  [[nodiscard]] int64_t visits() const { return visits_; }
  // The visits that were left out. They depend on what was asked before, and on which thread.
  [[nodiscard]] int64_t uncached_visits() const { return uncached_visits_; }

 private:
  friend class Graph;
  friend class RouteSearch;

  struct Label {
    RouteCost cost;
    int32_t free_arcs;
    uint32_t mark;  // tells which search wrote the label, so that none has to clear them
    [[nodiscard]] RouteLength length() const { return {cost, free_arcs}; }
  };

  std::pmr::vector<Label> labels_;
  uint32_t epoch_ = 0;
  int64_t visits_ = 0;
  int64_t uncached_visits_ = 0;
  OpenList open_;
  std::pmr::vector<int32_t> candidates_;
  std::pmr::vector<int32_t> reachable_;
  std::pmr::vector<OpenList::Entry> goals_;
  std::pmr::vector<uint32_t> goal_marks_;
  std::pmr::vector<uint32_t> cursors_;
  std::pmr::vector<int32_t> result_;
  RouterScratch router_;
};

}  // namespace gai::runtime
