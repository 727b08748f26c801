// Finds cheapest routes in a large graph, and keeps what makes that fast up to date under edits:
//
//   a RouteNetwork, which on a grid is far smaller than the graph;
//   its Components, so that an unreachable target takes no search;
//   Landmarks, which keep a search close to the route;
//   and in each thread's scratch, flow fields for the targets that many ask for.
//
// Among equally cheap routes it gives the direct one, if RouteNetwork::try_direct finds it. Otherwise each
// link goes to the lowest waypoint that is on a cheapest route. That follows from the network alone, whatever
// the caches hold.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <memory_resource>

#include "runtime/graph/components.h"
#include "runtime/graph/heuristic.h"
#include "runtime/graph/landmarks.h"
#include "runtime/graph/network.h"

namespace gai::runtime {

// Nodes are given by index, and must be open. Const members may run on many threads at once.
class Router {
 public:
  struct Query {
    int32_t from;
    int32_t to;
    RouteDetail detail;
  };
  struct Answer {
    RouteCost cost;  // or kNoRoute
    int64_t visits;
  };

  Router(const GraphShape& shape, std::pmr::memory_resource* memory);

  // As RouteNetwork::mend. Returns its work in loop steps. If it throws, the Router is of no more use.
  int64_t mend(const GraphShape& shape, int32_t a, int32_t b);
  // About how many loop steps it takes to build a Router like this one.
  [[nodiscard]] int64_t price() const;
  // These two improve the landmarks: by as much work as searches have done since the last call, or
  // ahead of any.
  void tune(const GraphShape& shape) noexcept;
  void prepare(const GraphShape& shape) noexcept;

  [[nodiscard]] bool has_one_way_links() const { return network_.has_one_way_links(); }
  [[nodiscard]] bool has_free_links() const { return network_.has_free_links(); }
  // False if no cheapest route costs more than kMaxRouteCost.
  [[nodiscard]] bool may_exceed_cost_limit() const {
    return scale_cost(dearest_arc_, greatest_factor_) > kMaxRouteCost / node_count_;
  }
  // False if there is no route. Without one-way links, true if there is one.
  [[nodiscard]] bool may_reach(int32_t from, int32_t to) const;
  // There must be no free links. Puts the route in `nodes`, or as much of it as the query's detail needs.
  Answer route(const GraphShape& shape, const RouteHeuristic& heuristic, Query query, RouterScratch& scratch,
               std::pmr::vector<int32_t>& nodes) const;

 private:
  void note_arc(RouteCost bare_cost);
  void improve_landmarks(const GraphShape& shape, int64_t allowance) noexcept;
  [[nodiscard]] TargetKey key_of(int32_t target) const { return {identity_.get(), version_, target}; }
  FlowField* field_for(int32_t target, RouterScratch& scratch) const;
  bool search(const GraphShape& shape, const RouteHeuristic& heuristic, Query query, RouterScratch& scratch,
              Answer& answer) const;

  RouteNetwork network_;
  Components components_;
  Landmarks landmarks_;
  int64_t node_count_;
  // The greatest that the graph has had. The first is without its factor.
  RouteCost dearest_arc_ = kDiagonalCost;
  RouteCost greatest_factor_ = kUnitCost;
  std::shared_ptr<const void> identity_;
  uint64_t version_ = 0;
  mutable std::atomic<int64_t> searched_ = 0;  // visits since the last `tune`
};

}  // namespace gai::runtime
