// The route queries of a Graph. Each picks among the tables, the Router and a plain search. Which answer a
// query gets never depends on whether the tables are current. All but `connected` and `bare_distance` may
// throw RouteTooDear.
#include <algorithm>
#include <new>

#include "runtime/graph/graph.h"
#include "runtime/graph/route_limit.h"
#include "runtime/graph/router.h"
#include "runtime/graph/search.h"

namespace gai::runtime {
namespace {

// What a cell pays for any route from a Router, in visits. It pays for the route's length as well.
constexpr int64_t kVisitsPerRoute = 4;
// In place of the cost of a route that is above kMaxRouteCost.
constexpr RouteCost kTooDear = kNoRoute - 1;

RouteCost within_limit(RouteCost cost) {
  if (cost == kTooDear) throw RouteTooDear();
  return cost;
}

// For a search that has found none of `goals`: whether that is only because they are too dear to reach.
bool is_any_too_dear(const Router* router, RouteSearch search, int32_t from, std::span<const int32_t> goals) {
  if (router != nullptr) {
    const auto may_reach = [&](int32_t goal) { return router->may_reach(from, goal); };
    if (!router->may_exceed_cost_limit() || std::ranges::none_of(goals, may_reach)) return false;
    if (!router->has_one_way_links()) return true;
  }
  search.flood(from);
  return std::ranges::any_of(goals, [&](int32_t goal) { return search.is_flooded(goal); });
}

}  // namespace

RouteCost Graph::distance(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from, to)) return tables_->cost[tables_->at(from, to)];
  return within_limit(find_route(from, to, RouteDetail::Cost, scratch));
}

// A graph may have factors that are all 1 again, so the cell pays the same for either method.
RouteCost Graph::bare_distance(int32_t from, int32_t to, float limit, GraphScratch& scratch) const {
  const int32_t start = open_index(from);
  const int32_t goal = open_index(to);
  if (start == kNoNode || goal == kNoNode || !(limit >= 0)) return kNoRoute;
  const int64_t paid = scratch.visits_;
  RouteCost cost = kNoRoute;
  if (shape_.factors.empty()) {
    cost = in_tables(from, to) ? tables_->cost[tables_->at(from, to)]
                               : find_route(from, to, RouteDetail::Cost, scratch);
  } else if (!router_ || router_->may_reach(start, goal)) {
    const RouteHeuristic heuristic = heuristic_.without_factors();
    cost = RouteSearch(shape_, heuristic, scratch, RouteSearch::Costs::Bare)
               .distance(start, goal, generous_cost(limit));
  }
  scratch.uncached_visits_ += std::exchange(scratch.visits_, paid + kVisitsPerRoute) - paid;
  return cost <= kMaxRouteCost && cost_to_float(cost) <= limit ? cost : kNoRoute;
}

int32_t Graph::next_step(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from, to)) return tables_->next[tables_->at(from, to)];
  if (from == to || within_limit(find_route(from, to, RouteDetail::FirstStep, scratch)) == kNoRoute)
    return from;
  return shape_.nodes.number(scratch.result_[1]);
}

std::span<const int32_t> Graph::path(int32_t from, int32_t to, GraphScratch& scratch) const {
  auto& route = scratch.result_;
  if (in_tables(from, to)) {
    if (tables_->cost[tables_->at(from, to)] == kNoRoute) return {};
    route.assign(1, from);
    while (route.back() != to) route.push_back(tables_->next[tables_->at(route.back(), to)]);
    return route;
  }
  if (within_limit(find_route(from, to, RouteDetail::Nodes, scratch)) == kNoRoute) return {};
  return as_numbers(route);
}

bool Graph::connected(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from, to)) return tables_->cost[tables_->at(from, to)] != kNoRoute;
  if (!router_ || router_->has_one_way_links())
    return find_route(from, to, RouteDetail::Cost, scratch) != kNoRoute;
  const int32_t start = open_index(from);
  const int32_t goal = open_index(to);
  return start != kNoNode && goal != kNoNode && router_->may_reach(start, goal);
}

int32_t Graph::closest(std::span<const int32_t> nodes, int32_t from, GraphScratch& scratch) const {
  if (in_tables(from, from)) {
    std::pair best(kNoRoute, kNoNode);
    for (const int32_t node : nodes) {
      if (node >= 0 && node < tables_->side)
        best = std::min(best, {tables_->cost[tables_->at(from, node)], node});
    }
    return best.second;
  }
  const int32_t start = open_index(from);
  if (start == kNoNode) return kNoNode;
  auto& goals = scratch.reachable_;
  goals.clear();
  for (const int32_t node : nodes) {
    const int32_t goal = open_index(node);
    if (goal != kNoNode) goals.push_back(goal);
  }
  // A search that finds one goal stops there, so it only has to be known that there is one to find.
  const auto is_cut_off = [&](int32_t goal) { return router_ && !router_->may_reach(start, goal); };
  constexpr size_t kMostSeparateRoutes = 16;
  int32_t best = kNoNode;
  if (goals.size() <= kMostSeparateRoutes && uses_router()) {
    best = closest_by_router(start, scratch);
  } else if (!std::ranges::all_of(goals, is_cut_off)) {
    if (goals.size() <= kMostSeparateRoutes) std::erase_if(goals, is_cut_off);
    const int64_t visits = scratch.visits_;
    RouteSearch search(shape_, heuristic_, scratch);
    best = search.closest(goals, start);
    settle_visits(scratch, visits);
    if (best == kNoNode && is_any_too_dear(router_.get(), search, start, goals)) throw RouteTooDear();
  }
  return best == kNoNode ? kNoNode : shape_.nodes.number(best);
}

// The price is that of the route that wins, since how many others are tried depends on the heuristic.
int32_t Graph::closest_by_router(int32_t from, GraphScratch& scratch) const {
  const auto estimate = [&](int32_t goal) {
    return std::pair(heuristic_.estimate(shape_, from, goal), goal);
  };
  std::ranges::sort(scratch.reachable_, {}, estimate);
  std::pair best(kNoRoute, kNoNode);
  int64_t price = 0;
  for (const int32_t goal : scratch.reachable_) {
    if (estimate(goal) >= best) break;
    const int64_t visits = scratch.visits_;
    const std::pair found(
        find_route(shape_.nodes.number(from), shape_.nodes.number(goal), RouteDetail::Cost, scratch), goal);
    const int64_t spent = std::exchange(scratch.visits_, visits) - visits;
    if (found >= best) continue;
    best = found;
    price = spent;
  }
  scratch.visits_ += price;
  if (best.first == kTooDear) throw RouteTooDear();
  return best.second;
}

std::span<const int32_t> Graph::in_reach(int32_t from, float limit, GraphScratch& scratch) const {
  const int32_t start = open_index(from);
  if (start == kNoNode) return {};
  RouteSearch search(shape_, heuristic_, scratch);
  const std::span<int32_t> found = search.in_reach(start, limit);
  const bool may_lack_some =
      limit > cost_to_float(kMaxRouteCost) && (!router_ || router_->may_exceed_cost_limit());
  if (may_lack_some && search.flood(start) > found.size()) throw RouteTooDear();
  return as_numbers(found);
}

// The Router has its own way to break ties, and needs every step to cost something.
bool Graph::uses_router() const {
  return router_ && open_count_ >= kMaxTableSide && !router_->has_free_links();
}

// Leaves as much of the route as `detail` asks for in the scratch's result, as indices. It may give kTooDear.
RouteCost Graph::find_route(int32_t from, int32_t to, RouteDetail detail, GraphScratch& scratch) const {
  const int32_t start = open_index(from);
  const int32_t goal = open_index(to);
  if (start == kNoNode || goal == kNoNode) return kNoRoute;
  RouteSearch search(shape_, heuristic_, scratch);
  const auto cost_of_missing_route = [&] {
    return is_any_too_dear(router_.get(), search, start, {&goal, 1}) ? kTooDear : kNoRoute;
  };
  if (uses_router()) {
    const auto [cost, visits] =
        router_->route(shape_, heuristic_, {start, goal, detail}, scratch.router_, scratch.result_);
    scratch.uncached_visits_ += visits;
    scratch.visits_ += kVisitsPerRoute;
    if (cost == kNoRoute) return cost_of_missing_route();
    if (shape_.lattice) scratch.visits_ += std::min<int64_t>(cost / kUnitCost, kMaxTableSide);
    return cost;
  }
  if (router_ && !router_->may_reach(start, goal)) return kNoRoute;
  const int64_t visits = scratch.visits_;
  const RouteCost cost = search.distance(start, goal);
  if (cost != kNoRoute && detail != RouteDetail::Cost) search.trace_route(start, goal);
  settle_visits(scratch, visits);
  return cost == kNoRoute ? cost_of_missing_route() : cost;
}

// A search that stands in for stale tables is as free to the cell as they are, and pays towards new ones.
void Graph::settle_visits(GraphScratch& scratch, int64_t visits_before) const {
  if (tables_->side == 0) return;
  constexpr int64_t kStepsPerVisit = 8;
  const int64_t visits = std::exchange(scratch.visits_, visits_before) - visits_before;
  scratch.uncached_visits_ += visits;
  tables_->note_missed(shape_, visits * kStepsPerVisit);
}

std::span<const int32_t> Graph::as_numbers(std::span<int32_t> indices) const {
  if (shape_.nodes.numbers_are_indices()) return indices;
  for (int32_t& node : indices) node = shape_.nodes.number(node);
  return indices;
}

// `b` is kNoNode after an edit of the node `a`. Once mending has cost as much as a new Router would, or has
// run out of memory, the Router is dropped.
void Graph::mend_routes(int32_t a, int32_t b) noexcept {
  ++version_;
  tables_->mark_stale();
  if (!router_) return;
  try {
    const int64_t effort = router_->mend(shape_, a, b);
    effort_ += effort;
    mending_effort_ += effort;
    if (mending_effort_ > router_->price()) router_.reset();
  } catch (const std::bad_alloc&) {
    router_.reset();
  }
}

void Graph::refresh() {
  mending_effort_ = 0;
  if (router_ || tables_->side != 0 || shape_.complement || shape_.nodes.size() == 0) return;
  router_ = make_owned<Router>(*memory_, shape_, memory_);
  effort_ += router_->price();
  // Other graphs may never be asked for a route, or are rebuilt whenever the host adds a node.
  if (!shape_.irregular.empty() && !shape_.lattice->wrap) prepare_routes();
}

void Graph::tune_routes() noexcept {
  if (router_) router_->tune(shape_);
}

void Graph::prepare_routes() noexcept {
  if (router_) router_->prepare(shape_);
}

}  // namespace gai::runtime
