// The functions have the names of those in stdlib/steering.gai, which gives the reason for each rule.
#include "bench/workloads/games/steering.h"

#include <algorithm>
#include <bit>
#include <span>
#include <stdexcept>

#include "bench/workloads/lanes.h"

namespace gai::bench::games {
namespace {

constexpr float kSqueeze = 0.8F;
constexpr float kWallSqueeze = 0.6F;
constexpr float kMinClearance = 0.002F;
constexpr float kLookahead = 1.2F;
constexpr float kTurnShare = kDt / 0.35F;
constexpr float kHandover = 0.001F;
constexpr int kOncomingDelay = 2;
constexpr int kCrowdDelay = 3;
constexpr int kWedgedDelay = 2 * kSecond;

template <typename T, int Capacity>
class SmallList {
 public:
  void push_back(const T& item) { items_[size_++] = item; }
  std::span<const T> items() const { return {items_, size_}; }

 private:
  T items_[Capacity];
  size_t size_ = 0;
};

struct Neighbour {
  Vec towards;
  float gap;
  float speed;
  int held_up;
  const Motion* motion;
};

using Neighbours = std::span<const Neighbour>;

// A half-plane: a step may go at most `room` along `normal`.
struct Limit {
  Vec normal;
  float room;
};

using Limits = SmallList<Limit, kMostBodies + 8>;

Vec at_most(Vec velocity, float speed) {
  return dot(velocity, velocity) > speed * speed ? normalized(velocity) * speed : velocity;
}

Vec turned(Vec from, Vec to) { return from + (to - from) * kTurnShare; }

SmallList<Neighbour, kMostBodies> neighbours_of(const Steering& steering, int who, float margin) {
  const Body& body = steering.body(who);
  const float range = kContact + std::max(margin, 2 * body.speed * kDt + kRadius);
  SmallList<Neighbour, kMostBodies> others;
  for (BodySet rest = steering.neighbours(who); rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    const Body& other = steering.body(index);
    const float span = distance(body.pos, other.pos);
    if (span > range) continue;
    const Vec towards = span > 0 ? (other.pos - body.pos) / span : Vec{who < index ? 1.0F : -1.0F, 0};
    others.push_back({towards, span - kContact, other.speed, steering.held_up(index), &other.motion});
  }
  return others;
}

// Choosing a course

bool goes_along(const Neighbour& other, Vec heading) { return dot(other.motion->heading, heading) > 0; }

bool is_ahead_in_crowd(const Neighbour& other, Vec heading) {
  return goes_along(other, heading) && dot(other.towards, heading + other.motion->heading) > 0;
}

bool is_in_the_way(const Neighbour& other, Vec heading) {
  return other.gap < kContact && dot(other.towards, heading) > 0 && dot(other.motion->intent, heading) <= 0;
}

Vec veer(Vec wanted, Vec heading, float way_left, Neighbours others) {
  const float pace = length(wanted);
  float turn = 0;
  for (const Neighbour& other : others) {
    if (goes_along(other, heading) && other.speed >= 0.9F * pace) continue;
    const Vec offset = other.towards * (other.gap + kContact);
    const float ahead = dot(offset, heading);
    const float closing = dot(wanted - other.motion->intent, heading) / std::max(pace, 0.001F);
    const float off_line = dot(offset, beside(heading)) / kContact;
    if (ahead <= 0 || ahead > way_left || closing <= 0.2F || std::abs(off_line) >= 1.2F) continue;
    const float bias = closing > 1.2F ? 0.7F : 0.05F;
    const float needed = off_line < bias ? 1.2F + std::min(off_line, 0.0F) : off_line - 1.2F;
    turn += needed * std::min(closing, 1.0F) * clamped(1 - other.gap / kLookahead, 0, 1);
  }
  return normalized(heading + beside(heading) * clamped(turn, -1.5F, 1.5F)) * pace;
}

Vec queue_up(Vec course, Vec heading, Neighbours others) {
  for (const Neighbour& other : others) {
    if (other.gap >= kContact || !is_ahead_in_crowd(other, heading)) continue;
    const float safe_speed = std::max(0.0F, other.gap - 0.1F * kContact) / 0.2F;
    course = course - other.towards * std::max(0.0F, dot(course, other.towards) - safe_speed);
  }
  return dot(course, heading) < 0 ? Vec{} : course;
}

Vec separation(Neighbours others, float share) {
  Vec sum{};
  for (const Neighbour& other : others) {
    if (other.gap < -share * kContact) sum = sum + other.towards * (other.gap / kContact - 0.05F);
  }
  return at_most(sum, 1);
}

// Right of way

float priority_of_crowd(Neighbours others, Vec heading, float priority) {
  for (const Neighbour& other : others) {
    if (other.gap < kContact && dot(other.motion->heading, heading) > 0.5F)
      priority = std::max(priority, other.motion->priority - kHandover);
  }
  return priority;
}

bool has_right_of_way(const Neighbour& other, Vec heading, float priority) {
  return other.gap < kContact && other.motion->force > priority && dot(other.towards, heading) > 0.3F &&
         dot(other.motion->intent, heading) < 0;
}

bool presses(const Neighbour& other) {
  if (other.gap >= 0.25F * kContact || dot(other.motion->pushed_from, other.towards) <= -0.9F) return false;
  const float directness = -dot(normalized(other.motion->intent), other.towards);
  return directness > 0 && other.gap < directness * other.motion->reach;
}

bool outranks(const Neighbour& other, Vec heading, float priority) {
  return (is_ahead_in_crowd(other, heading) && other.held_up >= kCrowdDelay) ||
         (other.motion->yields && other.held_up >= kWedgedDelay) ||
         (other.motion->force > priority && (other.motion->yields || !goes_along(other, heading)));
}

const Neighbour* strongest_pusher(Neighbours others, Vec heading, float priority) {
  const Neighbour* strongest = nullptr;
  for (const Neighbour& other : others) {
    if (!presses(other) || !outranks(other, heading, priority)) continue;
    if (strongest == nullptr || other.motion->force > strongest->motion->force) strongest = &other;
  }
  return strongest;
}

Vec give_way(Vec course, const Neighbour& pusher) {
  return course - pusher.towards * std::max(0.0F, dot(course - pusher.motion->intent, pusher.towards));
}

Vec retreat(const Neighbour& pusher, float speed) {
  const Vec away = pusher.towards * -1;
  const Vec side = beside(normalized(pusher.motion->intent));
  const Vec aside = side * (dot(away, side) > 0.1F ? 0.5F : -0.5F);
  return at_most((away + aside) * std::max(dot(pusher.motion->intent, away), speed / 4), speed);
}

void yield_to(const Neighbour& pusher, Motion& motion) {
  motion.yields = true;
  motion.force = pusher.motion->force - kHandover;
  motion.pushed_from = pusher.towards;
}

// Clipping

Vec clip(Vec wanted, std::span<const Limit> limits) {
  Vec step = wanted;
  for (size_t i = 0; i < limits.size(); ++i) {
    if (dot(step, limits[i].normal) <= limits[i].room) continue;
    const Vec foot = limits[i].normal * limits[i].room;
    const Vec edge = beside(limits[i].normal);
    float along = dot(wanted, edge);
    for (const Limit& earlier : limits.first(i)) {
      const float slope = dot(edge, earlier.normal);
      const float room = earlier.room - dot(foot, earlier.normal);
      if (std::abs(slope) > 0.001F && along * slope > room) along = room / slope;
    }
    step = foot + edge * along;
  }
  const auto keeps = [&](const Limit& limit) { return dot(step, limit.normal) <= limit.room + 0.001F; };
  return std::ranges::all_of(limits, keeps) ? step : Vec{};
}

void add_walls_near(const TileMap& map, Vec place, float clearance, float stride, Limits& walls) {
  const int tile = map.tile_at(place);
  if (!map.has_wall_beside(tile) || !map.is_open(tile)) return;
  constexpr Vec kSides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  const int offsets[] = {1, -1, map.stride(), -map.stride()};
  const Vec centre = map.position(tile);
  bool is_near_and_open[4] = {};
  for (int side = 0; side < 4; ++side) {
    const float room = 0.5F - dot(place - centre, kSides[side]) - clearance;
    if (room >= stride) continue;
    is_near_and_open[side] = map.is_open(tile + offsets[side]);
    if (!is_near_and_open[side]) walls.push_back({kSides[side], std::max(0.0F, room)});
  }
  for (const int across : {0, 1}) {
    for (const int down : {2, 3}) {
      if (map.is_open(tile + offsets[across] + offsets[down])) continue;
      if (!is_near_and_open[across] || !is_near_and_open[down]) continue;
      const Vec to_corner = centre + (kSides[across] + kSides[down]) / 2 - place;
      walls.push_back({normalized(to_corner), std::max(0.0F, length(to_corner) - clearance)});
    }
  }
}

// Nobody here goes more than half a tile in a step, so none has to be split.
Vec clipped_step(const TileMap& map, Vec pos, Vec wanted, Neighbours others, bool squeezes,
                 float most_clearance) {
  const float give = squeezes ? (1 - kSqueeze) * kContact : 0;
  const float stride = length(wanted);
  Limits limits;
  add_walls_near(map, pos, std::min(most_clearance, squeezes ? kRadius * kWallSqueeze : kRadius), stride,
                 limits);
  for (const Neighbour& other : others) {
    if (other.gap < 2 * stride && other.gap > (kSqueeze - 1.1F) * kContact)
      limits.push_back({other.towards, std::max(0.0F, other.gap + give) / 2});
  }
  return clip(wanted, limits.items());
}

Vec along_walls(const TileMap& map, Vec pos, Vec wanted) {
  Limits walls;
  add_walls_near(map, pos, kRadius * kWallSqueeze, kRadius / 2, walls);
  if (walls.items().empty()) return wanted;
  return normalized(clip(normalized(wanted) * (kRadius / 2), walls.items())) * length(wanted);
}

float clearance_towards(const TileMap& map, Vec pos, Vec place) {
  if (map.tile_at(place) != map.tile_at(pos)) return kRadius;
  const Vec offset = place - map.position(map.tile_at(place));
  return std::max(kMinClearance, 0.5F - std::max(std::abs(offset.x), std::abs(offset.y)));
}

Vec course_among(const Body& body, Vec wanted, float way_left, Neighbours others, const Motion& motion) {
  const Vec heading = motion.heading;
  const Vec course = queue_up(veer(wanted, heading, way_left, others), heading, others);
  const auto goes_first = [&](const Neighbour& other) {
    return has_right_of_way(other, heading, motion.priority);
  };
  const bool waits = dot(body.velocity, heading) < body.speed / 4 && std::ranges::any_of(others, goes_first);
  return waits ? course - heading * std::max(0.0F, dot(course, heading)) : course;
}

}  // namespace

int Steering::add(Vec pos, float speed) {
  if (size() == kMostBodies) throw std::length_error("the peer has no room for more walkers");
  // The golden ratio spreads the lots evenly.
  bodies_.push_back({pos, speed, std::fmod(static_cast<float>(size()) * 0.618F, 1.0F)});
  next_ = bodies_;
  return size() - 1;
}

// With so few bodies, testing all pairs in vectors beats an index.
void Steering::begin_step() {
  constexpr float kRange = kContact + kLookahead;
  const int count = size();
  float x[kMostBodies] = {};
  float y[kMostBodies] = {};
  for (int who = 0; who < count; ++who) {
    x[who] = bodies_[who].pos.x;
    y[who] = bodies_[who].pos.y;
  }
  for (int who = 0; who < count; ++who) {
    BodySet near = 0;
    for (int first = 0; first < count; first += kLanes) {
      const Floats across = load_lanes(&x[first]) - x[who];
      const Floats down = load_lanes(&y[first]) - y[who];
      near |= BodySet{lanes_at_most(across * across + down * down, kRange * kRange)} << first;
    }
    neighbours_[who] = near & ~BodySet{0} >> (kMostBodies - count) & ~(BodySet{1} << who);
  }
}

void Steering::steer(int who, Vec corner, float way_left, float own_priority) {
  const Body& body = bodies_[who];
  const Vec wanted = (move_towards(body.pos, corner, body.speed * kDt) - body.pos) / kDt;
  const auto list = neighbours_of(*this, who, kLookahead);
  const Neighbours others = list.items();
  Motion motion{.heading = normalized(wanted), .reach = way_left};
  motion.force = motion.priority = priority_of_crowd(others, motion.heading, own_priority);
  const Neighbour* pusher = strongest_pusher(others, motion.heading, motion.priority);
  const bool retreats = pusher != nullptr && (body.retreats || pusher->held_up >= kOncomingDelay);
  Vec course = wanted;
  if (!others.empty()) {
    course = course_among(body, wanted, way_left, others, motion);
    if (pusher != nullptr) course = retreats ? retreat(*pusher, body.speed) : give_way(course, *pusher);
    course = at_most(course + separation(others, 1 - kSqueeze + 0.01F) * body.speed, body.speed);
    if (way_left > kRadius || pusher != nullptr) course = turned(body.course, course);
  }
  const auto blocks = [&](const Neighbour& other) { return is_in_the_way(other, motion.heading); };
  const bool squeezes = pusher != nullptr || held_up(who) > 0 || std::ranges::any_of(others, blocks);
  const Vec step =
      clipped_step(map_, body.pos, course * kDt, others, squeezes, clearance_towards(map_, body.pos, corner));
  next_[who].pos = is_within(body.pos + step, corner, 2 * kMinClearance) ? corner : body.pos + step;
  next_[who].retreats = retreats;
  motion.intent = others.empty() ? course : along_walls(map_, body.pos, course);
  if (pusher != nullptr) {
    yield_to(*pusher, motion);
    motion.reach = std::min(way_left, kRadius / 2);
  }
  record_step(who, course, step, motion);
}

bool Steering::make_room(int who) {
  const Body& body = bodies_[who];
  const auto list = neighbours_of(*this, who, 0);
  const Neighbours others = list.items();
  const Neighbour* pusher = strongest_pusher(others, {}, Motion::kIdlePriority);
  Vec course = pusher != nullptr ? retreat(*pusher, body.speed) : separation(others, 0.02F) * body.speed;
  if (course != Vec{} && body.motion.heading == Vec{}) course = turned(body.velocity, course);
  if (!map_.is_open(body.pos))
    course = normalized(map_.position(map_.tile_near(body.pos)) - body.pos) * body.speed;
  Motion motion;
  Vec step{};
  if (course != Vec{}) {
    step = clipped_step(map_, body.pos, course * kDt, others, pusher != nullptr, kRadius);
    next_[who].pos = body.pos + step;
    if (pusher != nullptr) {
      motion.intent = along_walls(map_, body.pos, course);
      yield_to(*pusher, motion);
    }
  }
  record_step(who, motion.intent, step, motion);
  return step != Vec{};
}

void Steering::record_step(int who, Vec course, Vec step, const Motion& motion) {
  Body& body = next_[who];
  body.velocity = step * (1 / kDt);
  body.course = course;
  body.motion = motion;
  if (16 * dot(body.velocity, body.velocity) >= dot(course, course)) body.free_at = now_ + 1;
}

void Steering::end_step() {
  bodies_ = next_;
  ++now_;
}

}  // namespace gai::bench::games
