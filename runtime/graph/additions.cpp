#include "runtime/graph/additions.h"

#include <algorithm>

#include "runtime/graph/growth.h"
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

RouteCost cost_between(const GraphShape& shape, int32_t from, int32_t to) {
  const int32_t row = shape.nodes.index_of(from);
  const int32_t target = shape.nodes.index_of(to);
  return row != kNoNode && target != kNoNode ? shape.rows.find(row, target) : kNoRoute;
}

}  // namespace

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

uint64_t digest_of(const GraphShape& shape) {
  Hasher hasher;
  for (int32_t index = 0; index < shape.nodes.size(); ++index) {
    hasher.add(shape.nodes.number(index));
    for (const float coordinate : shape.nodes.positions()[index]) hasher.add_float(coordinate);
    hasher.add(shape.rows.targets(index).size());
    for_each_arc(shape, shape.nodes.number(index), [&](int32_t to, RouteCost cost) {
      hasher.add(to);
      hasher.add(cost);
    });
  }
  return hasher.digest();
}

}  // namespace gai::runtime
