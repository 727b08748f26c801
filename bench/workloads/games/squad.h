// The state of the stealth example's peer. squad.cpp has the player, the senses, the gun and the voice, and
// squad_tactics.cpp what a guard does with his legs.
#pragma once

#include <optional>
#include <random>

#include "bench/workloads/games/senses.h"
#include "bench/workloads/games/walking.h"

namespace gai::bench::games {

// A row of units.csv, and how its type differs in squad.gai. Times are in iterations.
struct Unit {
  float walk_speed;
  float run_speed;
  float view_range;
  float view_cosine;  // of half the cone
  float hearing;
  float notice_time;
  int magazine;
  int shot_time;
  int reload_time;
  float damage;
  float accuracy;
  bool is_heavy;
  bool is_scout;
};

// The options of the main channel, the best first
enum class Tactic : uint8_t { Reload, Suppress, Flank, Cover, Search, Investigate, Patrol, Idle };

// The steps of their `do` blocks
enum class Stage : uint8_t { Start, Walk, Aim, Hide, Face, Look, Choose, Done };

enum class Arms : uint8_t { Idle, Shoot, Load };

// What a guard knows. His brain reads it as it was when the iteration began.
struct Knowledge {
  Contact contact;
  Vec facing{1, 0};
  std::optional<Vec> clue;
  bool has_foe = false;
};

struct Guard {
  int body;
  Unit unit;
  std::vector<Vec> beat;
  size_t next_stop = 0;
  Knowledge known;
  Knowledge next;
  std::optional<Vec> gaze;
  std::optional<Vec> heard;  // it becomes his clue an iteration later
  bool decides_now = true;

  Tactic tactic = Tactic::Idle;
  Stage stage = Stage::Start;
  int resumes = 0;   // the iteration in which the stage begins
  int deadline = 0;  // of the race that it is in
  Vec place{};       // that the tactic is about
  Vec target{};      // that the stage walks to or faces
  int quarters = 0;  // of a look round, counted as they begin and as they end
  int flanks_from = 0;

  Arms arms = Arms::Idle;
  int arms_ends = 0;
  int rounds = unit.magazine;

  Tactic announced = Tactic::Patrol;
  int calls_reload_from = 0;

  Vec aim() const { return known.contact.place; }
  bool has_opponent(int now) const {
    return known.has_foe && known.contact.exists && now - known.contact.at < 6 * kSecond;
  }
};

// Decides and runs the guards' main channel.
class Tactics {
 public:
  Tactics(TileMap& map, Walkers& walkers, const std::vector<Guard>& guards);

  void decide(Guard& guard);
  void advance(Guard& guard);

 private:
  Tactic best_tactic(const Guard& guard) const;
  const Guard* other_at(const Guard& guard, Tactic tactic) const;
  bool has_shot(const Guard& guard) const;

  void go_to(Guard& guard, Stage stage, int delay) const;
  bool has_walked(Guard& guard, float gap = 0);
  bool has_faced(Guard& guard) const;
  bool has_lost_aim(Guard& guard) const;
  bool has_looked_around(Guard& guard) const;

  void run_stage(Guard& guard);
  void flank(Guard& guard);
  void fight_from_cover(Guard& guard);
  void search(Guard& guard);
  void investigate(Guard& guard);
  void patrol(Guard& guard);

  std::optional<Vec> flanking_spot(const Guard& guard) const;
  std::optional<Vec> nearest_cover(const Guard& guard) const;
  std::optional<Vec> hiding_place(const Guard& guard);

  TileMap& map_;
  Walkers& walkers_;
  const std::vector<Guard>& guards_;
  std::vector<Vec> ring_;                     // the offsets of the firing spots
  std::vector<std::vector<int>> near_tiles_;  // for each tile, those where cover is sought, the nearest first
  std::minstd_rand random_;
};

}  // namespace gai::bench::games
