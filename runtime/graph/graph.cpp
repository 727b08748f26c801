#include "runtime/graph/graph.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <functional>
#include <numeric>

#include "runtime/graph/derive.h"
#include "runtime/graph/growth.h"
#include "runtime/space/wide_vectors.h"

namespace gai::runtime {
namespace {

template <typename T>
using Batch = std::array<T, kNearestBatch>;

// Transposes a batch of places into columns. A short batch is padded with its last place.
template <size_t Dimensions>
std::array<Batch<float>, Dimensions> columns_of_batch(const PointColumns& places) {
  std::array<Batch<float>, Dimensions> at;  // NOLINT(*-member-init): all is written below
  const std::array from{places.x, places.y, places.z};
  // With a stride that it knows, the compiler shuffles whole vectors.
  const bool is_packed = places.stride == Dimensions && places.y == places.x + 1 &&
                         (Dimensions == 2 || places.z == places.x + 2);
  if (is_packed && places.count == kNearestBatch) {
    for (size_t i = 0; i < kNearestBatch; ++i) {
#pragma GCC unroll 3
      for (size_t axis = 0; axis < Dimensions; ++axis) at[axis][i] = places.x[(Dimensions * i) + axis];
    }
    return at;
  }
  for (size_t axis = 0; axis < Dimensions; ++axis) {
    for (size_t i = 0; i < kNearestBatch; ++i)
      at[axis][i] = from[axis][std::min(i, places.count - 1) * places.stride];
  }
  return at;
}

// Finds the nearest node by brute force, for all places at once. It compares squared distances, so it leaves
// kNoNode where two are so close that their roots might tie.
template <size_t Dimensions>
void try_each_node(const NodeSet& nodes, const PointColumns& places, Batch<int32_t>& found) {
  const std::array at = columns_of_batch<Dimensions>(places);
  constexpr float kSurelyFarther = 1.000001F;
  Batch<int32_t> least;
  least.fill(std::bit_cast<int32_t>(INFINITY));
  Batch<int32_t> second = least;
  Batch<int32_t> best{};
  for (int32_t index = 0; index < nodes.size(); ++index) {
    const auto& [x, y, z] = nodes.positions()[index];
    if (std::isnan(x)) continue;
    const int32_t number = nodes.number(index);
#pragma GCC unroll 4
    for (size_t i = 0; i < kNearestBatch; ++i) {
      const float dx = x - at[0][i];
      const float dy = y - at[1][i];
      const float dz = Dimensions == 3 ? z - at.back()[i] : z;
      // Squares order as their bits do, and compilers choose between ints without a branch.
      const int32_t bits = std::bit_cast<int32_t>(dx * dx + dy * dy + dz * dz) & INT32_MAX;
      const int32_t lowest = least[i];
      const int32_t wins = -static_cast<int32_t>(bits < lowest);
      const int32_t loser = bits < lowest ? lowest : bits;
      const int32_t runner_up = second[i];
      second[i] = loser < runner_up ? loser : runner_up;
      least[i] = bits < lowest ? bits : lowest;
      best[i] = (number & wins) | (best[i] & ~wins);
    }
  }
  for (size_t i = 0; i < kNearestBatch; ++i) {
    const float bound = (std::bit_cast<float>(least[i]) * kSurelyFarther) + FLT_MIN;
    found[i] = best[i] | -static_cast<int32_t>(!(std::bit_cast<float>(second[i]) > bound));
  }
}

}  // namespace

Graph::Graph(GraphShape shape, std::pmr::memory_resource* memory)
    : shape_(std::move(shape)),
      heuristic_(shape_, memory),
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

int32_t Graph::nearest(const Position& place, int64_t* effort) const {
  if (const int32_t corner = nearest_corner(place); corner != kNoNode) return corner;
  const SpatialIndex::Nearest found = places_.nearest(place, kNoItem);
  if (effort != nullptr) *effort += found.effort;
  return found.item == kNoItem ? kNoNode : shape_.nodes.number(found.item);
}

void Graph::nearest(const PointColumns& places, int32_t* nodes, int64_t* effort) const {
  constexpr int32_t kFewNodes = 128;
  const auto place_at = [&](size_t i) {
    const size_t at = i * places.stride;
    return Position{places.x[at], places.y[at], places.z != nullptr ? places.z[at] : 0};
  };
  Batch<int32_t> found;
  found.fill(kNoNode);
  if (shape_.nodes.size() <= kFewNodes && !shape_.lattice && places.count > 4) {
    with_wide_vectors([&] {
      if (places.z == nullptr) return try_each_node<2>(shape_.nodes, places, found);
      try_each_node<3>(shape_.nodes, places, found);
    });
  }
  std::copy_n(found.begin(), places.count, nodes);
  if (std::reduce(found.begin(), found.end(), 0, std::bit_or()) >= 0) return;
  for (size_t i = 0; i < places.count; ++i) {
    if (found[i] == kNoNode) nodes[i] = nearest(place_at(i), effort);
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
  return pair ? RouteSearch(shape_, heuristic_, scratch).distance(pair->first, pair->second) : kNoRoute;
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
  const auto route = RouteSearch(shape_, heuristic_, scratch).path(pair->first, pair->second);
  for (int32_t& node : route) node = shape_.nodes.number(node);
  return route;
}

int32_t Graph::closest(std::span<const int32_t> nodes, int32_t from, GraphScratch& scratch) const {
  if (!in_tables(from)) {
    const int32_t index = shape_.nodes.index_of(from);
    return index == kNoNode ? kNoNode : RouteSearch(shape_, heuristic_, scratch).closest(nodes, index);
  }
  std::pair best(kNoRoute, kNoNode);
  for (const int32_t node : nodes) {
    if (in_tables(node)) best = std::min(best, {tables_.cost[tables_.at(from, node)], node});
  }
  return best.second;
}

GraphShape Graph::unedited_shape(std::pmr::memory_resource* memory) const {
  GraphShape shape = shape_without(shape_, kNoNode, memory);
  for (const auto& [pair, edit] : edits_)
    shape.set_pair(pair.first, pair.second, edit.built.forward, edit.built.back);
  return shape;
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
  if (lengthens_rows(edit.joined)) {
    shape_.rows.make_room(a, b);
    shape_.rows.make_room(b, a);
  }
  remember(*pair, {built, edit.joined});
  set_costs(*pair, wanted);
  return GraphError::None;
}

// Here and in `set_edits`, rows are shortened before any is lengthened, so none needs more room than it has
// had.
void Graph::undo_edits() {
  for (auto edit = edits_.begin(); edit != edits_.end();) {
    const auto next = std::next(edit);
    if (lengthens_rows(edit->second.joined)) undo(edit);
    edit = next;
  }
  while (!edits_.empty()) undo(std::prev(edits_.end()));
}

size_t Graph::set_edits(std::span<const EdgeEdit> edits) {
  undo_edits();
  size_t unknown = 0;
  for (const bool lengthens : {false, true}) {
    for (const EdgeEdit edit : edits) {
      if (lengthens_rows(edit.joined) == lengthens && apply(edit) != GraphError::None) ++unknown;
    }
  }
  return unknown;
}

void Graph::forget_edit(int32_t a, int32_t b) {
  if (const auto pair = indices_of(std::min(a, b), std::max(a, b))) edits_.erase(*pair);
}

void Graph::inherit_edits(const Graph& source) {
  const NodeSet& nodes = source.shape_.nodes;
  for (const auto& [old_pair, edit] : source.edits_) {
    const auto pair = indices_of(nodes.number(old_pair.first), nodes.number(old_pair.second));
    if (pair) remember(*pair, edit);
  }
  // Applying the edits once more reserves the room that undoing them needs, which a row gets one arc at a
  // time.
  std::pmr::vector<EdgeEdit> edits(edits_.get_allocator());
  for_each_edit([&](const EdgeEdit& edit) { edits.push_back(edit); });
  set_edits(edits);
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
    reserve_growing(spare_edits_, edits_.size() + 1);  // so that `undo` has room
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
  set_costs(edit->first, edit->second.built);
  spare_edits_.push_back({edits_.extract(edit)});
}

void Graph::set_costs(IndexPair pair, PairCosts costs) {
  shape_.set_pair(pair.first, pair.second, costs.forward, costs.back);
  heuristic_.add_arc(shape_, pair.first, pair.second, std::min(costs.forward, costs.back));
  ++version_;
}

}  // namespace gai::runtime
