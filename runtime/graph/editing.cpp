// The edits of a Graph. The shape always holds the present state, and `originals_` how it differs from the
// graph as built.
#include <algorithm>

#include "runtime/graph/derive.h"
#include "runtime/graph/graph.h"

namespace gai::runtime {
namespace {

constexpr PairCosts kNoArcs = {kNoRoute, kNoRoute};

PairCosts reversed(PairCosts costs) { return {costs.back, costs.forward}; }

bool is_among(std::span<const EdgeEdit> edits, int32_t a, int32_t b) {
  return std::ranges::binary_search(edits, std::pair(a, b), {},
                                    [](const EdgeEdit& edit) { return std::pair(edit.a, edit.b); });
}

// Keeps the original under `key` for as long as the value differs from it.
template <typename Map, typename Value>
void note_original(Map& originals, typename Map::key_type key, const Value& built, const Value& value) {
  if (value == built) {
    originals.erase(key);
  } else {
    originals.try_emplace(key, built);
  }
}

}  // namespace

GraphError Graph::add_edge(int32_t a, int32_t b, std::optional<float> cost, std::optional<bool> one_way) {
  const auto pair = indices_of(a, b);
  if (!pair) return GraphError::UnknownNode;
  const std::optional<RouteCost> fixed = cost ? cost_from_float(*cost) : std::nullopt;
  if (cost && !fixed) return GraphError::BadCost;
  const PairCosts built = built_costs(*pair);
  PairCosts costs = built;
  if (cost || one_way || !is_removed(a, b)) {
    const auto joined = [&](RouteCost now, RouteCost as_built) {
      return fixed.value_or(now != kNoRoute ? now : built_or_default(*pair, as_built));
    };
    costs = costs_of(*pair);
    costs.forward = joined(costs.forward, built.forward);
    if (one_way != true) costs.back = joined(costs.back, built.back);
  }
  set_costs(*pair, costs);
  return GraphError::None;
}

GraphError Graph::set_blocked(int32_t node, bool is_blocked) {
  const int32_t index = shape_.nodes.index_of(node);
  if (index == kNoNode) return GraphError::UnknownNode;
  set_terrain(index, {shape_.factor(index), is_blocked});
  return GraphError::None;
}

GraphError Graph::set_factor(int32_t node, float factor) {
  const int32_t index = shape_.nodes.index_of(node);
  if (index == kNoNode) return GraphError::UnknownNode;
  const std::optional<RouteCost> fixed = cost_from_float(factor);
  if (!fixed) return GraphError::BadCost;
  set_terrain(index, {*fixed, shape_.is_blocked(index)});
  return GraphError::None;
}

GraphError Graph::apply(EdgeEdit edit) {
  const auto pair = indices_of(edit.a, edit.b);
  if (!pair) return GraphError::UnknownNode;
  set_costs(*pair, costs_after(*pair, edit));
  return GraphError::None;
}

GraphError Graph::apply(NodeEdit edit) {
  const int32_t index = shape_.nodes.index_of(edit.node);
  if (index == kNoNode) return GraphError::UnknownNode;
  Terrain terrain = built_terrain(index);
  if (edit.factor != kAsBuilt) terrain.factor = edit.factor;
  if (edit.passage != NodeEdit::Passage::AsBuilt)
    terrain.is_blocked = edit.passage == NodeEdit::Passage::Blocked;
  set_terrain(index, terrain);
  return GraphError::None;
}

// A row keeps all the room that it has ever had. Rows are shortened before any is lengthened, so that going
// back to earlier edits needs no more.
size_t Graph::set_edits(EditsView edits) {
  size_t unknown = 0;
  for (const bool shortens : {true, false}) {
    const auto is_due = [&](PairCosts costs) {
      return ((costs == kNoArcs) != shape_.complement) == shortens;
    };
    for (auto next = originals_->pairs.begin(); next != originals_->pairs.end();) {
      const auto [pair, built] = *next++;
      if (is_due(built) &&
          !is_among(edits.edges, shape_.nodes.number(pair.first), shape_.nodes.number(pair.second)))
        set_costs(pair, built);
    }
    for (const EdgeEdit& edit : edits.edges) {
      if (is_due({edit.forward, edit.back}) && apply(edit) != GraphError::None) ++unknown;
    }
  }
  for (auto next = originals_->nodes.begin(); next != originals_->nodes.end();) {
    const auto [index, built] = *next++;
    if (!std::ranges::binary_search(edits.nodes, shape_.nodes.number(index), {}, &NodeEdit::node))
      set_terrain(index, built);
  }
  for (const NodeEdit& edit : edits.nodes) unknown += apply(edit) != GraphError::None ? 1 : 0;
  return unknown;
}

void Graph::inherit_edits(const Graph& source) {
  const NodeSet& nodes = source.shape_.nodes;
  for (const auto& [index, built] : source.originals_->nodes)
    originals_->nodes.emplace(shape_.nodes.index_of(nodes.number(index)), built);
  for (const auto& [old_pair, built] : source.originals_->pairs) {
    if (const auto pair = indices_of(nodes.number(old_pair.first), nodes.number(old_pair.second)))
      originals_->pairs.emplace(*pair, built);
  }
  // Undoing the edits once reserves the room that doing so needs, which a row gets one arc at a time.
  std::pmr::vector<EdgeEdit> edges(memory_);
  std::pmr::vector<NodeEdit> terrain(memory_);
  for_each_edge_edit([&](const EdgeEdit& edit) { edges.push_back(edit); });
  for_each_node_edit([&](const NodeEdit& edit) { terrain.push_back(edit); });
  set_edits({{}, terrain});
  set_edits({edges, terrain});
}

void Graph::forget_edit(int32_t a, int32_t b) {
  if (const auto pair = indices_of(std::min(a, b), std::max(a, b))) originals_->pairs.erase(*pair);
}

PairCosts Graph::built_costs(int32_t a, int32_t b) const {
  return built_costs(IndexPair{shape_.nodes.index_of(a), shape_.nodes.index_of(b)});
}

bool Graph::is_removed(int32_t a, int32_t b) const {
  const auto pair = indices_of(a, b);
  return pair && costs_of(*pair) == kNoArcs && built_costs(*pair) != kNoArcs;
}

GraphShape Graph::unedited_shape(std::pmr::memory_resource* memory) const {
  GraphShape shape = copied_shape(shape_, memory);
  for (const auto& [pair, built] : originals_->pairs)
    shape.set_pair(pair.first, pair.second, built.forward, built.back);
  for (const auto& [index, built] : originals_->nodes) shape.set_terrain(index, built);
  return shape;
}

PairCosts Graph::costs_of(IndexPair pair) const {
  return {shape_.bare_cost(pair.first, pair.second), shape_.bare_cost(pair.second, pair.first)};
}

PairCosts Graph::built_costs(IndexPair pair) const {
  if (pair.first > pair.second) return reversed(built_costs(IndexPair{pair.second, pair.first}));
  const auto original = originals_->pairs.find(pair);
  return original != originals_->pairs.end() ? original->second : costs_of(pair);
}

Terrain Graph::built_terrain(int32_t index) const {
  const auto original = originals_->nodes.find(index);
  return original != originals_->nodes.end() ? original->second : shape_.terrain(index);
}

RouteCost Graph::built_or_default(IndexPair pair, RouteCost built) const {
  return built != kNoRoute ? built : shape_.nodes.default_cost(pair.first, pair.second);
}

PairCosts Graph::costs_after(IndexPair pair, const EdgeEdit& edit) const {
  const PairCosts built = built_costs(pair);
  return {edit.forward == kAsBuilt ? built_or_default(pair, built.forward) : edit.forward,
          edit.back == kAsBuilt ? built_or_default(pair, built.back) : edit.back};
}

EdgeEdit Graph::describe_edit(IndexPair pair, PairCosts built) const {
  const auto describe = [&](RouteCost cost, RouteCost as_built) {
    return cost != kNoRoute && cost == built_or_default(pair, as_built) ? kAsBuilt : cost;
  };
  const PairCosts costs = costs_of(pair);
  return {shape_.nodes.number(pair.first), shape_.nodes.number(pair.second),
          describe(costs.forward, built.forward), describe(costs.back, built.back)};
}

NodeEdit Graph::describe_edit(int32_t index, Terrain built) const {
  using enum NodeEdit::Passage;
  const auto [factor, is_blocked] = shape_.terrain(index);
  const NodeEdit::Passage passage = is_blocked ? Blocked : Open;
  return {shape_.nodes.number(index), is_blocked == built.is_blocked ? AsBuilt : passage,
          factor == built.factor ? kAsBuilt : factor};
}

void Graph::set_costs(IndexPair pair, PairCosts costs) {
  const auto [a, b] = pair;
  if (a > b) return set_costs({b, a}, reversed(costs));
  if (a == b) costs.back = costs.forward;
  if (costs == costs_of(pair)) return;
  shape_.make_room(a, b, costs.forward, costs.back);
  note_original(originals_->pairs, pair, built_costs(pair), costs);
  shape_.set_pair(a, b, costs.forward, costs.back);
  heuristic_.add_arc(shape_, a, b, std::min(costs.forward, costs.back));
  // A row may have millions of arcs to shift.
  constexpr int64_t kArcsPerStep = 8;
  effort_ += (std::ssize(shape_.rows.targets(a)) + std::ssize(shape_.rows.targets(b))) / kArcsPerStep;
  mend_routes(a, b);
}

void Graph::set_terrain(int32_t index, Terrain terrain) {
  const Terrain old = shape_.terrain(index);
  if (terrain == old) return;
  shape_.make_room(terrain);
  note_original(originals_->nodes, index, built_terrain(index), terrain);
  shape_.set_terrain(index, terrain);
  heuristic_.add_factor(terrain.factor);
  if (terrain.is_blocked != old.is_blocked) {
    open_count_ += terrain.is_blocked ? -1 : 1;
    if (unlisted_.size() <= kMostUnlisted) unlisted_.push_back(index);
  }
  mend_routes(index, kNoNode);
}

}  // namespace gai::runtime
