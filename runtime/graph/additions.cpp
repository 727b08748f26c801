#include "runtime/graph/additions.h"

#include <algorithm>

#include "runtime/values/hash.h"

namespace gai::runtime {
namespace {

// Calls `visit(target, cost)` for each arc from a node, if the shape has that node. All go by node numbers.
template <typename Visit>
void for_each_arc(const GraphShape& shape, int32_t node, Visit visit) {
  const int32_t index = shape.nodes.index_of(node);
  if (index == kNoNode) return;
  const RouteCost* cost = shape.rows.costs(index);
  for (const int32_t target : shape.rows.targets(index)) visit(shape.nodes.number(target), *cost++);
}

}  // namespace

RouteCost cost_between(const GraphShape& shape, int32_t from, int32_t to) {
  const int32_t row = shape.nodes.index_of(from);
  const int32_t target = shape.nodes.index_of(to);
  return row != kNoNode && target != kNoNode ? shape.bare_cost(row, target) : kNoRoute;
}

bool AdditionsView::operator==(const AdditionsView& other) const {
  return std::ranges::equal(nodes, other.nodes) && std::ranges::equal(arcs, other.arcs);
}

void Additions::assign(AdditionsView other) {
  reserve_growing(nodes_, other.nodes.size());
  reserve_growing(arcs_, other.arcs.size());
  nodes_.assign(other.nodes.begin(), other.nodes.end());
  arcs_.assign(other.arcs.begin(), other.arcs.end());
}

void Additions::assign_difference(const GraphShape& base, const GraphShape& shape) {
  nodes_.clear();
  arcs_.clear();
  for (int32_t index = 0; index < shape.nodes.size(); ++index) {
    const int32_t from = shape.nodes.number(index);
    if (base.nodes.index_of(from) == kNoNode) nodes_.push_back({from, shape.nodes.position(index)});
    const auto first = std::ssize(arcs_);
    for_each_arc(shape, from, [&](int32_t to, RouteCost cost) {
      if (cost != cost_between(base, from, to)) arcs_.push_back({from, to, cost});
    });
    for_each_arc(base, from, [&](int32_t to, RouteCost /*cost*/) {
      if (cost_between(shape, from, to) == kNoRoute) arcs_.push_back({from, to, kNoRoute});
    });
    std::ranges::sort(arcs_.begin() + first, arcs_.end(), {}, &ChangedArc::to);
  }
}

void Additions::set_arc(ChangedArc arc, RouteCost in_base) {
  const auto ends = [](const ChangedArc& one) { return std::pair(one.from, one.to); };
  auto place = std::ranges::lower_bound(arcs_, ends(arc), {}, ends);
  if (place != arcs_.end() && ends(*place) == ends(arc)) place = arcs_.erase(place);
  if (arc.cost != in_base) arcs_.insert(place, arc);
}

uint64_t digest_of(const ChangedArc& arc) {
  if (arc.cost == kNoRoute) return 0;
  Hasher hasher;
  for (const int64_t word : {int64_t{arc.from}, int64_t{arc.to}, arc.cost}) hasher.add(word);
  return hasher.digest();
}

uint64_t digest_of(int32_t node, Terrain terrain) {
  return digest_of(ChangedArc{node, terrain.is_blocked ? -2 : -1, terrain.factor});
}

uint64_t digest_of(const GraphShape& shape) {
  uint64_t sum = 0;
  for (int32_t index = 0; index < shape.nodes.size(); ++index) {
    const int32_t node = shape.nodes.number(index);
    Hasher place;
    place.add(node);
    for (const float coordinate : shape.nodes.positions()[index]) place.add_float(coordinate);
    sum += place.digest() + digest_of(node, shape.terrain(index));
    for_each_arc(shape, node,
                 [&](int32_t to, RouteCost cost) { sum += digest_of(ChangedArc{node, to, cost}); });
  }
  return sum;
}

}  // namespace gai::runtime
