#include "runtime/graph/tables.h"

#include <algorithm>
#include <array>
#include <new>

#include "runtime/abi/context.h"

namespace gai::runtime {
namespace {

// Whether a route was left out because it costs more than kMaxRouteCost.
bool lacks_routes(const RouteTables& tables) {
  for (int32_t from = 0; from < tables.side; ++from) {
    const RouteCost* costs = &tables.cost[tables.at(from, 0)];
    for (int32_t node = 0; node < tables.side; ++node) {
      if (costs[node] == kNoRoute || costs[node] <= kMaxRouteCost - kMaxArcCost) continue;
      for (int32_t arc = tables.neighbour_starts[node]; arc < tables.neighbour_starts[node + 1]; ++arc) {
        if (costs[tables.neighbours[arc]] == kNoRoute) return true;
      }
    }
  }
  return false;
}

}  // namespace

RouteTables::RouteTables(const GraphShape& shape, std::pmr::memory_resource* memory)
    : adjacent(memory),
      cost(memory),
      next(memory),
      distances(memory),
      ranks(memory),
      positions(memory),
      neighbour_starts(memory),
      neighbours(memory),
      neighbour_costs(memory),
      open_(memory) {
  const auto numbers = shape.nodes.numbers();
  if (numbers.empty() || numbers.back() >= kMaxTableSide) return;
  const size_t rows = static_cast<size_t>(numbers.back()) + 1;
  neighbour_starts.resize(rows + 1);
  adjacent.resize((rows * rows) + (abi::kTableWindow * sizeof(int32_t)));
  cost.resize(rows * rows);
  next.resize((rows * rows) + abi::kTableWindow);
  distances.resize((rows * rows) + abi::kTableWindow);
  ranks.resize((rows * (rows + 1)) + abi::kTableWindow);
  positions.resize((rows * 3) + abi::kTableWindow, NAN);
  side = static_cast<int32_t>(rows);

  for (int32_t node = 0; node < shape.nodes.size(); ++node) {
    if (const auto position = shape.nodes.position(node)) {
      std::ranges::copy(*position, &positions[size_t{3} * shape.nodes.number(node)]);
    }
  }
  rebuild(shape);
  // It takes a search and a sort from each node.
  constexpr int64_t kStepsPerNode = 5;
  constexpr int64_t kArcsPerStep = 2;
  price_ = side * ((side * kStepsPerNode) + (std::ssize(neighbours) / kArcsPerStep));
}

void RouteTables::mark_stale() {
  if (side == 0) return;
  state_.store(State::Stale, std::memory_order_relaxed);
  missed_.store(0, std::memory_order_relaxed);
}

void RouteTables::note_missed(const GraphShape& shape, int64_t steps) {
  State stale = State::Stale;
  if (state_.load(std::memory_order_relaxed) != stale) return;
  if (missed_.fetch_add(steps, std::memory_order_relaxed) + steps < price_) return;
  if (!state_.compare_exchange_strong(stale, State::Rebuilding)) return;
  try {
    rebuild(shape);
  } catch (const std::bad_alloc&) {
    return;  // the tables stay out of use until the next edit
  }
}

void RouteTables::rebuild(const GraphShape& shape) {
  list_arcs(shape);
  std::ranges::fill(cost, kNoRoute);
  std::ranges::fill(ranks, abi::kNoRank);
  for (int32_t from = 0; from < side; ++from) std::fill_n(&next[at(from, 0)], side, from);
  for (int32_t index = 0; index < shape.nodes.size(); ++index) {
    if (!shape.is_blocked(index)) find_routes(shape.nodes.number(index));
  }
  for (int32_t from = 0; from < side; ++from) rank_nodes(from);
  // Compiled code would take a missing route for none, so such tables stay out of use until the next edit.
  state_.store(lacks_routes(*this) ? State::Rebuilding : State::Current, std::memory_order_release);
}

void RouteTables::rank_nodes(int32_t from) {
  static_assert(kMaxTableSide == abi::kRankedNodeMask + 1);
  std::array<int32_t, kMaxTableSide> order;  // NOLINT(*-member-init): only what is filled is read
  int32_t* const first = order.data();
  int32_t* last = first;
  for (int32_t to = 0; to < side; ++to) {
    const RouteCost route = cost[at(from, to)];
    distances[at(from, to)] = route == kNoRoute ? -1 : cost_to_float(route);
    if (route != kNoRoute) *last++ = to;
  }
  std::ranges::sort(first, last, {}, [&](int32_t to) { return std::pair(cost[at(from, to)], to); });
  for (int32_t rank = 0; rank < last - first; ++rank)
    ranks[at(first[rank], from)] = (rank * kMaxTableSide) + first[rank];
}

void RouteTables::list_arcs(const GraphShape& shape) {
  std::ranges::fill(adjacent, 0);
  neighbours.clear();
  neighbour_costs.clear();
  for (int32_t number = 0; number < side; ++number) {
    if (const int32_t from = shape.nodes.index_of(number); from != kNoNode) {
      shape.for_each_neighbour(from, [&](int32_t to) {
        adjacent[at(number, shape.nodes.number(to))] = 1;
        neighbours.push_back(shape.nodes.number(to));
        neighbour_costs.push_back(shape.arc_cost(from, to));
      });
    }
    neighbour_starts[number + 1] = static_cast<int32_t>(neighbours.size());
  }
}

// Dijkstra's search, in which each node inherits the lowest first step of its shortest routes.
void RouteTables::find_routes(int32_t from) {
  using Length = RouteLength;
  RouteCost* costs = &cost[at(from, 0)];
  int32_t* first_steps = &next[at(from, 0)];
  std::array<int32_t, kMaxTableSide> free_arcs{};
  costs[from] = 0;
  open_.clear();
  open_.push({0, 0, from});
  while (!open_.empty()) {
    const auto [bound, tie, node] = open_.pop();
    const Length here = {costs[node], free_arcs[node]};
    if (here != Length{bound, static_cast<int32_t>(tie)}) continue;
    for (int32_t arc = neighbour_starts[node]; arc < neighbour_starts[node + 1]; ++arc) {
      const int32_t target = neighbours[arc];
      const Length length = here.plus(neighbour_costs[arc]);
      const Length known = {costs[target], free_arcs[target]};
      if (length > known || length.cost > kMaxRouteCost) continue;
      const int32_t first_step = node == from ? target : first_steps[node];
      if (length == known) {
        first_steps[target] = std::min(first_steps[target], first_step);
        continue;
      }
      costs[target] = length.cost;
      free_arcs[target] = length.free_arcs;
      first_steps[target] = first_step;
      open_.push({length.cost, static_cast<uint32_t>(length.free_arcs), target});
    }
  }
}

}  // namespace gai::runtime
