#include "runtime/graph/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/graph/derive.h"
#include "runtime/graph/growth.h"

namespace gai::runtime {

GraphBuilder::GraphBuilder(std::pmr::memory_resource* memory, GraphLimits limits)
    : memory_(memory), limits_(limits), shape_(memory), added_nodes_(memory), added_arcs_(memory) {}

GraphError GraphBuilder::add_node(int32_t node, const std::optional<Position>& position) {
  if (shape_.complement) return GraphError::Inverted;
  if (node < 0) return GraphError::BadNode;
  if (node >= limits_.nodes) return GraphError::TooLarge;
  if (has_node(node)) return GraphError::DuplicateNode;
  if (position &&
      !std::ranges::all_of(*position, [](float x) { return std::abs(x) <= kMaxNodeCoordinate; })) {
    return GraphError::BadPosition;
  }
  added_nodes_.emplace(node, position);
  return GraphError::None;
}

GraphError GraphBuilder::add_edge(int32_t a, int32_t b, std::optional<float> cost) {
  return join(a, b, cost, /*both_ways=*/true);
}

GraphError GraphBuilder::add_arc(int32_t from, int32_t to, std::optional<float> cost) {
  return join(from, to, cost, /*both_ways=*/false);
}

GraphError GraphBuilder::grid(int32_t width, int32_t height, bool diagonal, bool wrap) {
  if (const GraphError error = check_size(width, height); error != GraphError::None) return error;
  replace(lattice_shape({width, height, diagonal, wrap}, memory_));
  return GraphError::None;
}

GraphError GraphBuilder::tile_map(int32_t width, int32_t height, std::span<const uint8_t> open) {
  if (const GraphError error = check_size(width, height); error != GraphError::None) return error;
  if (open.size() != static_cast<size_t>(width) * height) return GraphError::BadSize;
  GraphShape shape = lattice_shape({.width = width, .height = height, .diagonal = true}, memory_);
  for (int32_t tile = 0; tile < shape.nodes.size(); ++tile)
    shape.set_terrain(tile, {.is_blocked = open[tile] == 0});
  replace(std::move(shape));
  return GraphError::None;
}

void GraphBuilder::copy(const GraphShape& shape) { replace(copied_shape(shape, memory_)); }

size_t GraphBuilder::add_all(AdditionsView additions) {
  size_t failed = 0;
  for (const auto& [node, position] : additions.nodes) {
    if (!has_node(node) && add_node(node, position) != GraphError::None) ++failed;
  }
  merge_additions();
  for (const auto& [from, to, cost] : additions.arcs) {
    const int32_t row = shape_.nodes.index_of(from);
    const int32_t target = shape_.nodes.index_of(to);
    if (row == kNoNode || target == kNoNode) {
      ++failed;
    } else if (shape_.rows.find(row, target) != kNoRoute) {
      shape_.rows.set(row, target, cost);
    } else if (cost != kNoRoute) {
      added_arcs_.push_back({from, to, cost});
    }
  }
  return failed;
}

void GraphBuilder::invert() {
  merge_additions();
  replace(inverted_shape(shape_, memory_));
}

GraphError GraphBuilder::without_edge(int32_t a, int32_t b) {
  if (!has_node(a) || !has_node(b)) return GraphError::UnknownNode;
  merge_additions();
  shape_.set_pair(shape_.nodes.index_of(a), shape_.nodes.index_of(b), kNoRoute, kNoRoute);
  return GraphError::None;
}

GraphError GraphBuilder::set_terrain(int32_t node, std::optional<float> factor) {
  if (!has_node(node)) return GraphError::UnknownNode;
  merge_additions();
  const int32_t index = shape_.nodes.index_of(node);
  const std::optional<RouteCost> fixed = factor ? cost_from_float(*factor) : shape_.factor(index);
  if (!fixed) return GraphError::BadCost;
  shape_.set_terrain(index, {*fixed, !factor});
  return GraphError::None;
}

Graph GraphBuilder::finish() {
  GraphBuilder taken = std::exchange(*this, GraphBuilder(memory_, limits_));
  taken.merge_additions();
  return {std::move(taken.shape_), memory_};
}

bool GraphBuilder::has_node(int32_t node) const {
  return shape_.nodes.index_of(node) != kNoNode || added_nodes_.contains(node);
}

std::optional<Position> GraphBuilder::position_of(int32_t node) const {
  const int32_t index = shape_.nodes.index_of(node);
  return index != kNoNode ? shape_.nodes.position(index) : added_nodes_.find(node)->second;
}

GraphError GraphBuilder::check_size(int32_t width, int32_t height) const {
  // Floats tell whole coordinates apart only up to here.
  constexpr int32_t kLongestSide = 1 << 24;
  if (width < 1 || height < 1) return GraphError::BadSize;
  if (int64_t{width} * height > limits_.nodes || std::max(width, height) > kLongestSide)
    return GraphError::TooLarge;
  return GraphError::None;
}

GraphError GraphBuilder::join(int32_t from, int32_t to, std::optional<float> cost, bool both_ways) {
  if (shape_.complement) return GraphError::Inverted;
  if (!has_node(from) || !has_node(to)) return GraphError::UnknownNode;
  const auto fixed = cost ? cost_from_float(*cost) : default_cost(position_of(from), position_of(to));
  if (!fixed) return GraphError::BadCost;
  reserve_growing(added_arcs_, added_arcs_.size() + 2);
  added_arcs_.push_back({from, to, *fixed});
  if (both_ways) added_arcs_.push_back({to, from, *fixed});
  return GraphError::None;
}

void GraphBuilder::replace(GraphShape shape) {
  shape_ = std::move(shape);
  made_ += shape_.nodes.size() + static_cast<int64_t>(shape_.rows.pool_size());
  added_nodes_.clear();
  added_arcs_.clear();
}

NodeSet GraphBuilder::merged_nodes() const {
  const auto old = shape_.nodes.numbers();
  std::pmr::vector<int32_t> numbers(old.begin(), old.end(), memory_);
  for (const auto& [node, position] : added_nodes_) numbers.push_back(node);
  std::ranges::sort(numbers);
  NodeSet nodes(memory_);
  nodes.reserve(numbers.size());
  for (const int32_t node : numbers) nodes.append(node, position_of(node));
  nodes.seal();
  return nodes;
}

void GraphBuilder::merge_additions() {
  if (added_nodes_.empty() && added_arcs_.empty()) return;
  GraphShape merged(memory_);
  merged.nodes = merged_nodes();
  if (added_nodes_.empty()) merged.lattice = shape_.lattice;
  merged.rows.reserve(merged.nodes.size(), shape_.rows.pool_size() + added_arcs_.size());

  std::ranges::sort(added_arcs_);
  auto added = added_arcs_.begin();
  std::pmr::vector<Arc> row(memory_);
  TileSteps room{};
  for (const int32_t from : merged.nodes.numbers()) {
    row.clear();
    if (const int32_t old = shape_.nodes.index_of(from); old != kNoNode) {
      auto [targets, cost] = shape_.bare_arcs(old, room);
      for (const int32_t to : targets) row.push_back({from, shape_.nodes.number(to), *cost++});
      merged.set_terrain(merged.nodes.index_of(from), shape_.terrain(old));
    }
    for (; added != added_arcs_.end() && added->from == from; ++added) row.push_back(*added);
    std::ranges::sort(row);
    row.erase(std::ranges::unique(row, {}, &Arc::to).begin(), row.end());
    merged.rows.start_row();
    for (const Arc& arc : row) merged.rows.append(merged.nodes.index_of(arc.to), arc.cost);
  }
  replace(std::move(merged));
}

}  // namespace gai::runtime
