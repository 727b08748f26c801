#include "runtime/graph/landmarks.h"

#include <cmath>
#include <utility>

namespace gai::runtime {
namespace {

// A large network gets fewer landmarks, so that they take at most 64 MiB.
constexpr int64_t kMostDistances = 1 << 23;

// A place on the rim of the unit square. Each index halves one of the widest gaps that the earlier ones
// leave.
std::array<float, 2> place_on_rim(size_t index) {
  float along = 0;
  for (float gap = 2; index != 0; index /= 2, gap /= 2) along += index % 2 != 0 ? gap : 0;
  const auto side = [](float from) { return std::clamp(from, 0.0F, 1.0F); };
  return {side(along) - side(along - 2), side(along - 1) - side(along - 3)};
}

// Landmarks serve best beyond the ends of routes, so they are spread round the rim of the largest component.
int32_t choose_landmark(const RouteNetwork& network, const Components& components, size_t index) {
  const int32_t largest = components.largest();
  Position low{INFINITY, INFINITY, INFINITY};
  Position high{-INFINITY, -INFINITY, -INFINITY};
  int32_t chosen = kNoWaypoint;  // without positions, landmarks are spread over the ids
  for (int32_t id = 0; id < network.id_limit(); ++id) {
    if (components.label(id) != largest) continue;
    if (chosen == kNoWaypoint || id * Landmarks::kCount <= index * network.id_limit()) chosen = id;
    for (size_t axis = 0; axis < low.size(); ++axis) {
      low[axis] = std::min(low[axis], network.waypoint(id).position[axis]);
      high[axis] = std::max(high[axis], network.waypoint(id).position[axis]);
    }
  }
  // The ground is taken to be the two longer axes.
  const Position size{high[0] - low[0], high[1] - low[1], high[2] - low[2]};
  const auto up = static_cast<size_t>(std::ranges::min_element(size) - size.begin());
  const std::array<float, 2> share = place_on_rim(index);
  float least = INFINITY;
  for (int32_t id = 0; id < network.id_limit(); ++id) {
    float off = components.label(id) == largest ? 0 : INFINITY;
    for (size_t i = 0; i < 2; ++i) {
      const size_t axis = (up + 1 + i) % 3;
      off += std::abs(network.waypoint(id).position[axis] - low[axis] - (size[axis] * share[i]));
    }
    if (!(off < least)) continue;
    least = off;
    chosen = id;
  }
  return chosen;
}

}  // namespace

Landmarks::Bounds::Bounds(const Landmarks& landmarks, const RouteNetwork& network,
                          std::span<const Link> access, std::span<const Link> exits)
    : is_even_(!network.has_uneven_links()) {
  const int32_t first = std::ranges::min(access, {}, &Link::cost).id;
  const int32_t last = std::ranges::min(exits, {}, &Link::cost).id;
  std::array<std::pair<RouteCost, const RouteCost*>, kCount> ranked{};
  size_t count = 0;
  for (const Landmark& landmark : landmarks.landmarks_) {
    if (landmark.is_usable())
      ranked[count++] = {landmark.distances[first] - landmark.distances[last], landmark.distances.data()};
  }
  std::sort(ranked.begin(), ranked.begin() + count);
  active_ = std::span(room_).first(std::min(count, room_.size()));
  for (size_t i = 0; i < active_.size(); ++i) {
    // Landmarks behind the start keep the search narrow. One beyond the target helps at the other end.
    const RouteCost* distances = ranked[is_even_ && i + 1 == active_.size() ? count - 1 : i].second;
    const auto distance_by = [&](std::span<const Link> links) {
      RouteCost least = kFarthest;
      for (const Link& link : links) least = std::min(least, distances[link.id] + link.cost);
      return least;
    };
    active_[i] = {distances, distance_by(access), distance_by(exits)};
  }
}

Landmarks::Landmarks(std::pmr::memory_resource* memory) : landmarks_(memory) {
  landmarks_.reserve(kCount);
  for (size_t index = 0; index < kCount; ++index)
    landmarks_.push_back({std::pmr::vector<RouteCost>(memory), OpenList(memory)});
}

int64_t Landmarks::mend(const GraphShape& shape, const RouteNetwork& network,
                        const RouteNetwork::Changes& changes) {
  constexpr int64_t kVisitsPerLandmark = 64;
  int64_t visits = 0;
  for (size_t index = 0; index < kCount; ++index) {
    Landmark& landmark = landmarks_[index];
    // Starting afresh is cheaper than so much mending.
    if (std::cmp_greater(landmark.open.size(), network.id_limit())) landmark.exists = false;
    if (!landmark.exists) continue;
    const bool was_usable = landmark.is_usable();
    ++landmark.edits;
    auto& distances = landmark.distances;
    distances.resize(network.id_limit(), kFarthest);
    for (const int32_t id : changes.removed) distances[id] = kFarthest;
    for (const int32_t id : changes.relinked) {
      if (distances[id] != kFarthest) landmark.open.push({distances[id], 0, id});
    }
    if (was_usable)
      visits += spread(shape, network, index, kVisitsPerLandmark + (2 * std::ssize(changes.relinked)));
  }
  return visits;
}

void Landmarks::improve(const GraphShape& shape, const RouteNetwork& network, const Components& components,
                        int64_t allowance) {
  const int64_t waypoints = network.id_limit();
  if (network.link_count() == 0) return;
  const size_t count = std::min<size_t>(kCount, kMostDistances / waypoints);
  // Starting a landmark goes over all waypoints, so it waits until that has been saved up for. Renewing waits
  // for much longer, and so takes a small share of the time.
  constexpr int64_t kSavingsPerRenewal = 4;
  savings_ = std::min(savings_ + allowance, int64_t{kCount} * waypoints);
  for (size_t index = 0; index < count && allowance > 0; ++index) {
    if (!landmarks_[index].exists) {
      if (savings_ < waypoints / 4) return;
      savings_ -= waypoints / 4;
      start(network, components, index);
    }
    allowance -= spread(shape, network, index, allowance);
  }
  const auto loosest = std::ranges::max_element(landmarks_, {}, &Landmark::edits);
  if (allowance <= 0 || loosest->edits == 0 || savings_ < kSavingsPerRenewal * waypoints) return;
  savings_ -= kSavingsPerRenewal * waypoints;
  const auto index = static_cast<size_t>(loosest - landmarks_.begin());
  start(network, components, index);
  spread(shape, network, index, allowance);
}

void Landmarks::drop() noexcept {
  for (Landmark& landmark : landmarks_) landmark.exists = false;
}

void Landmarks::start(const RouteNetwork& network, const Components& components, size_t index) {
  Landmark& landmark = landmarks_[index];
  const int32_t id = choose_landmark(network, components, index);
  landmark.distances.assign(network.id_limit(), kFarthest);
  landmark.distances[id] = 0;
  landmark.open.clear();
  landmark.open.push({0, 0, id});
  landmark.exists = true;
  landmark.edits = 0;
}

// Dijkstra's search. Returns how many waypoints it visited.
int64_t Landmarks::spread(const GraphShape& shape, const RouteNetwork& network, size_t index,
                          int64_t allowance) {
  OpenList& open = landmarks_[index].open;
  RouteCost* distances = landmarks_[index].distances.data();
  int64_t visits = 0;
  while (!open.empty() && visits < allowance) {
    const auto [distance, tie, id] = open.pop();
    if (distance != distances[id]) continue;
    ++visits;
    auto [others, cost] = network.links_into(id);
    for (const int32_t other : others) {
      const RouteCost cost_in = *cost++;
      if (distances[other] <= distance) continue;
      const RouteCost link = network.cost_out(shape, id, other, cost_in);
      if (link == kNoRoute || distance + link >= distances[other]) continue;
      const RouteCost through = distance + link;
      distances[other] = through;
      network.prefetch_links(other);
      open.push({through, 0, other});
    }
  }
  return visits;
}

}  // namespace gai::runtime
