#include "runtime/graph/search.h"

#include <algorithm>
#include <utility>

namespace gai::runtime {
namespace {

// Checking a node of a complement takes much less work than settling one, so several count as one visit.
constexpr int32_t kChecksPerVisit = 4;

}  // namespace

// The heap has four children to a parent, which halves its depth.
void GraphScratch::push(Open entry) {
  size_t at = open_.size();
  open_.emplace_back();
  for (; at > 0 && entry.before(open_[(at - 1) / 4]); at = (at - 1) / 4) open_[at] = open_[(at - 1) / 4];
  open_[at] = entry;
}

GraphScratch::Open GraphScratch::pop() {
  const Open top = open_.front();
  const Open moved = open_.back();
  const size_t size = open_.size() - 1;
  size_t at = 0;
  for (size_t first = 1; first < size; first = at * 4 + 1) {
    size_t least = first;
    for (size_t child = first + 1; child < std::min(first + 4, size); ++child) {
      least = open_[child].before(open_[least]) ? child : least;
    }
    if (!open_[least].before(moved)) break;
    open_[at] = open_[least];
    at = least;
  }
  open_[at] = moved;
  open_.pop_back();
  return top;
}

RouteCost RouteSearch::distance(int32_t from, int32_t to, RouteCost limit) {
  if (!heuristic_.may_reach(from, to)) return kNoRoute;
  start(from, to, limit);
  for (int32_t node = settle_next(); node != kNoNode; node = settle_next()) {
    if (node == to) return scratch_.labels_[node].cost;
    expand(node);
  }
  return kNoRoute;
}

std::span<int32_t> RouteSearch::path(int32_t from, int32_t to) {
  if (distance(from, to) == kNoRoute) return {};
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
  return route;
}

// A* has settled every node whose bound is below the total. So a step that passes these tests reaches its
// node by a shortest route, and a node that led nowhere once need not be tried again.
int32_t RouteSearch::next_on_route(int32_t node, uint32_t& cursor, Length total) {
  const Length here = scratch_.labels_[node].length();
  const auto targets =
      shape_.complement ? std::span<const int32_t>(scratch_.candidates_) : shape_.rows.targets(node);
  while (cursor < targets.size()) {
    const uint32_t at = cursor++;
    const int32_t target = targets[at];
    const RouteCost cost = shape_.complement ? shape_.arc_cost(node, target) : shape_.rows.costs(node)[at];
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

int32_t RouteSearch::closest(std::span<const int32_t> numbers, int32_t from) {
  auto& goals = scratch_.goals_;
  goals.clear();
  for (const int32_t number : numbers) {
    const int32_t goal = shape_.nodes.index_of(number);
    if (goal == kNoNode || !heuristic_.may_reach(from, goal)) continue;
    goals.push_back({heuristic_.estimate(shape_, from, goal), static_cast<uint32_t>(goal), goal});
  }
  // For a few goals, an A* search for each beats one Dijkstra search for all. In a complement, the latter
  // would take n² steps.
  constexpr size_t kMostSeparateSearches = 6;
  const bool searches_once =
      !shape_.complement && goals.size() > (heuristic_.is_informative() ? kMostSeparateSearches : 1);
  const int32_t best = searches_once ? search_all_goals(from) : search_each_goal(from);
  return best == kNoNode ? kNoNode : shape_.nodes.number(best);
}

int32_t RouteSearch::search_each_goal(int32_t from) {
  auto& goals = scratch_.goals_;
  std::ranges::sort(goals, [](const auto& a, const auto& b) { return a.before(b); });
  GraphScratch::Open best = {kMaxRouteCost, UINT32_MAX, kNoNode};
  int32_t previous = kNoNode;
  for (GraphScratch::Open goal : goals) {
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

void RouteSearch::start(int32_t from, int32_t to, RouteCost limit) {
  if (scratch_.epoch_ > UINT32_MAX - 2 * MarkCount) {
    scratch_.labels_.clear();
    scratch_.goal_marks_.clear();
    scratch_.epoch_ = 0;
  }
  scratch_.epoch_ += MarkCount;
  const auto nodes = static_cast<size_t>(shape_.nodes.size());
  if (scratch_.labels_.size() < nodes) scratch_.labels_.resize(nodes);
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
  const RouteCost direct = shape_.arc_cost(from, goal_);
  limit_ = std::min(limit_, direct);
  bool goal_has_neighbours = direct != kNoRoute;
  if (!goal_has_neighbours) {
    shape_.for_each_neighbour(goal_, [&](int32_t node) {
      goal_has_neighbours = goal_has_neighbours || node != goal_;
      if (bound_through(node) >= limit_) return;
      const RouteCost first = shape_.arc_cost(from, node);
      if (first != kNoRoute) limit_ = std::min(limit_, first + shape_.nodes.default_cost(node, goal_));
    });
  }
  scratch_.candidates_.clear();
  if (!goal_has_neighbours) return;
  for (int32_t node = 0; node < shape_.nodes.size(); ++node) {
    if (bound_through(node) <= limit_) scratch_.candidates_.push_back(node);
  }
}

int32_t RouteSearch::settle_next() {
  while (!scratch_.open_.empty() && scratch_.open_.front().bound <= limit_) {
    const int32_t node = scratch_.pop().node;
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
    const RouteCost* cost = shape_.rows.costs(node);
    for (const int32_t target : shape_.rows.targets(node)) {
      const Length length = here.plus(*cost++);
      if (improves(target, length)) reach(target, length);
    }
    return;
  }
  scratch_.visits_ += std::ssize(scratch_.candidates_) / kChecksPerVisit;
  for (const int32_t target : scratch_.candidates_) {
    if (!improves(target, {here.cost + heuristic_.estimate(shape_, node, target), 0})) continue;
    const RouteCost cost = shape_.arc_cost(node, target);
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
  scratch_.push({length.cost + remaining, rank * 2 + (node == goal_ ? 0 : 1), node});
  scratch_.labels_[node] = {length.cost, length.free_arcs, scratch_.epoch_ + Reached};
}

RouteCost RouteSearch::estimate(int32_t node) const {
  return goal_ == kNoNode ? 0 : heuristic_.estimate(shape_, node, goal_);
}

}  // namespace gai::runtime
