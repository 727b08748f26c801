// stdlib/walking.gai gives the reason for each rule.
#include "bench/workloads/games/walking.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace gai::bench::games {
namespace {

constexpr float kShortWay = 16;
constexpr int kSurveyInterval = kSecond / 2;
constexpr size_t kSurveyLegs = 8;
constexpr int kRouteLife = 2 * kSecond;
constexpr int kPatience = 3 * kSecond;
constexpr int kGiveUpTime = 15 * kSecond;
constexpr int kJostleTime = 3 * kSecond / 2;
constexpr float kPacking = 0.6F;
constexpr float kSamePlace = 0.001F;

float disc_area(float radius) { return std::numbers::pi_v<float> * radius * radius; }

float length_of(Vec from, std::span<const Vec> way) {
  float total = 0;
  for (const Vec corner : way) {
    total += distance(from, corner);
    from = corner;
  }
  return total;
}

bool is_on_leg(Vec place, Vec from, Vec to) {
  if (dot(place - from, to - from) <= 0) return false;
  const Vec along = normalized(to - from);
  return dot(place - to, along) < 0.5F && std::abs(cross(along, place - from)) < 0.5F;
}

}  // namespace

int Walkers::add(Vec pos, float speed) {
  trips_.push_back({.place = pos});
  return steering_.add(pos, speed);
}

void Walkers::begin_step() {
  steering_.begin_step();
  walking_ = nudged_ = 0;
  for (int who = 0; who < steering_.size(); ++who) {
    if (trips_[who].walked_in == now() - 1) {
      walking_ |= BodySet{1} << who;
    } else if (steering_.make_room(who)) {
      nudged_ |= BodySet{1} << who;
    }
  }
}

Walk Walkers::walk(int who, Vec place, float gap) {
  if (has_come_near(who, place, gap) || is_crowded_out_of(who, place)) return Walk::Arrived;
  return travel(who, place, gap) ? Walk::GoesOn : Walk::Failed;
}

// Arriving

bool Walkers::has_come_near(int who, Vec place, float gap) const {
  return is_within(pos(who), place, std::max(gap, kSamePlace)) &&
         (map_.sees(pos(who), place) || !can_reach(who, place));
}

bool Walkers::is_crowded_out_of(int who, Vec place) {
  const Trip& trip = trips_[who];
  const bool was_bound_here = trip.place == place;
  if (was_bound_here && !is_walking(who) && is_within(pos(who), place, kShortWay) &&
      crowd_fills(who, place, 0.75F * distance(pos(who), place), 0))
    return true;
  if (!is_against_crowd_on(who, place)) return false;
  return (was_bound_here && trip.jostled >= kJostleTime) ||
         crowd_fills(who, place, distance(pos(who), place), walking_);
}

bool Walkers::belongs_at(int who, Vec place) const { return is_within(trips_[who].place, place, kContact); }

bool Walkers::is_against_crowd_on(int who, Vec place) const {
  bool touches = false;
  for (BodySet rest = steering_.neighbours(who) & ~walking_; rest != 0; rest &= rest - 1) {
    const int other = std::countr_zero(rest);
    touches |= is_within(pos(who), pos(other), 1.15F * kContact) && belongs_at(other, place);
  }
  for (int other = 0; touches && other < steering_.size(); ++other) {
    const bool has_settled = !is_walking(other) && belongs_at(other, place);
    if ((other == who || has_settled) && is_within(pos(other), place, kContact)) return true;
  }
  return false;
}

// Whether those who are nearer to a place leave no room to stand a radius nearer than `span`
bool Walkers::crowd_fills(int who, Vec place, float span, BodySet left_out) {
  const float own_span = distance(pos(who), place);
  float covered = 0;
  for (int other = 0; other < steering_.size(); ++other) {
    if (other == who || (left_out >> other & 1) != 0) continue;
    if (belongs_at(other, place) && is_within(pos(other), place, own_span)) covered += disc_area(kRadius);
  }
  if (covered == 0) return false;
  const float radius = std::max(0.0F, span - kRadius);
  if (covered >= kPacking * disc_area(radius)) return true;
  const int centre = map_.tile_near(place);
  float open_area = 0;
  for (const int tile : map_.in_reach(centre, 1.5F * (radius + 1) * static_cast<float>(map_.cost(centre))))
    open_area += clamped(radius + 0.5F - distance(map_.position(tile), place), 0, 1);
  return covered >= kPacking * open_area;
}

// Of the tiles within `gap` of a place to which it has a route, the nearest to the walker, or -1
int Walkers::tile_near(int who, Vec place, float gap) const {
  const int here = map_.tile_near(pos(who));
  const auto span = static_cast<int>(std::lround(gap));
  int nearest = -1;
  float least = INFINITY;
  for (int y = -span; y <= span; ++y) {
    for (int x = -span; x <= span; ++x) {
      const int tile = map_.tile_at(place + Vec{static_cast<float>(x), static_cast<float>(y)});
      const Vec centre = map_.position(tile);
      if (!map_.connected(here, tile) || !is_within(centre, place, gap) ||
          !is_within(centre, pos(who), least))
        continue;
      nearest = tile;
      least = distance(centre, pos(who));
    }
  }
  return nearest;
}

// Following a route

bool Walkers::travel(int who, Vec place, float gap) {
  Trip& trip = trips_[who];
  const bool is_same_trip =
      trip.place == place || is_within(trip.place, place, std::max(1.0F, distance(pos(who), place) / 4));
  if (!is_walking(who) || !is_same_trip) begin_trip(who, place);
  // An old route is searched again only if the map may have a shorter one by now.
  const bool searches =
      trip.needs_route || (now() - trip.searched >= kRouteLife && trip.openings != map_.openings());
  const bool surveys =
      searches || trip.surveyed_tile != map_.tile_at(pos(who)) || now() - trip.surveyed >= kSurveyInterval;
  const bool is_lost = trip.way.empty() && !trip.needs_route;
  if ((is_lost || place != trip.place || (surveys && !can_reach(who, trip.end))) && !aim(who, place, gap))
    return false;
  if (searches && !find_route(who)) return false;
  if (is_walking(who) && steering_.held_up(who) >= kGiveUpTime && !steering_.body(who).motion.yields)
    return false;
  if (surveys) survey(who);
  if ((nudged_ >> who & 1) == 0) step_along(who, gap);
  trip.walked_in = now();
  return true;
}

void Walkers::begin_trip(int who, Vec place) {
  Trip& trip = trips_[who];
  std::vector<Vec> way = std::move(trip.way);  // for its memory
  way.clear();
  trip = {.place = place,
          .end = place,
          .way = std::move(way),
          .began = now(),
          .searched = now(),
          .surveyed = now(),
          .openings = map_.openings()};
}

bool Walkers::aim(int who, Vec place, float gap) {
  Trip& trip = trips_[who];
  const Vec from = pos(who);
  Vec end = place;
  if (!can_reach(who, place)) {
    const int tile = tile_near(who, place, gap);
    if (tile < 0) return false;
    end = map_.position(tile);
  }
  const int cost = std::min(map_.cost(map_.tile_near(from)), map_.cost(map_.tile_at(end)));
  if (!trip.way.empty() && trip.way.back() == trip.end && map_.tile_at(trip.end) == map_.tile_at(end)) {
    trip.way.back() = end;
  } else if (is_within(from, end, kShortWay) && has_room(from, end) && map_.is_no_dearer(from, end, cost)) {
    trip.way.assign(1, end);
    trip.needs_route = false;
  } else if (trip.way.empty() || distance(trip.way.back(), end) > distance(from, end) / 4) {
    trip.needs_route = true;
  }
  trip.place = place;
  trip.end = end;
  return true;
}

bool Walkers::find_route(int who) {
  Trip& trip = trips_[who];
  const std::vector<int>& tiles = map_.route(map_.tile_near(pos(who)), map_.tile_near(trip.end));
  if (tiles.empty()) return false;
  trip.way.clear();
  for (size_t i = 1; i + 1 < tiles.size(); ++i) {
    if (tiles[i] - tiles[i - 1] != tiles[i + 1] - tiles[i]) trip.way.push_back(map_.position(tiles[i]));
  }
  if (map_.position(tiles.back()) != trip.end) trip.way.push_back(map_.position(tiles.back()));
  trip.way.push_back(trip.end);
  trip.searched = now();
  trip.openings = map_.openings();
  trip.needs_route = false;
  return true;
}

void Walkers::survey(int who) {
  Trip& trip = trips_[who];
  const float left = length_of(pos(who), trip.way);
  if (left > trip.least_left - kRadius / 2 && left < trip.least_left + 8 * kRadius) {
    if (is_against_crowd_on(who, trip.place)) trip.jostled += now() - trip.surveyed;
  } else if (!trip.way.empty()) {
    trip.least_left = left;
    trip.jostled = 0;
  }
  if (is_barred(pos(who), trip.way)) {
    trip.needs_route = true;
  } else {
    trip.way.erase(trip.way.begin(), trip.way.begin() + corners_to_cut(pos(who), trip.way));
  }
  trip.surveyed = now();
  trip.surveyed_tile = map_.tile_at(pos(who));
}

void Walkers::step_along(int who, float gap) {
  Trip& trip = trips_[who];
  const Body& body = steering_.body(who);
  std::vector<Vec>& way = trip.way;
  if (way.size() > 1 &&
      (map_.tile_at(body.pos) == map_.tile_at(way[0]) || is_on_leg(body.pos, way[0], way[1])))
    way.erase(way.begin());
  const Vec ahead = way.empty() ? body.pos : way[0];
  const Vec corner = map_.is_open(body.pos) ? ahead : map_.position(map_.tile_near(body.pos));
  const float way_left =
      way.size() > 1 ? kShortWay : distance(body.pos, corner) - (trip.end == trip.place ? gap : 0);
  const float priority = static_cast<float>(now() - trip.began) * kDt +
                         dot(normalized(trip.end - body.pos), {0.8F, 0.6F}) + body.lot / 10;
  steering_.steer(who, corner, way_left, priority);
  if (steering_.held_up(who) < kPatience || now() - trip.began < kPatience || body.motion.yields) return;
  trip.began = now();
  trip.needs_route = true;
}

// Smoothing

// A map whose routes are tabulated never changes, so only the first leg can have a wall on it.
bool Walkers::is_barred(Vec from, std::span<const Vec> way) const {
  for (const Vec corner : way.first(std::min(way.size(), map_.is_fixed() ? 1 : kSurveyLegs))) {
    if (!map_.sees(from, corner)) return true;
    from = corner;
  }
  return false;
}

int Walkers::corners_to_cut(Vec from, std::span<const Vec> way) const {
  size_t count = 0;
  while (count + 1 < way.size() && count < 4 * kSurveyLegs && has_room(from, way[count + 1])) ++count;
  for (; count > 0; count /= 2) {
    int cheapest = INT32_MAX;
    for (const Vec corner : way.first(count + 1))
      cheapest = std::min(cheapest, map_.cost(map_.tile_near(corner)));
    if (map_.is_no_dearer(from, way[count], cheapest)) break;
  }
  return static_cast<int>(count);
}

// Whether its whole width clears the walls on the straight way
bool Walkers::has_room(Vec from, Vec to) const {
  const Vec side = beside(normalized(to - from)) * (0.9F * kRadius);
  const auto shifted = [&](Vec place, Vec offset) {
    return map_.is_open(place + offset) ? place + offset : place;
  };
  const auto is_clear = [&](Vec offset) { return map_.sees(shifted(from, offset), shifted(to, offset)); };
  return is_clear(side) && is_clear(side * -1);
}

}  // namespace gai::bench::games
