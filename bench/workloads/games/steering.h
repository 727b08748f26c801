// The rules of std.steering, for up to 64 bodies of the default size on a map without thin walls.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/workloads/games/tile_map.h"

namespace gai::bench::games {

inline constexpr int kSecond = 10;  // Times are in iterations.
inline constexpr float kRadius = 0.3F;
inline constexpr float kContact = 2 * kRadius;
inline constexpr int kMostBodies = 64;

using BodySet = uint64_t;

// What a body shows its neighbours
struct Motion {
  static constexpr float kIdlePriority = -1000;

  Vec heading{};
  float priority = kIdlePriority;
  Vec intent{};
  float reach = 0.08F;
  bool yields = false;
  float force = kIdlePriority;  // the priority of whoever it yields to, or else its own
  Vec pushed_from{};
};

struct Body {
  Vec pos;
  float speed;
  float lot;  // breaks ties
  Vec velocity{};
  Vec course{};
  Motion motion{};
  int free_at = 0;
  bool retreats = false;
};

// All bodies move at once: what they do in an iteration shows from `end_step` on.
class Steering {
 public:
  explicit Steering(const TileMap& map) : map_(map) {}

  int add(Vec pos, float speed);
  int size() const { return static_cast<int>(bodies_.size()); }
  const Body& body(int who) const { return bodies_[who]; }
  Body& next(int who) { return next_[who]; }
  int held_up(int who) const { return now_ - bodies_[who].free_at; }
  // The others that are near enough to mind
  BodySet neighbours(int who) const { return neighbours_[who]; }
  int now() const { return now_; }

  void begin_step();
  // Takes one step towards `corner`, and minds nobody beyond `way_left`.
  void steer(int who, Vec corner, float way_left, float own_priority);
  // For one that is going nowhere. Gives whether it was nudged.
  bool make_room(int who);
  void end_step();

 private:
  void record_step(int who, Vec course, Vec step, const Motion& motion);

  const TileMap& map_;
  std::vector<Body> bodies_;
  std::vector<Body> next_;
  BodySet neighbours_[kMostBodies] = {};
  int now_ = 0;
};

}  // namespace gai::bench::games
