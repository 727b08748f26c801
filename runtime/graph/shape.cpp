#include "runtime/graph/shape.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/graph/growth.h"

namespace gai::runtime {
namespace {

RouteCost cost_among(Arcs arcs, int32_t target) {
  const auto found = std::ranges::lower_bound(arcs.targets, target);
  return found != arcs.targets.end() && *found == target ? arcs.costs[found - arcs.targets.begin()]
                                                         : kNoRoute;
}

}  // namespace

void NodeSet::reserve(size_t count) {
  numbers_.reserve(count);
  positions_.reserve(count);
}

void NodeSet::append(int32_t number, const std::optional<Position>& position) {
  numbers_.push_back(number);
  positions_.push_back(position.value_or(Position{NAN, NAN, NAN}));
}

void NodeSet::seal() {
  constexpr int32_t kMostNumbersPerNode = 64;
  if (numbers_are_indices() || numbers_.back() / kMostNumbersPerNode > size()) return;
  index_by_number_.assign(static_cast<size_t>(numbers_.back()) + 1, kNoNode);
  for (int32_t index = 0; index < size(); ++index) index_by_number_[numbers_[index]] = index;
}

int32_t NodeSet::index_of(int32_t number) const {
  if (number < 0 || numbers_.empty() || number > numbers_.back()) return kNoNode;
  if (numbers_are_indices()) return number;
  if (!index_by_number_.empty()) return index_by_number_[number];
  const auto found = std::ranges::lower_bound(numbers_, number);
  return *found == number ? static_cast<int32_t>(found - numbers_.begin()) : kNoNode;
}

std::optional<Position> NodeSet::position(int32_t index) const {
  if (std::isnan(positions_[index][0])) return std::nullopt;
  return positions_[index];
}

RouteCost NodeSet::default_cost(int32_t from, int32_t to) const {
  return runtime::default_cost(position(from), position(to));
}

void ArcRows::reserve(size_t rows, size_t arcs) {
  const size_t with_room_for_edits = arcs + arcs / 16;
  if (with_room_for_edits > UINT32_MAX) throw std::bad_alloc();
  rows_.reserve(rows);
  targets_.reserve(with_room_for_edits);
  costs_.reserve(with_room_for_edits);
}

void ArcRows::start_row() { rows_.push_back({static_cast<uint32_t>(targets_.size()), 0, 0}); }

void ArcRows::append(int32_t target, RouteCost cost) {
  targets_.push_back(target);
  costs_.push_back(cost);
  rows_.back().capacity = ++rows_.back().size;
}

RouteCost ArcRows::find(int32_t row, int32_t target) const { return cost_among(arcs(row), target); }

void ArcRows::make_room(int32_t row, int32_t target) {
  const Row& place = rows_[row];
  if (place.size == place.capacity && find(row, target) == kNoRoute)
    grow(row, place.size + place.size / 2 + 2);
}

void ArcRows::assign(int32_t row, Arcs arcs) {
  Row& place = rows_[row];
  const size_t size = arcs.targets.size();
  if (size > place.capacity) grow(row, size + place.capacity / 2);
  std::ranges::copy(arcs.targets, targets_.data() + place.start);
  std::copy_n(arcs.costs, size, costs_.data() + place.start);
  place.size = static_cast<uint32_t>(size);
}

void ArcRows::grow(int32_t row, size_t capacity) {
  Row& place = rows_[row];
  const size_t start = targets_.size();
  if (start + capacity > UINT32_MAX) throw std::bad_alloc();
  reserve_growing(targets_, start + capacity);
  reserve_growing(costs_, start + capacity);
  targets_.resize(start + capacity);
  costs_.resize(start + capacity);
  std::copy_n(targets_.data() + place.start, place.size, targets_.data() + start);
  std::copy_n(costs_.data() + place.start, place.size, costs_.data() + start);
  place.start = static_cast<uint32_t>(start);
  place.capacity = static_cast<uint32_t>(capacity);
}

void ArcRows::set(int32_t row, int32_t target, RouteCost cost) {
  if (cost != kNoRoute) make_room(row, target);
  uint32_t& size = rows_[row].size;
  int32_t* targets = targets_.data() + rows_[row].start;
  RouteCost* costs = costs_.data() + rows_[row].start;
  const auto at = static_cast<uint32_t>(std::lower_bound(targets, targets + size, target) - targets);
  const bool listed = at < size && targets[at] == target;
  if (cost == kNoRoute) {
    if (!listed) return;
    std::copy(targets + at + 1, targets + size, targets + at);
    std::copy(costs + at + 1, costs + size, costs + at);
    --size;
    return;
  }
  if (!listed) {
    std::copy_backward(targets + at, targets + size, targets + size + 1);
    std::copy_backward(costs + at, costs + size, costs + size + 1);
    ++size;
  }
  targets[at] = target;
  costs[at] = cost;
}

RouteCost GraphShape::bare_cost(int32_t from, int32_t to) const {
  TileSteps room;  // NOLINT(*-member-init): filled before it is read
  const RouteCost listed = cost_among(bare_arcs(from, room), to);
  if (!complement) return listed;
  if (listed == kAbsentArc) return kNoRoute;
  return listed == kNoRoute ? nodes.default_cost(from, to) : listed;
}

bool GraphShape::has_arc(int32_t from, int32_t to) const {
  return (complement ? rows.find(from, to) != kAbsentArc : bare_cost(from, to) != kNoRoute) &&
         is_passable(from, to);
}

// What a row must hold for an arc of this cost, or kNoRoute for nothing.
RouteCost GraphShape::row_entry(int32_t from, int32_t to, RouteCost cost) const {
  if (!complement) return cost;
  if (cost == kNoRoute) return kAbsentArc;
  return cost == nodes.default_cost(from, to) ? kNoRoute : cost;
}

void GraphShape::make_room(int32_t a, int32_t b, RouteCost forward, RouteCost back) {
  const auto prepare_row = [&](int32_t from, int32_t to, RouteCost cost) {
    TileSteps room;  // NOLINT(*-member-init): filled before it is read
    if (is_regular(from)) rows.assign(from, tile_steps(from, room));
    if (row_entry(from, to, cost) != kNoRoute) rows.make_room(from, to);
  };
  prepare_row(a, b, forward);
  prepare_row(b, a, back);
}

void GraphShape::set_pair(int32_t a, int32_t b, RouteCost forward, RouteCost back) {
  make_room(a, b, forward, back);
  set_arc(a, b, forward);
  if (a != b) set_arc(b, a, back);
}

void GraphShape::set_arc(int32_t from, int32_t to, RouteCost cost) {
  rows.set(from, to, row_entry(from, to, cost));
  if (irregular.empty()) return;
  TileSteps room;  // NOLINT(*-member-init): filled before it is read
  const Arcs steps = tile_steps(from, room);
  const bool is_same = std::ranges::equal(steps.targets, rows.targets(from)) &&
                       std::equal(steps.costs, steps.costs + steps.targets.size(), rows.costs(from));
  irregular[from] = is_same ? 0 : 1;
}

void GraphShape::make_room(Terrain terrain) {
  if (terrain.is_blocked) blocked.resize(nodes.size());
  if (terrain.factor != kUnitCost) factors.resize(nodes.size(), kUnitCost);
}

void GraphShape::set_terrain(int32_t node, Terrain terrain) {
  make_room(terrain);
  if (!blocked.empty()) blocked[node] = terrain.is_blocked ? 1 : 0;
  if (!factors.empty()) factors[node] = terrain.factor;
}

bool GraphShape::cuts_corner(int32_t from, int32_t to) const {
  if (!lattice || complement || blocked.empty()) return false;
  const auto offset = [&](size_t axis) {
    return static_cast<int32_t>(nodes.positions()[to][axis] - nodes.positions()[from][axis]);
  };
  const auto is_one_step = [&](int32_t apart, int32_t size) {
    return apart == 1 || (lattice->wrap && apart > 1 && apart == size - 1);
  };
  const int32_t dx = offset(0);
  return is_one_step(std::abs(dx), lattice->width) && is_one_step(std::abs(offset(1)), lattice->height) &&
         (blocked[from + dx] != 0 || blocked[to - dx] != 0);
}

}  // namespace gai::runtime
