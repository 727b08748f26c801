#include "runtime/graph/graph.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <functional>
#include <numeric>

#include "runtime/graph/router.h"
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
void try_each_node(const GraphShape& shape, const PointColumns& places, Batch<int32_t>& found) {
  const NodeSet& nodes = shape.nodes;
  const std::array at = columns_of_batch<Dimensions>(places);
  constexpr float kSurelyFarther = 1.000001F;
  Batch<int32_t> least;
  least.fill(std::bit_cast<int32_t>(INFINITY));
  Batch<int32_t> second = least;
  Batch<int32_t> best{};
  for (int32_t index = 0; index < nodes.size(); ++index) {
    const auto& [x, y, z] = nodes.positions()[index];
    if (std::isnan(x) || shape.is_blocked(index)) continue;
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
    : memory_(memory),
      shape_(std::move(shape)),
      heuristic_(shape_, memory),
      places_(memory),
      tables_(make_owned<RouteTables>(*memory, shape_, memory)),
      originals_(make_owned<Originals>(*memory, memory)),
      open_count_(shape_.nodes.size() - static_cast<int32_t>(std::ranges::count(shape_.blocked, 1))),
      open_nodes_(memory),
      unlisted_(kMostUnlisted + 1, memory),
      effort_(tables_->price()) {
  places_.rebuild(columns_of(shape_.nodes.positions()));
  list_nodes();
  refresh();
}

Graph::Graph(Graph&&) noexcept = default;
Graph& Graph::operator=(Graph&&) noexcept = default;
Graph::~Graph() = default;

std::span<const int32_t> Graph::nodes() const {
  return open_count_ == shape_.nodes.size() ? shape_.nodes.numbers() : open_nodes_;
}

void Graph::list_nodes() {
  if (unlisted_.empty()) return;
  if (unlisted_.size() > kMostUnlisted || open_nodes_.empty()) {
    open_nodes_.reserve(shape_.blocked.size());
    open_nodes_.clear();
    for (int32_t index = 0; index < std::ssize(shape_.blocked); ++index) {
      if (!shape_.is_blocked(index)) open_nodes_.push_back(shape_.nodes.number(index));
    }
    unlisted_.clear();
  }
  for (const int32_t index : unlisted_) {
    const int32_t node = shape_.nodes.number(index);
    const auto place = std::ranges::lower_bound(open_nodes_, node);
    const bool is_listed = place != open_nodes_.end() && *place == node;
    if (is_listed && shape_.is_blocked(index)) open_nodes_.erase(place);
    if (!is_listed && !shape_.is_blocked(index)) open_nodes_.insert(place, node);
  }
  unlisted_.clear();
}

// Stale tables count the query as one that they have missed.
bool Graph::in_tables(int32_t a, int32_t b) const {
  if (std::min(a, b) < 0 || std::max(a, b) >= tables_->side) return false;
  if (tables_->are_current()) return true;
  constexpr int64_t kStepsPerMiss = 8;
  tables_->note_missed(shape_, kStepsPerMiss);
  return false;
}

std::optional<Graph::IndexPair> Graph::indices_of(int32_t a, int32_t b) const {
  const IndexPair pair(shape_.nodes.index_of(a), shape_.nodes.index_of(b));
  if (pair.first == kNoNode || pair.second == kNoNode) return std::nullopt;
  return pair;
}

std::span<const int32_t> Graph::neighbours(int32_t node, GraphScratch& scratch) const {
  if (in_tables(node, node)) {
    const int32_t* all = tables_->neighbours.data();
    return {all + tables_->neighbour_starts[node], all + tables_->neighbour_starts[node + 1]};
  }
  const int32_t index = open_index(node);
  if (index == kNoNode) return {};
  scratch.result_.clear();
  shape_.for_each_neighbour(index,
                            [&](int32_t target) { scratch.result_.push_back(shape_.nodes.number(target)); });
  return scratch.result_;
}

bool Graph::has_edge(int32_t from, int32_t to) const {
  if (in_tables(from, to)) return tables_->adjacent[tables_->at(from, to)] != 0;
  const auto pair = indices_of(from, to);
  return pair && shape_.has_arc(pair->first, pair->second);
}

std::optional<Position> Graph::position(int32_t node) const {
  if (in_tables(node, node) && std::isnan(tables_->positions[size_t{3} * node])) return std::nullopt;
  const int32_t index = shape_.nodes.index_of(node);
  return index == kNoNode ? std::nullopt : shape_.nodes.position(index);
}

// Without tiles, each node has the ground that is nearest to it, whether it is blocked or not.
int32_t Graph::node_at(const Position& place) const {
  if (shape_.lattice) return shape_.lattice->tile_under(place);
  const int32_t index = places_.nearest(place, kNoItem).item;
  return index == kNoItem ? kNoNode : shape_.nodes.number(index);
}

bool Graph::sees(const Position& p, const Position& q, int64_t& effort) const {
  return shape_.lattice && shape_.lattice->sees(p, q, shape_.blocked, effort);
}

int32_t Graph::nearest(const Position& place, int64_t* effort) const {
  if (const int32_t corner = nearest_corner(place); corner != kNoNode) return corner;
  const SpatialIndex::Nearest found = places_.nearest(place, kNoItem, shape_.blocked);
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
      if (places.z == nullptr) return try_each_node<2>(shape_, places, found);
      try_each_node<3>(shape_, places, found);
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
  // Unless the place is about halfway between two nodes, or far off their plane, rounding finds the nearest.
  constexpr float kClearOfHalfway = 1.0F / 256;
  const float past_x = place[0] - static_cast<float>(left) - 0.5F;
  const float past_y = place[1] - static_cast<float>(top) - 0.5F;
  const int32_t column = left + static_cast<int32_t>(past_x > 0);
  const int32_t line = top + static_cast<int32_t>(past_y > 0);
  if (std::min(std::abs(past_x), std::abs(past_y)) > kClearOfHalfway && std::abs(place[2]) < 0.5F &&
      column < width && line < height && !shape_.is_blocked((line * width) + column))
    return (line * width) + column;
  int32_t best = kNoNode;
  float least = 1;
  for (int32_t y = top; y < std::min(top + 2, height); ++y) {
    for (int32_t x = left; x < std::min(left + 2, width); ++x) {
      const float distance = distance_between({static_cast<float>(x), static_cast<float>(y), 0}, place);
      if (distance < least && !shape_.is_blocked(y * width + x)) {
        least = distance;
        best = y * width + x;
      }
    }
  }
  return best;
}

}  // namespace gai::runtime
