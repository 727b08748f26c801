#include "runtime/graph/network.h"

#include <algorithm>
#include <cstdlib>

namespace gai::runtime {
namespace {

// Within these factors, a diagonal step costs more than one straight step and less than two after rounding,
// and no line costs more than kMaxArcCost.
constexpr RouteCost kLeastPlainFactor = 1000;
constexpr RouteCost kGreatestPlainFactor = 50 * kUnitCost;

// What the steps of a line through free tiles cost.
class StepCosts {
 public:
  explicit StepCosts(RouteCost factor) : straight_(factor), diagonal_(scale_cost(kDiagonalCost, factor)) {}
  RouteCost operator()(int32_t straight, int32_t diagonal) const {
    return (straight * straight_) + (diagonal * diagonal_);
  }

 private:
  RouteCost straight_;
  RouteCost diagonal_;
};

void sort_unique(std::pmr::vector<int32_t>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

RouteNetwork::RouteNetwork(const GraphShape& shape, std::pmr::memory_resource* memory)
    : ids_(shape.nodes.size(), kNoWaypoint, memory),
      waypoints_(memory),
      traits_(memory),
      rows_(memory),
      free_ids_(memory),
      one_way_(memory),
      changes_{std::pmr::vector<int32_t>(memory), std::pmr::vector<int32_t>(memory),
               std::pmr::vector<int32_t>(memory)},
      touched_(memory),
      links_(memory),
      row_ids_(memory),
      row_costs_(memory) {
  if (!shape.irregular.empty() && !shape.lattice->wrap) grid_.emplace(*shape.lattice, memory);
  for (int32_t from = 0; from < shape.nodes.size(); ++from) {
    if (shape.is_regular(from)) continue;
    for (const int32_t to : shape.rows.targets(from)) {
      if (shape.bare_cost(to, from) == kNoRoute) one_way_.emplace_back(to, from);
    }
    TileSteps room{};
    for (const int32_t tile :
         shape.irregular.empty() ? std::span<const int32_t>() : shape.tile_steps(from, room).targets) {
      if (shape.is_regular(tile) && shape.bare_cost(from, tile) == kNoRoute)
        one_way_.emplace_back(from, tile);
    }
  }
  std::ranges::sort(one_way_);
  classify_all(shape);
  const size_t steps = shape.irregular.empty() ? 0 : waypoints_.size() * (shape.lattice->diagonal ? 8 : 4);
  rows_.reserve(0, steps + shape.rows.pool_size() + one_way_.size());
  for (int32_t id = 0; id < id_limit(); ++id) link(shape, id);
}

// Calls `visit(other, bare cost of going there)` for each node that has a bare arc to or from this one.
template <typename Visit>
void RouteNetwork::for_each_adjacent(const GraphShape& shape, int32_t node, Visit visit) const {
  TileSteps room;  // NOLINT(*-member-init): filled before it is read
  auto [targets, cost] = shape.bare_arcs(node, room);
  for (const int32_t target : targets) visit(target, *cost++);
  for (auto in = std::ranges::lower_bound(one_way_, std::pair(node, 0));
       in != one_way_.end() && in->first == node; ++in) {
    if (!std::ranges::binary_search(targets, in->second) && shape.bare_cost(in->second, node) != kNoRoute)
      visit(in->second, kNoRoute);
  }
}

void RouteNetwork::note_if_one_way(const GraphShape& shape, int32_t from, int32_t to) {
  if (shape.bare_cost(from, to) == kNoRoute || shape.bare_cost(to, from) != kNoRoute) return;
  const auto place = std::ranges::lower_bound(one_way_, std::pair(to, from));
  if (place == one_way_.end() || *place != std::pair(to, from)) one_way_.emplace(place, to, from);
}

// A special tile has other arcs out than a grid gives it, or an extreme factor.
bool RouteNetwork::is_special(const GraphShape& shape, int32_t tile) {
  const RouteCost factor = shape.factor(tile);
  return !shape.is_regular(tile) || factor < kLeastPlainFactor || factor > kGreatestPlainFactor;
}

bool RouteNetwork::is_subgoal(const GraphShape& shape, int32_t x, int32_t y) const {
  const Lattice& lattice = *shape.lattice;
  const int32_t tile = (y * lattice.width) + x;
  for (int32_t dy = y > 0 ? -1 : 0; dy <= (y + 1 < lattice.height ? 1 : 0); ++dy) {
    for (int32_t dx = x > 0 ? -1 : 0; dx <= (x + 1 < lattice.width ? 1 : 0); ++dx) {
      const int32_t other = tile + (dy * lattice.width) + dx;
      if (!shape.is_blocked(other)) {
        if (is_special(shape, other) || shape.factor(other) != shape.factor(tile)) return true;
      } else if (dx != 0 && dy != 0 && !shape.is_blocked(tile + dx) && !shape.is_blocked(other - dx)) {
        return true;
      }
    }
  }
  bool ends_one_way_arc = false;
  if (!one_way_.empty())
    for_each_adjacent(shape, tile, [&](int32_t, RouteCost out) { ends_one_way_arc |= out == kNoRoute; });
  return ends_one_way_arc;
}

// Makes the node a waypoint, or none, as it now should be.
void RouteNetwork::classify(const GraphShape& shape, int32_t node) {
  using enum SubgoalGrid::Kind;
  const Position& position = shape.nodes.positions()[node];
  SubgoalGrid::Kind kind = shape.is_blocked(node) ? Blocked : Subgoal;
  if (grid_) {
    const auto x = static_cast<int32_t>(position[0]);
    const auto y = static_cast<int32_t>(position[1]);
    if (kind == Subgoal && !is_subgoal(shape, x, y)) kind = Free;
    grid_->set(x, y, kind);
  }
  int32_t& id = ids_[node];
  if (kind != Subgoal && id != kNoWaypoint) changes_.removed.push_back(std::exchange(id, kNoWaypoint));
  if (kind != Subgoal || id != kNoWaypoint) return;
  if (free_ids_.empty()) {
    free_ids_.push_back(id_limit());
    waypoints_.emplace_back();
    traits_.push_back(0);
    rows_.start_row();
  }
  id = free_ids_.back();
  free_ids_.pop_back();
  waypoints_[id] = {position, node};
}

// Goes through a grid in narrow bands, column by column, so that waypoints that are close on the ground are
// close in memory.
void RouteNetwork::classify_all(const GraphShape& shape) {
  constexpr int32_t kBand = 8;
  const int32_t width = shape.lattice ? shape.lattice->width : 1;
  const int32_t height = shape.nodes.size() / width;
  for (int32_t top = 0; top < height; top += kBand) {
    for (int32_t x = 0; x < width; ++x) {
      for (int32_t y = top; y < std::min(top + kBand, height); ++y) classify(shape, (y * width) + x);
    }
  }
}

// Fills `links_` for a waypoint, and returns their traits.
uint8_t RouteNetwork::gather_links(const GraphShape& shape, int32_t node) {
  links_.clear();
  uint8_t traits = 0;
  for_each_adjacent(shape, node, [&](int32_t other, RouteCost bare_out) {
    if (other == node || ids_[other] == kNoWaypoint || !shape.is_passable(node, other)) return;
    const RouteCost bare_in =
        shape.is_regular(node) && shape.is_regular(other) ? bare_out : shape.bare_cost(other, node);
    const RouteCost in = bare_in == kNoRoute ? kNoRoute : scale_cost(bare_in, shape.factor(node));
    const RouteCost out = bare_out == kNoRoute ? kNoRoute : scale_cost(bare_out, shape.factor(other));
    traits |= (in != out ? kUneven : 0) | (in == kNoRoute ? kOneWay : 0) | (in == 0 ? kFree : 0);
    links_.push_back({other, ids_[other], in});
  });
  if (grid_) {
    const StepCosts cost_of(shape.factor(node));
    grid_->for_each_link(node, [&](int32_t other, int32_t straight, int32_t diagonal) {
      if (straight + diagonal > 1) links_.push_back({other, ids_[other], cost_of(straight, diagonal)});
      return true;
    });
  }
  std::ranges::sort(links_, {}, &Link::node);
  return traits;
}

void RouteNetwork::link(const GraphShape& shape, int32_t id) {
  const uint8_t traits = gather_links(shape, waypoints_[id].node);
  const auto is_kept = [&](int32_t other) {
    return std::ranges::binary_search(links_, waypoints_[other].node, {}, &Link::node);
  };
  if (!std::ranges::all_of(rows_.targets(id), is_kept)) changes_.cut.push_back(id);
  store_row(id, traits);
}

// Makes `links_` the waypoint's row.
void RouteNetwork::store_row(int32_t id, uint8_t traits) {
  row_ids_.clear();
  row_costs_.clear();
  for (const Link& link : links_) {
    row_ids_.push_back(link.id);
    row_costs_.push_back(link.cost);
  }
  link_count_ += std::ssize(links_) - std::ssize(rows_.targets(id));
  rows_.assign(id, {row_ids_, row_costs_.data()});
  for (size_t bit = 0; bit < trait_counts_.size(); ++bit)
    trait_counts_[bit] += ((traits >> bit) & 1) - ((traits_[id] >> bit) & 1);
  traits_[id] = traits;
}

void RouteNetwork::touch_surroundings(const GraphShape& shape, int32_t node) {
  touched_.push_back(node);
  if (!shape.lattice) return;
  const int32_t width = shape.lattice->width;
  for (int32_t i = 0; i < 9; ++i) {
    const int32_t tile = shape.lattice->tile_at((node % width) + (i % 3) - 1, (node / width) + (i / 3) - 1);
    if (tile != kNoNode) touched_.push_back(tile);
  }
}

// Only the tiles round an edit can change their kind. If a link changes, its parallelogram holds one of those
// tiles, and the first such tile is directly linked to the link's end. So looking out from them finds all
// rows that need mending.
const RouteNetwork::Changes& RouteNetwork::mend(const GraphShape& shape, int32_t a, int32_t b) {
  auto& [relinked, cut, removed] = changes_;
  for (auto* list : {&touched_, &relinked, &cut, &removed}) list->clear();
  touch_surroundings(shape, a);
  if (b != kNoNode) {
    touch_surroundings(shape, b);
    note_if_one_way(shape, a, b);
    note_if_one_way(shape, b, a);
  } else {
    for_each_adjacent(shape, a, [&](int32_t other, RouteCost) { touched_.push_back(other); });
  }
  sort_unique(touched_);
  for (const int32_t node : touched_) classify(shape, node);

  for (const int32_t node : touched_) {
    if (ids_[node] != kNoWaypoint) relinked.push_back(ids_[node]);
    if (!grid_ || shape.is_blocked(node)) continue;
    grid_->for_each_link(node, [&](int32_t other, int32_t, int32_t) {
      changes_.relinked.push_back(ids_[other]);
      return true;
    });
  }
  sort_unique(relinked);
  for (const int32_t id : relinked) link(shape, id);
  links_.clear();
  for (const int32_t id : removed) {
    store_row(id, 0);
    waypoints_[id].node = kNoNode;
    free_ids_.push_back(id);
  }
  return changes_;
}

RouteCost RouteNetwork::uneven_cost_out(const GraphShape& shape, int32_t id, int32_t other,
                                        RouteCost cost_in) const {
  const int32_t from = waypoints_[id].node;
  const int32_t to = waypoints_[other].node;
  if (!is_line(shape, from, to)) return shape.arc_cost(from, to);
  if (shape.factor(from) == shape.factor(to)) return cost_in;
  const Position& here = waypoints_[id].position;
  const Position& there = waypoints_[other].position;
  return here[0] == there[0] || here[1] == there[1] ? shape.factor(to)
                                                    : scale_cost(kDiagonalCost, shape.factor(to));
}

void RouteNetwork::find_access(const GraphShape& shape, int32_t node, std::pmr::vector<Link>& links) const {
  links.clear();
  if (ids_[node] != kNoWaypoint) return links.push_back({node, ids_[node], 0});
  const StepCosts cost_of(shape.factor(node));
  grid_->for_each_link(node, [&](int32_t other, int32_t straight, int32_t diagonal) {
    links.push_back({other, ids_[other], cost_of(straight, diagonal)});
    return true;
  });
}

int32_t RouteNetwork::any_access(int32_t node) const {
  int32_t id = ids_[node];
  if (id != kNoWaypoint) return id;
  grid_->for_each_link(node, [&](int32_t other, int32_t, int32_t) {
    id = ids_[other];
    return false;
  });
  return id;
}

RouteCost RouteNetwork::try_direct(const GraphShape& shape, int32_t from, int32_t to,
                                   std::pmr::vector<int32_t>& route) const {
  route.assign(1, from);
  if (from == to) return 0;
  const auto is_plain = [&](int32_t tile) {
    return !is_special(shape, tile) && shape.factor(tile) == shape.factor(to);
  };
  if (!grid_ || !is_plain(from) || !is_plain(to)) return kNoRoute;
  const SubgoalGrid::Line line = grid_->line(from, to);
  if (grid_->is_clear(from, line)) {
    grid_->extend(route, line);
  } else if (!grid_->weave(route, line, is_plain)) {
    return kNoRoute;
  }
  const StepCosts cost_of(shape.factor(from));
  RouteCost cost = 0;
  for (const auto [dx, dy, steps] : line) cost += dx != 0 && dy != 0 ? cost_of(0, steps) : cost_of(steps, 0);
  return cost;
}

}  // namespace gai::runtime
