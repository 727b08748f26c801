// The rules of std.walking, over `Steering`. A search waits one iteration, as it does there while the budget
// lasts.
#pragma once

#include <span>
#include <vector>

#include "bench/workloads/games/steering.h"

namespace gai::bench::games {

enum class Walk { GoesOn, Arrived, Failed };

class Walkers {
 public:
  explicit Walkers(TileMap& map) : map_(map), steering_(map) {}

  int add(Vec pos, float speed);
  Vec pos(int who) const { return steering_.body(who).pos; }
  Vec velocity(int who) const { return steering_.body(who).velocity; }
  float speed(int who) const { return steering_.body(who).speed; }
  Body& next(int who) { return steering_.next(who); }
  int now() const { return steering_.now(); }

  bool can_reach(int who, Vec place) const {
    return map_.connected(map_.tile_near(pos(who)), map_.tile_at(place));
  }
  bool can_get_near(int who, Vec place, float gap) const {
    return can_reach(who, place) || tile_near(who, place, gap) >= 0;
  }

  void begin_step();
  // One iteration of `walk_near`, or with no gap of `walk_to`
  Walk walk(int who, Vec place, float gap = 0);
  void end_step() { steering_.end_step(); }

 private:
  struct Trip {
    Vec place{};
    Vec end{};  // the place, or a tile near it if that cannot be reached
    std::vector<Vec> way;
    int began = 0;
    int searched = 0;
    int surveyed = 0;
    int surveyed_tile = -1;
    int openings = 0;  // the map's, at the last search
    bool needs_route = false;
    float least_left = INFINITY;
    int jostled = 0;
    int walked_in = -2;
  };

  bool is_walking(int who) const { return (walking_ >> who & 1) != 0; }

  bool has_come_near(int who, Vec place, float gap) const;
  bool is_crowded_out_of(int who, Vec place);
  bool is_against_crowd_on(int who, Vec place) const;
  bool belongs_at(int who, Vec place) const;
  bool crowd_fills(int who, Vec place, float span, BodySet left_out);
  int tile_near(int who, Vec place, float gap) const;

  bool travel(int who, Vec place, float gap);
  void begin_trip(int who, Vec place);
  bool aim(int who, Vec place, float gap);
  bool find_route(int who);
  void survey(int who);
  void step_along(int who, float gap);

  bool is_barred(Vec from, std::span<const Vec> way) const;
  int corners_to_cut(Vec from, std::span<const Vec> way) const;
  bool has_room(Vec from, Vec to) const;

  TileMap& map_;
  Steering steering_;
  std::vector<Trip> trips_;
  BodySet walking_ = 0;
  BodySet nudged_ = 0;
};

}  // namespace gai::bench::games
