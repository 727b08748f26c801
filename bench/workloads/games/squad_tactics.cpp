// The options of examples/stealth/guard.gai and combat.gai as state machines. A stage begins one iteration
// after an action has ended, and in the same one as a wait.
#include <numbers>
#include <numeric>
#include <utility>

#include "bench/workloads/games/squad.h"

namespace gai::bench::games {
namespace {

constexpr float kFiringRange = 6;
constexpr int kFiringSpots = 16;
constexpr float kCoverRange = 5;
constexpr float kCoverDepth = 1.5F;
constexpr float kCosineOfADegree = 0.9998477F;
constexpr float kRightAngle = std::numbers::pi_v<float> / 2;

}  // namespace

Tactics::Tactics(TileMap& map, Walkers& walkers, const std::vector<Guard>& guards)
    : map_(map), walkers_(walkers), guards_(guards), near_tiles_(map.tile_count()) {
  for (int i = 0; i < kFiringSpots; ++i) {
    const float angle = 4 * kRightAngle * static_cast<float>(i) / kFiringSpots;
    ring_.push_back(Vec{std::cos(angle), std::sin(angle)} * kFiringRange);
  }
  for (int tile = 0; tile < map.tile_count(); ++tile) {
    if (map.is_open(tile)) near_tiles_[tile] = map.in_reach(tile, kCoverRange);
  }
}

// Deciding

const Guard* Tactics::other_at(const Guard& guard, Tactic tactic) const {
  for (const Guard& other : guards_) {
    if (other.tactic == tactic && &other != &guard) return &other;
  }
  return nullptr;
}

bool Tactics::has_shot(const Guard& guard) const {
  const Vec pos = walkers_.pos(guard.body);
  return is_within(pos, guard.aim(), guard.unit.view_range) && map_.sees(pos, guard.aim());
}

Tactic Tactics::best_tactic(const Guard& guard) const {
  const int now = walkers_.now();
  if (guard.unit.is_heavy && guard.rounds == 0) return Tactic::Reload;
  if (!guard.known.has_foe) return guard.known.clue ? Tactic::Investigate : Tactic::Patrol;
  if (!guard.has_opponent(now)) return Tactic::Search;
  if (guard.tactic == Tactic::Flank || guard.tactic == Tactic::Suppress) return guard.tactic;
  if (other_at(guard, Tactic::Suppress) == nullptr)
    return !guard.unit.is_scout && has_shot(guard) ? Tactic::Suppress : Tactic::Cover;
  const bool flanks =
      !guard.unit.is_heavy && now >= guard.flanks_from && other_at(guard, Tactic::Flank) == nullptr;
  return flanks ? Tactic::Flank : Tactic::Cover;
}

void Tactics::decide(Guard& guard) {
  const Tactic best = best_tactic(guard);
  if (best == guard.tactic) return;
  guard.tactic = best;
  // A claim takes an iteration.
  go_to(guard, Stage::Start, best == Tactic::Suppress || best == Tactic::Flank ? 1 : 0);
  if (best == Tactic::Reload) go_to(guard, Stage::Done, guard.unit.reload_time);
}

// Steps

void Tactics::go_to(Guard& guard, Stage stage, int delay) const {
  guard.stage = stage;
  guard.resumes = walkers_.now() + delay;
}

// A walk that fails is over too.
bool Tactics::has_walked(Guard& guard, float gap) {
  return walkers_.walk(guard.body, guard.target, gap) != Walk::GoesOn;
}

bool Tactics::has_faced(Guard& guard) const {
  if (is_within_angle(guard.known.facing, guard.target - walkers_.pos(guard.body), kCosineOfADegree))
    return true;
  guard.gaze = guard.target;
  return false;
}

bool Tactics::has_lost_aim(Guard& guard) const {
  if (!has_shot(guard)) return true;
  guard.gaze = guard.aim();
  return false;
}

// Four quarter turns with a pause after each.
bool Tactics::has_looked_around(Guard& guard) const {
  if (guard.quarters == 8) return true;
  if (guard.quarters % 2 == 0) {
    guard.target = walkers_.pos(guard.body) + beside(guard.known.facing);
    ++guard.quarters;
  }
  if (has_faced(guard)) {
    ++guard.quarters;
    go_to(guard, Stage::Look, 4);
  }
  return false;
}

void Tactics::advance(Guard& guard) {
  const bool is_search_over =
      guard.tactic == Tactic::Search && guard.stage != Stage::Start && walkers_.now() >= guard.deadline;
  if (is_search_over) {
    guard.next.has_foe = false;
    guard.next.clue.reset();
    go_to(guard, Stage::Done, 0);
  }
  if (walkers_.now() < guard.resumes) return;
  if (guard.stage != Stage::Done) run_stage(guard);
  if (guard.stage != Stage::Done || walkers_.now() < guard.resumes) return;
  if (guard.tactic == Tactic::Reload) guard.rounds = guard.unit.magazine;
  guard.tactic = Tactic::Idle;
  guard.decides_now = true;
}

void Tactics::run_stage(Guard& guard) {
  switch (guard.tactic) {
    case Tactic::Suppress:
      if (has_lost_aim(guard)) go_to(guard, Stage::Done, 0);
      break;
    case Tactic::Flank: flank(guard); break;
    case Tactic::Cover: fight_from_cover(guard); break;
    case Tactic::Search: search(guard); break;
    case Tactic::Investigate: investigate(guard); break;
    case Tactic::Patrol: patrol(guard); break;
    default: break;
  }
}

// Tactics

void Tactics::flank(Guard& guard) {
  if (guard.stage == Stage::Start) {
    const std::optional<Vec> spot = flanking_spot(guard);
    if (!spot) {
      guard.flanks_from = walkers_.now() + kSecond;
      return go_to(guard, Stage::Done, 0);
    }
    guard.target = *spot;
    guard.stage = Stage::Walk;
  }
  if (guard.stage == Stage::Walk) {
    if (has_walked(guard)) go_to(guard, Stage::Aim, 1);
  } else if (has_lost_aim(guard)) {
    go_to(guard, Stage::Done, 0);
  }
}

void Tactics::fight_from_cover(Guard& guard) {
  const int now = walkers_.now();
  if (guard.stage == Stage::Start) {
    guard.target = guard.aim();
    guard.stage = has_shot(guard) ? Stage::Aim : Stage::Walk;
    guard.deadline = now + 2 * kSecond;
  }
  if (guard.stage == Stage::Choose) {
    const std::optional<Vec> spot = nearest_cover(guard);
    if (!spot) return go_to(guard, Stage::Done, 0);
    guard.target = *spot;
    guard.stage = Stage::Hide;
  }
  if (guard.stage == Stage::Walk) {
    if (!has_walked(guard, 1.5F) && !has_shot(guard)) return;
    go_to(guard, Stage::Aim, 1);
    guard.deadline = now + 1 + 2 * kSecond;
  } else if (guard.stage == Stage::Aim) {
    if (has_lost_aim(guard) || now >= guard.deadline) go_to(guard, Stage::Choose, 1);
  } else if (has_walked(guard)) {
    go_to(guard, Stage::Done, 1 + kSecond);
  }
}

void Tactics::search(Guard& guard) {
  if (guard.stage == Stage::Start) {
    guard.place = guard.target = guard.known.contact.exists ? guard.aim() : walkers_.pos(guard.body);
    guard.deadline = walkers_.now() + 20 * kSecond;
    guard.stage = Stage::Walk;
  }
  if (guard.stage == Stage::Choose) {
    const std::optional<Vec> spot = hiding_place(guard);
    guard.target = spot.value_or(Vec{});
    guard.stage = spot ? Stage::Hide : Stage::Look;
    guard.quarters = 0;
  }
  if (guard.stage == Stage::Look) {
    if (has_looked_around(guard)) go_to(guard, Stage::Choose, 1);
  } else if (has_walked(guard, guard.stage == Stage::Walk ? 2 : 0)) {
    guard.quarters = 0;
    go_to(guard, Stage::Look, 1);
  }
}

void Tactics::investigate(Guard& guard) {
  if (!guard.known.clue) return go_to(guard, Stage::Done, 0);
  if (guard.stage == Stage::Start) {
    guard.place = guard.target = *guard.known.clue;
    guard.stage = Stage::Face;
  }
  if (guard.stage == Stage::Face) {
    if (has_faced(guard)) go_to(guard, Stage::Walk, 1 + kSecond / 2);
  } else if (!is_within(*guard.known.clue, guard.place, 2)) {
    go_to(guard, Stage::Done, 0);
  } else if (guard.stage == Stage::Walk) {
    guard.quarters = 0;
    if (has_walked(guard, 1.5F)) go_to(guard, Stage::Look, 1);
  } else if (guard.stage == Stage::Look) {
    if (has_looked_around(guard)) go_to(guard, Stage::Choose, 1);
  } else {
    guard.next.clue.reset();
    go_to(guard, Stage::Done, 0);
  }
}

void Tactics::patrol(Guard& guard) {
  guard.target = guard.beat[guard.next_stop];
  if (!has_walked(guard)) return;
  guard.next_stop = (guard.next_stop + 1) % guard.beat.size();
  go_to(guard, Stage::Done, 1 + kSecond);
}

// Places

std::optional<Vec> Tactics::flanking_spot(const Guard& guard) const {
  const Guard* suppressor = other_at(guard, Tactic::Suppress);
  const Vec to_ally = walkers_.pos((suppressor != nullptr ? *suppressor : guard).body) - guard.aim();
  const int here = map_.tile_near(walkers_.pos(guard.body));
  std::optional<Vec> best;
  float best_score = -INFINITY;
  for (const Vec offset : ring_) {
    const Vec spot = guard.aim() + offset;
    if (!map_.connected(here, map_.tile_at(spot))) continue;
    const float ahead = dot(offset, to_ally);
    const float angle = ahead <= 0 ? kRightAngle : std::atan2(std::abs(cross(offset, to_ally)), ahead);
    const float score = angle - map_.route_cost(here, map_.tile_at(spot)) / 100;
    if (score <= best_score || !map_.sees(spot, guard.aim())) continue;
    best = spot;
    best_score = score;
  }
  return best;
}

std::optional<Vec> Tactics::nearest_cover(const Guard& guard) const {
  for (const int tile : near_tiles_[map_.tile_near(walkers_.pos(guard.body))]) {
    const Vec place = map_.position(tile);
    if (map_.has_wall_beside(tile) && !map_.sees(place, move_towards(place, guard.aim(), kCoverDepth)))
      return place;
  }
  return std::nullopt;
}

// Draws spots of a square of 7 by 7 until one suits, which is as fair as a draw among all that do.
std::optional<Vec> Tactics::hiding_place(const Guard& guard) {
  constexpr int kSide = 7;
  int spots[kSide * kSide];
  std::iota(std::begin(spots), std::end(spots), 0);
  for (size_t left = std::size(spots); left > 0; --left) {
    const int n = std::exchange(spots[random_() % left], spots[left - 1]);
    const int column = n % kSide - 3;
    const int row = n / kSide - 3;
    const Vec spot = guard.place + Vec{static_cast<float>(column), static_cast<float>(row)} * 2;
    if (!walkers_.can_reach(guard.body, spot) || map_.sees(walkers_.pos(guard.body), spot)) continue;
    bool is_taken = false;
    for (int other = 0; other <= std::ssize(guards_); ++other)
      is_taken |= other != guard.body && is_within(walkers_.pos(other), spot, 3);
    if (!is_taken) return spot;
  }
  return std::nullopt;
}

}  // namespace gai::bench::games
