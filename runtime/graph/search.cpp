#include "runtime/graph/search.h"

#include <algorithm>
#include <utility>

namespace gai::runtime {
namespace {

// Checking a node of a complement takes much less work than settling one, so several count as one visit.
constexpr int32_t kChecksPerVisit = 4;

}  // namespace

RouteCost generous_cost(float limit) {
  const double generous = (double{limit} * kUnitCost * (1 + 1e-6)) + 1;
  return static_cast<RouteCost>(std::min(generous, static_cast<double>(kMaxRouteCost)));
}

RouteCost RouteSearch::distance(int32_t from, int32_t to, RouteCost limit) {
  start(from, to, limit);
  for (int32_t node = settle_next(); node != kNoNode; node = settle_next()) {
    if (node == to) return scratch_.labels_[node].cost;
    expand(node);
  }
  return kNoRoute;
}

void RouteSearch::trace_route(int32_t from, int32_t to) {
  const Length total = scratch_.labels_[to].length();
  auto& route = scratch_.result_;
  auto& cursors = scratch_.cursors_;
  route.assign(1, from);
  cursors.assign(1, 0);
  while (route.back() != to) {
    const int32_t next = next_on_route(route.back(), cursors.back(), total);
    if (next == kNoNode) {
      route.pop_back();
      cursors.pop_back();
    } else {
      route.push_back(next);
      cursors.push_back(0);
    }
  }
}

// A* has settled every node whose bound is below the total. So a step that passes these tests reaches its
// node by a shortest route, and a node that led nowhere once need not be tried again.
int32_t RouteSearch::next_on_route(int32_t node, uint32_t& cursor, Length total) {
  const Length here = scratch_.labels_[node].length();
  TileSteps room;  // NOLINT(*-member-init): filled before it is read
  const auto [targets, costs] = shape_.complement ? Arcs{scratch_.candidates_} : shape_.bare_arcs(node, room);
  while (cursor < targets.size()) {
    const uint32_t at = cursor++;
    const int32_t target = targets[at];
    const RouteCost cost = shape_.complement ? arc_cost(node, target) : arc_cost(node, target, costs[at]);
    if (cost == kNoRoute) continue;
    const Length length = here.plus(cost);
    GraphScratch::Label& label = scratch_.labels_[target];
    if (label.mark == scratch_.epoch_ + Walked) continue;
    if (label.mark >= scratch_.epoch_ && label.length() < length) continue;
    if (Length{length.cost + estimate(target), length.free_arcs} > total) continue;
    label = {length.cost, length.free_arcs, scratch_.epoch_ + Walked};
    return target;
  }
  return kNoNode;
}

int32_t RouteSearch::closest(std::span<const int32_t> nodes, int32_t from) {
  auto& goals = scratch_.goals_;
  goals.clear();
  for (const int32_t goal : nodes)
    goals.push_back({heuristic_.estimate(shape_, from, goal), static_cast<uint32_t>(goal), goal});
  // For a few goals, an A* search for each beats one Dijkstra search for all. In a complement, the latter
  // would take n² steps.
  constexpr size_t kMostSeparateSearches = 6;
  const bool searches_once =
      !shape_.complement && goals.size() > (heuristic_.is_informative() ? kMostSeparateSearches : 1);
  return searches_once ? search_all_goals(from) : search_each_goal(from);
}

std::span<int32_t> RouteSearch::in_reach(int32_t from, float limit) {
  auto& found = scratch_.result_;
  found.clear();
  if (!(limit >= 0)) return found;
  start(from, kNoNode, generous_cost(limit));
  const auto cost_of = [&](int32_t node) { return scratch_.labels_[node].cost; };
  for (int32_t node = settle_next(); node != kNoNode && cost_to_float(cost_of(node)) <= limit;
       node = settle_next()) {
    found.push_back(node);
    expand(node);
  }
  std::ranges::sort(found, {}, [&](int32_t node) { return std::pair(cost_of(node), node); });
  return found;
}

// Whether a flood is needed depends on the graph's history, so a cell's own budget does not pay for it.
size_t RouteSearch::flood(int32_t from) {
  clear_marks();
  auto& queue = scratch_.cursors_;
  queue.clear();
  const auto enter = [&](int32_t node) {
    if (is_flooded(node)) return;
    scratch_.labels_[node].mark = scratch_.epoch_ + Reached;
    queue.push_back(static_cast<uint32_t>(node));
  };
  enter(from);
  // A complement's nodes have nearly all others as neighbours, so it tries only those that are left.
  auto& left = scratch_.candidates_;
  left.clear();
  for (int32_t node = 0; shape_.complement && node < shape_.nodes.size(); ++node) {
    if (!shape_.is_blocked(node)) left.push_back(node);
  }
  size_t count = 0;
  while (count < queue.size()) {
    const auto node = static_cast<int32_t>(queue[count++]);
    if (!shape_.complement) shape_.for_each_neighbour(node, enter);
    std::erase_if(left, [&](int32_t target) {
      if (shape_.has_arc(node, target)) enter(target);
      return is_flooded(target);
    });
  }
  scratch_.uncached_visits_ += std::ssize(queue);
  return count;
}

int32_t RouteSearch::search_each_goal(int32_t from) {
  auto& goals = scratch_.goals_;
  std::ranges::sort(goals, [](const auto& a, const auto& b) { return a.before(b); });
  OpenList::Entry best = {kMaxRouteCost, UINT32_MAX, kNoNode};
  int32_t previous = kNoNode;
  for (OpenList::Entry goal : goals) {
    if (!goal.before(best)) break;
    if (std::exchange(previous, goal.node) == goal.node) continue;
    goal.bound = distance(from, goal.node, best.bound);
    if (goal.before(best)) best = goal;
  }
  return best.node;
}

int32_t RouteSearch::search_all_goals(int32_t from) {
  start(from, kNoNode, kMaxRouteCost);
  auto& is_goal = scratch_.goal_marks_;
  if (is_goal.size() < scratch_.labels_.size()) is_goal.resize(scratch_.labels_.size());
  for (const auto& goal : scratch_.goals_) is_goal[goal.node] = scratch_.epoch_;
  int32_t best = kNoNode;
  for (int32_t node = settle_next(); node != kNoNode; node = settle_next()) {
    if (is_goal[node] == scratch_.epoch_ && (best == kNoNode || node < best)) {
      best = node;
      limit_ = scratch_.labels_[node].cost;
    }
    expand(node);
  }
  return best;
}

void RouteSearch::clear_marks() {
  if (scratch_.epoch_ > UINT32_MAX - 2 * MarkCount) {
    scratch_.labels_.clear();
    scratch_.goal_marks_.clear();
    scratch_.epoch_ = 0;
  }
  scratch_.epoch_ += MarkCount;
  const auto nodes = static_cast<size_t>(shape_.nodes.size());
  if (scratch_.labels_.size() < nodes) scratch_.labels_.resize(nodes);
}

void RouteSearch::start(int32_t from, int32_t to, RouteCost limit) {
  clear_marks();
  scratch_.open_.clear();
  goal_ = to;
  limit_ = limit;
  if (shape_.complement && from != to) select_candidates(from);
  reach(from, {0, 0});
}

// In a complement each node has nearly all others as neighbours, but a route of one or two arcs nearly always
// exists. The search looks only at the few nodes that could lie on a route as cheap as that one.
void RouteSearch::select_candidates(int32_t from) {
  const auto bound_through = [&](int32_t node) {
    return heuristic_.estimate(shape_, from, node) + estimate(node);
  };
  scratch_.visits_ += shape_.nodes.size() / kChecksPerVisit;
  scratch_.candidates_.clear();
  if (goal_ != kNoNode) {
    const RouteCost direct = arc_cost(from, goal_);
    limit_ = std::min(limit_, direct);
    bool can_enter_goal = direct != kNoRoute;
    for (int32_t node = 0; direct == kNoRoute && node < shape_.nodes.size(); ++node) {
      if (node == goal_ || (can_enter_goal && bound_through(node) >= limit_)) continue;
      const RouteCost last = arc_cost(node, goal_);
      if (last == kNoRoute) continue;
      can_enter_goal = true;
      if (const RouteCost first = arc_cost(from, node); first != kNoRoute)
        limit_ = std::min(limit_, first + last);
    }
    if (!can_enter_goal) return;
  }
  for (int32_t node = 0; node < shape_.nodes.size(); ++node) {
    if (bound_through(node) <= limit_) scratch_.candidates_.push_back(node);
  }
}

int32_t RouteSearch::settle_next() {
  while (!scratch_.open_.empty() && scratch_.open_.top().bound <= limit_) {
    const int32_t node = scratch_.open_.pop().node;
    uint32_t& mark = scratch_.labels_[node].mark;
    if (mark != scratch_.epoch_ + Reached) continue;
    mark = scratch_.epoch_ + Settled;
    ++scratch_.visits_;
    return node;
  }
  return kNoNode;
}

void RouteSearch::expand(int32_t node) {
  const Length here = scratch_.labels_[node].length();
  const auto improves = [&](int32_t target, Length length) {
    const GraphScratch::Label& label = scratch_.labels_[target];
    return label.mark < scratch_.epoch_ || length < label.length();
  };
  if (!shape_.complement) {
    TileSteps room;  // NOLINT(*-member-init): filled before it is read
    auto [targets, bare] = shape_.bare_arcs(node, room);
    for (const int32_t target : targets) {
      const RouteCost cost = arc_cost(node, target, *bare++);
      if (cost != kNoRoute && improves(target, here.plus(cost))) reach(target, here.plus(cost));
    }
    return;
  }
  scratch_.visits_ += std::ssize(scratch_.candidates_) / kChecksPerVisit;
  for (const int32_t target : scratch_.candidates_) {
    if (!improves(target, {here.cost + heuristic_.estimate(shape_, node, target), 0})) continue;
    const RouteCost cost = arc_cost(node, target);
    if (cost != kNoRoute && improves(target, here.plus(cost))) reach(target, here.plus(cost));
  }
}

void RouteSearch::reach(int32_t node, Length length) {
  const RouteCost remaining = estimate(node);
  if (length.cost + remaining > limit_) return;
  if (node == goal_) limit_ = length.cost;
  // The tie-breaker is the number of free arcs if the graph has any. Otherwise it prefers the node nearest
  // the goal, which makes the search cross open ground in a line.
  constexpr int kCoarseBits = 20;
  const auto rank =
      static_cast<uint32_t>(heuristic_.has_free_arcs() ? length.free_arcs : remaining >> kCoarseBits);
  scratch_.open_.push({length.cost + remaining, rank * 2 + (node == goal_ ? 0 : 1), node});
  scratch_.labels_[node] = {length.cost, length.free_arcs, scratch_.epoch_ + Reached};
}

RouteCost RouteSearch::estimate(int32_t node) const {
  return goal_ == kNoNode ? 0 : heuristic_.estimate(shape_, node, goal_);
}

}  // namespace gai::runtime
