#include "runtime/graph/shape.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/graph/growth.h"

namespace gai::runtime {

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

RouteCost ArcRows::find(int32_t row, int32_t target) const {
  const auto sorted = targets(row);
  const auto found = std::ranges::lower_bound(sorted, target);
  return found != sorted.end() && *found == target ? costs(row)[found - sorted.begin()] : kNoRoute;
}

void ArcRows::make_room(int32_t row, int32_t target) {
  Row& place = rows_[row];
  if (place.size < place.capacity || find(row, target) != kNoRoute) return;
  const size_t start = targets_.size();
  const uint32_t capacity = place.size + place.size / 2 + 2;
  if (start + capacity > UINT32_MAX) throw std::bad_alloc();
  reserve_growing(targets_, start + capacity);
  reserve_growing(costs_, start + capacity);
  targets_.resize(start + capacity);
  costs_.resize(start + capacity);
  std::copy_n(targets_.data() + place.start, place.size, targets_.data() + start);
  std::copy_n(costs_.data() + place.start, place.size, costs_.data() + start);
  place.start = static_cast<uint32_t>(start);
  place.capacity = capacity;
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

RouteCost GraphShape::arc_cost(int32_t from, int32_t to) const {
  const RouteCost listed = rows.find(from, to);
  if (!complement) return listed;
  return listed == kNoRoute ? nodes.default_cost(from, to) : kNoRoute;
}

void GraphShape::set_pair(int32_t a, int32_t b, RouteCost forward, RouteCost back) {
  const auto entry = [&](RouteCost cost) {
    if (!complement) return cost;
    return cost == kNoRoute ? 0 : kNoRoute;
  };
  if (entry(forward) != kNoRoute) rows.make_room(a, b);
  if (entry(back) != kNoRoute) rows.make_room(b, a);
  rows.set(a, b, entry(forward));
  if (a != b) rows.set(b, a, entry(back));
}

}  // namespace gai::runtime
