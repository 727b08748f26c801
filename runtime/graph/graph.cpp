#include "runtime/graph/graph.h"

#include <algorithm>
#include <bit>
#include <cfloat>

#include "runtime/graph/growth.h"

namespace gai::runtime {

Graph::Graph(GraphShape shape, std::pmr::memory_resource* memory)
    : shape_(std::move(shape)),
      guide_(shape_, memory),
      places_(memory),
      tables_(memory),
      table_scratch_(memory),
      edits_(memory),
      spare_edits_(memory) {
  places_.rebuild(columns_of(shape_.nodes.positions()));
  tables_.rebuild(shape_, table_scratch_);
}

std::span<const int32_t> Graph::neighbours(int32_t node, GraphScratch& scratch) const {
  if (in_tables(node)) {
    const int32_t* all = tables_.neighbours.data();
    return {all + tables_.neighbour_starts[node], all + tables_.neighbour_starts[node + 1]};
  }
  const int32_t index = shape_.nodes.index_of(node);
  if (index == kNoNode) return {};
  if (!shape_.complement && shape_.nodes.numbers_are_indices()) return shape_.rows.targets(index);
  scratch.result_.clear();
  shape_.for_each_neighbour(index,
                            [&](int32_t target) { scratch.result_.push_back(shape_.nodes.number(target)); });
  return scratch.result_;
}

bool Graph::has_edge(int32_t from, int32_t to) const {
  if (in_tables(from) && in_tables(to)) return tables_.adjacent[tables_.at(from, to)] != 0;
  const auto pair = indices_of(from, to);
  return pair && (shape_.rows.find(pair->first, pair->second) != kNoRoute) != shape_.complement;
}

std::optional<Position> Graph::position(int32_t node) const {
  const int32_t index = shape_.nodes.index_of(node);
  return index == kNoNode ? std::nullopt : shape_.nodes.position(index);
}

int32_t Graph::nearest(const Position& place) const {
  if (const int32_t corner = nearest_corner(place); corner != kNoNode) return corner;
  const int32_t index = places_.nearest(place, kNoItem).item;
  return index == kNoItem ? kNoNode : shape_.nodes.number(index);
}

// Tries each node against all places at once, in loops that compilers vectorise. It compares squares, so
// where two come so close that their roots might tie, it asks again with care.
void Graph::nearest(const PointColumns& places, int32_t* nodes) const {
  constexpr int32_t kFewNodes = 128;
  constexpr float kSurelyFarther = 1.000001F;
  std::array<std::array<float, kNearestBatch>, 3> at{};
  for (size_t i = 0; i < places.count; ++i) {
    at[0][i] = places.x[i * places.stride];
    at[1][i] = places.y[i * places.stride];
    if (places.z != nullptr) at[2][i] = places.z[i * places.stride];
  }
  std::array<int32_t, kNearestBatch> least{};
  least.fill(std::bit_cast<int32_t>(INFINITY));
  std::array<int32_t, kNearestBatch> second = least;
  std::array<int32_t, kNearestBatch> best{};
  const bool is_worth_it = shape_.nodes.size() <= kFewNodes && !shape_.lattice && places.count > 4;
  for (int32_t index = 0; is_worth_it && index < shape_.nodes.size(); ++index) {
    const auto [x, y, z] = shape_.nodes.positions()[index];
    if (std::isnan(x)) continue;
    const int32_t number = shape_.nodes.number(index);
    for (size_t i = 0; i < kNearestBatch; ++i) {
      const float dx = x - at[0][i];
      const float dy = y - at[1][i];
      const float dz = z - at[2][i];
      const float square = dx * dx + dy * dy + dz * dz;
      // Squares order as their bits do, and compilers choose between ints without a branch.
      const auto bits = std::bit_cast<int32_t>(square) & INT32_MAX;
      const int32_t wins = -static_cast<int32_t>(bits < least[i]);
      const int32_t loser = (least[i] & wins) | (bits & ~wins);
      const int32_t is_second = -static_cast<int32_t>(loser < second[i]);
      second[i] = (loser & is_second) | (second[i] & ~is_second);
      best[i] = (number & wins) | (best[i] & ~wins);
      least[i] = (bits & wins) | (least[i] & ~wins);
    }
  }
  for (size_t i = 0; i < places.count; ++i) {
    const bool is_clear =
        std::bit_cast<float>(second[i]) > (std::bit_cast<float>(least[i]) * kSurelyFarther) + FLT_MIN;
    nodes[i] = is_clear ? best[i] : nearest({at[0][i], at[1][i], at[2][i]});
  }
}

// On a lattice only the four nodes round a place can be less than 1 away from it.
int32_t Graph::nearest_corner(const Position& place) const {
  if (!shape_.lattice) return kNoNode;
  const auto [width, height, diagonal, wrap] = *shape_.lattice;
  const bool inside = place[0] >= 0 && place[0] < static_cast<float>(width) && place[1] >= 0 &&
                      place[1] < static_cast<float>(height);
  if (!inside) return kNoNode;
  const auto left = static_cast<int32_t>(place[0]);
  const auto top = static_cast<int32_t>(place[1]);
  int32_t best = kNoNode;
  float least = 1;
  for (int32_t y = top; y < std::min(top + 2, height); ++y) {
    for (int32_t x = left; x < std::min(left + 2, width); ++x) {
      const float distance = distance_between({static_cast<float>(x), static_cast<float>(y), 0}, place);
      if (distance < least && has_node(y * width + x)) {
        least = distance;
        best = y * width + x;
      }
    }
  }
  return best;
}

RouteCost Graph::distance(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from) && in_tables(to)) return tables_.cost[tables_.at(from, to)];
  const auto pair = indices_of(from, to);
  return pair ? RouteSearch(shape_, guide_, scratch).distance(pair->first, pair->second) : kNoRoute;
}

int32_t Graph::next_step(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from) && in_tables(to)) return tables_.next[tables_.at(from, to)];
  const auto route = path(from, to, scratch);
  return route.size() < 2 ? from : route[1];
}

std::span<const int32_t> Graph::path(int32_t from, int32_t to, GraphScratch& scratch) const {
  if (in_tables(from) && in_tables(to)) {
    if (tables_.cost[tables_.at(from, to)] == kNoRoute) return {};
    auto& route = scratch.result_;
    route.assign(1, from);
    while (route.back() != to) route.push_back(tables_.next[tables_.at(route.back(), to)]);
    return route;
  }
  const auto pair = indices_of(from, to);
  if (!pair) return {};
  const auto route = RouteSearch(shape_, guide_, scratch).path(pair->first, pair->second);
  for (int32_t& node : route) node = shape_.nodes.number(node);
  return route;
}

int32_t Graph::closest(std::span<const int32_t> nodes, int32_t from, GraphScratch& scratch) const {
  if (!in_tables(from)) {
    const int32_t index = shape_.nodes.index_of(from);
    return index == kNoNode ? kNoNode : RouteSearch(shape_, guide_, scratch).closest(nodes, index);
  }
  std::pair best(kNoRoute, kNoNode);
  for (const int32_t node : nodes) {
    if (in_tables(node)) best = std::min(best, {tables_.cost[tables_.at(from, node)], node});
  }
  return best.second;
}

GraphError Graph::apply(EdgeEdit edit) {
  const auto pair = indices_of(std::min(edit.a, edit.b), std::max(edit.a, edit.b));
  if (!pair) return GraphError::UnknownNode;
  const auto [a, b] = *pair;
  const PairCosts current = {shape_.arc_cost(a, b), shape_.arc_cost(b, a)};
  const auto earlier = edits_.find(*pair);
  const PairCosts built = earlier == edits_.end() ? current : earlier->second.built;
  const auto joined_cost = [&](RouteCost cost) {
    return cost != kNoRoute ? cost : shape_.nodes.default_cost(pair->first, pair->second);
  };
  const PairCosts wanted = edit.joined ? PairCosts{joined_cost(built.forward), joined_cost(built.back)}
                                       : PairCosts{kNoRoute, kNoRoute};
  if (wanted == current) return GraphError::None;
  if (wanted == built) {
    undo(earlier);
    return GraphError::None;
  }
  shape_.rows.make_room(a);
  shape_.rows.make_room(b);
  remember(*pair, {built, edit.joined});
  set_costs(*pair, wanted);
  return GraphError::None;
}

void Graph::undo_edits() {
  while (!edits_.empty()) undo(std::prev(edits_.end()));
}

void Graph::refresh() {
  if (tables_version_ == version_) return;
  tables_.rebuild(shape_, table_scratch_);
  tables_version_ = version_;
}

std::optional<Graph::IndexPair> Graph::indices_of(int32_t a, int32_t b) const {
  const IndexPair pair(shape_.nodes.index_of(a), shape_.nodes.index_of(b));
  if (pair.first == kNoNode || pair.second == kNoNode) return std::nullopt;
  return pair;
}

void Graph::remember(IndexPair pair, Edit edit) {
  if (spare_edits_.empty() || edits_.contains(pair)) {
    edits_.insert_or_assign(pair, edit);
    return;
  }
  Edits::node_type& node = spare_edits_.back().node;
  node.key() = pair;
  node.mapped() = edit;
  edits_.insert(std::move(node));
  spare_edits_.pop_back();
}

void Graph::undo(Edits::iterator edit) {
  reserve_growing(spare_edits_, spare_edits_.size() + 1);
  set_costs(edit->first, edit->second.built);
  spare_edits_.push_back({edits_.extract(edit)});
}

void Graph::set_costs(IndexPair pair, PairCosts costs) {
  shape_.set_pair(pair.first, pair.second, costs.forward, costs.back);
  guide_.admit_arc(shape_, pair.first, pair.second, std::min(costs.forward, costs.back));
  ++version_;
}

}  // namespace gai::runtime
