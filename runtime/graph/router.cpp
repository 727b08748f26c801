#include "runtime/graph/router.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/graph/network_search.h"

namespace gai::runtime {
namespace {

// For a flow field, which serves every start.
struct NoGuide {
  static bool uses_geometry() { return false; }
  static RouteCost estimate(int32_t /*id*/) { return 0; }
  static RouteCost rough(int32_t /*id*/) { return 0; }
  static RouteCost remaining(int32_t /*id*/) { return 0; }
};

struct RouteGuide {
  [[nodiscard]] bool uses_geometry() const { return has_good_geometry; }
  [[nodiscard]] RouteCost estimate(int32_t id) const {
    return has_good_geometry ? std::max(bounds.from_start(id), rough(id)) : bounds.from_start(id);
  }
  [[nodiscard]] RouteCost rough(int32_t id) const {
    return heuristic.between(start, network.waypoint(id).position);
  }
  [[nodiscard]] RouteCost remaining(int32_t id) const {
    return std::max(bounds.to_target(id), heuristic.between(network.waypoint(id).position, target));
  }

  Landmarks::Bounds bounds;
  const RouteNetwork& network;
  RouteHeuristic heuristic;
  Position start;
  Position target;
  // Where the landmarks are far better, looking up positions would only take time.
  bool has_good_geometry = bounds.of_route() / 4 * 3 <= heuristic.between(start, target);
};

RouterScratch::Demand& demand_for(const TargetKey& key, RouterScratch& scratch) {
  RouterScratch::Demand& demand = scratch.demands[static_cast<size_t>(key.target) % scratch.demands.size()];
  if (demand.key != key) demand = {key};
  return demand;
}

}  // namespace

Router::Router(const GraphShape& shape, std::pmr::memory_resource* memory)
    : network_(shape, memory),
      components_(network_, memory),
      landmarks_(memory),
      node_count_(shape.nodes.size()),
      identity_(std::allocate_shared<char>(std::pmr::polymorphic_allocator<char>(memory))) {
  if (!shape.factors.empty()) greatest_factor_ = std::ranges::max(shape.factors);
  for (int32_t node = 0; node < shape.nodes.size(); ++node) {
    if (shape.is_regular(node)) continue;
    const auto [targets, costs] = shape.rows.arcs(node);
    for (const RouteCost cost : std::span(costs, targets.size())) note_arc(cost);
  }
}

void Router::note_arc(RouteCost bare_cost) {
  if (bare_cost != kNoRoute) dearest_arc_ = std::max(dearest_arc_, bare_cost);
}

int64_t Router::mend(const GraphShape& shape, int32_t a, int32_t b) {
  constexpr int64_t kStepsPerEdit = 40;
  ++version_;
  if (b == kNoNode) {
    greatest_factor_ = std::max(greatest_factor_, shape.factor(a));
  } else {
    note_arc(shape.bare_cost(a, b));
    note_arc(shape.bare_cost(b, a));
  }
  const RouteNetwork::Changes& changes = network_.mend(shape, a, b);
  int64_t steps =
      kStepsPerEdit + components_.mend(network_, changes) + landmarks_.mend(shape, network_, changes);
  for (const int32_t id : changes.relinked) steps += 2 * std::ssize(network_.links_into(id).targets);
  return steps;
}

int64_t Router::price() const { return (2 * node_count_) + (4 * network_.link_count()); }

// A landmark's visit takes about half as long as a search's.
void Router::tune(const GraphShape& shape) noexcept {
  if (searched_.load(std::memory_order_relaxed) != 0) improve_landmarks(shape, 2 * searched_.exchange(0));
}

// A very large network gets the rest of its landmarks from its first searches, so that it loads in good time.
void Router::prepare(const GraphShape& shape) noexcept {
  constexpr int64_t kMostVisits = 1 << 21;
  improve_landmarks(shape, std::min(int64_t{Landmarks::kCount} * network_.id_limit(), kMostVisits));
}

void Router::improve_landmarks(const GraphShape& shape, int64_t allowance) noexcept {
  try {
    landmarks_.improve(shape, network_, components_, allowance);
  } catch (const std::bad_alloc&) {
    landmarks_.drop();
  }
}

bool Router::may_reach(int32_t from, int32_t to) const {
  const int32_t entrance = network_.any_access(from);
  const int32_t exit = network_.any_access(to);
  if (entrance == kNoWaypoint && exit == kNoWaypoint) return network_.has_line(from, to);
  return entrance != kNoWaypoint && exit != kNoWaypoint &&
         components_.label(entrance) == components_.label(exit);
}

// A target gets a field once the searches for it have cost about as much as a whole field does. A new field
// has no exits yet.
FlowField* Router::field_for(int32_t target, RouterScratch& scratch) const {
  constexpr int64_t kLabelsInAllFields = 1 << 20;
  constexpr int64_t kMostFields = 16;
  auto& fields = scratch.fields;
  const TargetKey key = key_of(target);
  auto field = std::ranges::find(fields, key, &FlowField::key);
  if (field == fields.end()) {
    RouterScratch::Demand& demand = demand_for(key, scratch);
    if (demand.visits <= network_.id_limit() / 2) return nullptr;
    demand.visits = 0;
    // The field of a graph that has since been edited is the first to go, and then the one used longest ago.
    const auto worth = [&](const FlowField& old) {
      return old.key.router == key.router && old.key.version != key.version ? 0 : old.last_used;
    };
    field = std::ranges::min_element(fields, {}, worth);
    const bool has_room =
        std::ssize(fields) < std::min(kLabelsInAllFields / network_.id_limit(), kMostFields);
    if (field == fields.end() || (has_room && worth(*field) != 0))
      field = fields.insert(fields.end(), {SearchTree(fields.get_allocator().resource())});
    field->router = identity_;
    field->tree.exits.clear();
  }
  field->last_used = ++scratch.queries;
  return &*field;
}

Router::Answer Router::route(const GraphShape& shape, const RouteHeuristic& heuristic, Query query,
                             RouterScratch& scratch, std::pmr::vector<int32_t>& nodes) const {
  const auto [from, to, detail] = query;
  const Position& start = shape.nodes.positions()[from];
  Answer answer{network_.try_direct(shape, from, to, nodes), 0};
  if (answer.cost <= heuristic.between(start, shape.nodes.positions()[to])) return answer;
  scratch.choices.clear();
  const bool reaches_end = search(shape, heuristic, query, scratch, answer);
  if (scratch.choices.empty()) return answer;
  nodes.resize(1);
  const Position* here = &start;
  for (const RouterScratch::Choice& choice : scratch.choices) {
    const RouteNetwork::Waypoint& next = network_.waypoint(choice.id);
    network_.extend(shape, nodes, *std::exchange(here, &next.position), next);
  }
  if (reaches_end) network_.extend(shape, nodes, *here, {shape.nodes.positions()[to], to});
  return answer;
}

// Looks for a route through the network that is cheaper than `answer`, and leaves its waypoints in the
// scratch. Returns whether those go all the way.
bool Router::search(const GraphShape& shape, const RouteHeuristic& heuristic, Query query,
                    RouterScratch& scratch, Answer& answer) const {
  auto& access = scratch.access;
  network_.find_access(shape, query.from, access);
  if (access.empty()) return true;
  FlowField* field = field_for(query.to, scratch);
  SearchTree& tree = field != nullptr ? field->tree : scratch.tree;
  // A field counts only while it is whole, in case memory runs out.
  if (field != nullptr) field->key = {};
  const bool is_new = field == nullptr || tree.exits.empty();
  if (is_new) network_.find_access(shape, query.to, tree.exits);
  if (tree.exits.empty()) return true;

  const bool is_joined = components_.label(access[0].id) == components_.label(tree.exits[0].id);
  bool reaches_end = true;
  const auto run = [&](const auto& guide) {
    NetworkSearch search(shape, network_, tree, guide);
    const RouteCost limit = std::min(answer.cost, kMaxRouteCost + 1);
    if (is_new) search.plant();
    const RouteCost cost = is_joined ? search.grow(access, limit) : limit;
    if (cost < limit) {
      answer.cost = cost;
      if (query.detail != RouteDetail::Cost)
        reaches_end = search.walk(access, cost, query.detail == RouteDetail::FirstStep, scratch.choices);
    }
    answer.visits = search.visits();
  };
  if (field != nullptr) {
    run(NoGuide{});
    field->key = key_of(query.to);
    return reaches_end;
  }
  const auto positions = shape.nodes.positions();
  run(RouteGuide{{landmarks_, network_, access, tree.exits},
                 network_,
                 heuristic,
                 positions[query.from],
                 positions[query.to]});
  demand_for(key_of(query.to), scratch).visits += answer.visits;
  searched_.fetch_add(answer.visits, std::memory_order_relaxed);
  return reaches_end;
}

}  // namespace gai::runtime
