// squad.gai by hand. The level never changes, so all its routes are tabulated. A guard keeps one contact, as
// only the player is of interest.
#include "bench/workloads/games/squad.h"

#include <utility>

namespace gai::bench {
namespace squad {

using namespace games;

constexpr int kOrderInterval = 80;
constexpr int kOrdersForALife = 12;
constexpr int kThinkInterval = 3;
constexpr int kTallyInterval = 7;

// The columns of `kStart`. Each guard has two more, with the stops of his beat.
enum Start { kLevel, kCosts, kGravel, kGuards, kBeats };

constexpr const char* kStart = R"(
  [[1.0 * TERRAIN.width, player.pos.x, player.pos.y],
   (0..TERRAIN.ids.len()).map(node => if compound.is_open(node) { 1.0 } else { 0.0 }),
   (0..TERRAIN.ids.len()).map(node => if terrain_at(node) == Tile.gravel { 1.0 } else { 0.0 }),
   all(Guard).flat_map(guard => [
     guard.pos.x, guard.pos.y, guard.unit.walk_speed, guard.unit.run_speed, guard.view_range,
     cos(guard.view_angle / 2), guard.hearing, guard.notice_time, 1.0 * guard.unit.magazine, guard.unit.shot_time,
     guard.unit.reload_time, guard.unit.damage, guard.unit.accuracy / 100,
     if guard is Heavy { 1.0 } else { 0.0 }, if guard is Scout { 1.0 } else { 0.0 }])] +
  all(Guard).flat_map(guard => [guard.beat.map(stop => stop.x), guard.beat.map(stop => stop.y)]))";
constexpr size_t kValuesOfAGuard = 15;

Unit unit_from(const float* values) {
  const auto iterations = [](float seconds) { return static_cast<int>(std::lround(seconds * kSecond)); };
  return {values[0],
          values[1],
          values[2],
          values[3],
          values[4],
          values[5] * kSecond,
          static_cast<int>(values[6]),
          iterations(values[7]),
          iterations(values[8]),
          values[9],
          values[10],
          values[11] != 0,
          values[12] != 0};
}

struct Player {
  int body;
  Vec entry;
  float health = 100;
  float harm = 0;  // that lands in the next iteration
  bool is_crouching = false;
  std::optional<Vec> target;
};

struct Noise {
  Vec place;
  float range;
  bool is_the_players;
};

struct Report {
  int from;
  Contact contact;
};

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : width_(static_cast<int>(start[kLevel][0])),
        gravel_(converted<uint8_t>(start[kGravel])),
        map_(width_, start[kCosts]) {
    map_.tabulate_routes();
    player_.entry = {start[kLevel][1], start[kLevel][2]};
    player_.body = walkers_.add(player_.entry, 2);
    for (size_t i = 0; i < start[kGuards].size() / kValuesOfAGuard; ++i) {
      const float* values = &start[kGuards][i * kValuesOfAGuard];
      Guard guard{.body = walkers_.add({values[0], values[1]}, 2), .unit = unit_from(values + 2)};
      const Column& stops_x = start[kBeats + 2 * i];
      for (size_t stop = 0; stop < stops_x.size(); ++stop)
        guard.beat.push_back({stops_x[stop], start[kBeats + 2 * i + 1][stop]});
      guards_.push_back(std::move(guard));
    }
  }

  void step() override {
    deliver_signals();
    walkers_.begin_step();
    if (now() % kTallyInterval == 0) tally();
    for (Guard& guard : guards_) step_guard(guard);
    step_player();
    walkers_.end_step();
  }

  State state() override {
    const auto seconds = [&](Tactic tactic) { return samples_[static_cast<int>(tactic)]; };
    Column sampled{walked_,
                   seconds(Tactic::Patrol),
                   seconds(Tactic::Investigate),
                   seconds(Tactic::Search),
                   seconds(Tactic::Suppress),
                   seconds(Tactic::Flank),
                   seconds(Tactic::Cover),
                   shooting_,
                   speaking_};
    for (float& value : sampled) value *= kTallyInterval * kDt;
    sampled.push_back(deaths_);
    return {sampled};
  }

 private:
  int now() const { return walkers_.now(); }
  bool is_player_down() const { return player_.health == 0; }

  // The player

  void step_player() {
    const Vec pos = walkers_.pos(player_.body);
    if (now() % (kSecond / 2) == 0 && !player_.is_crouching && walkers_.velocity(player_.body) != Vec{}) {
      const Vec tile = map_.position(map_.tile_near(pos));
      if (gravel_[static_cast<int>(tile.y) * width_ + static_cast<int>(tile.x)] != 0)
        noises_.push_back({pos, 8, true});
    }
    if (player_.target && !is_player_down() && walkers_.walk(player_.body, *player_.target) != Walk::GoesOn)
      player_.target.reset();
    const int order = now() / kOrderInterval;
    const int node = order * 389 % static_cast<int>(gravel_.size());
    const int row = node / width_;
    const Vec place{static_cast<float>(node % width_), static_cast<float>(row)};
    if (now() % kOrderInterval == 1 && order % 3 == 0) noises_.push_back({place, 10, false});
    if (now() % kOrderInterval != 0) return;
    if (order % 3 != 0) player_.target = place;
    player_.is_crouching = order % 5 < 2;
    if (!is_player_down() || order % kOrdersForALife != 0) return;
    player_.health = 100;
    walkers_.next(player_.body).pos = player_.entry;
    ++deaths_;
  }

  // Senses

  void deliver_signals() {
    player_.health = std::max(0.0F, player_.health - std::exchange(player_.harm, 0));
    for (Guard& guard : guards_) {
      if (guard.heard) {
        guard.next.clue = std::exchange(guard.heard, std::nullopt);
        guard.decides_now = true;
      }
      for (const Noise& noise : noises_) hear(guard, noise);
      for (const auto& [from, contact] : reports_) {
        if (from == guard.body) continue;
        guard.next.contact.learn(contact.place, contact.at, contact.suspicion);
        guard.next.has_foe = guard.decides_now = true;
      }
      guard.known = guard.next;
    }
    noises_.clear();
    reports_.clear();
  }

  void hear(Guard& guard, const Noise& noise) {
    const Vec pos = walkers_.pos(guard.body);
    const float range = noise.range * guard.unit.hearing;
    float way = distance(pos, noise.place);
    if (way >= range) return;
    if (!map_.sees(noise.place, pos))
      way = std::max(way, map_.route_cost(map_.tile_near(noise.place), map_.tile_near(pos)));
    if (way >= range) return;
    guard.heard = noise.place;
    guard.decides_now = true;
    Contact& contact = guard.next.contact;
    if (noise.is_the_players && !is_player_down())
      contact.learn(noise.place, now(), std::min(contact.suspicion + 1 - way / range, 0.9F));
  }

  void look_about(Guard& guard) {
    const Vec pos = walkers_.pos(guard.body);
    const Vec player = walkers_.pos(player_.body);
    const Unit& unit = guard.unit;
    const bool sees = !is_player_down() && is_within(pos, player, unit.view_range) &&
                      (guard.known.contact.is_tracked() || is_within(pos, player, 1) ||
                       is_within_angle(guard.known.facing, player - pos, unit.view_cosine)) &&
                      map_.sees(pos, player);
    if (sees) {
      const float visibility = player_.is_crouching && !unit.is_scout ? 0.4F : 1;
      guard.next.contact.see(player, now(),
                             visibility * (2 - distance(pos, player) / unit.view_range) / unit.notice_time);
    } else if (guard.known.contact.exists) {
      guard.next.contact.fade(now());
    }
  }

  void sense(Guard& guard) {
    const Vec velocity = walkers_.velocity(guard.body);
    const Vec travel = is_within(velocity, {}, walkers_.speed(guard.body) / 4) ? Vec{} : velocity;
    guard.next.facing =
        turned_head(guard.known.facing, guard.gaze ? *guard.gaze - walkers_.pos(guard.body) : travel);
    guard.gaze.reset();
    look_about(guard);

    const Contact& contact = guard.known.contact;
    walkers_.next(guard.body).speed = guard.known.has_foe ? guard.unit.run_speed : guard.unit.walk_speed;
    if (contact.is_in_view && contact.suspicion > 0.3F) guard.next.clue = contact.place;
    guard.next.has_foe |= contact.is_tracked();
    if (guard.known.has_foe && is_player_down()) {
      guard.next.has_foe = false;
      guard.next.clue.reset();
    }
    if (contact.is_tracked() && (now() + guard.body) % (kSecond / 2) == 0)
      reports_.push_back({guard.body, contact});
  }

  // The brain

  void step_guard(Guard& guard) {
    sense(guard);
    if (std::exchange(guard.decides_now, false) || (now() + guard.body) % kThinkInterval == 0) {
      decide_arms(guard);
      if (now() > radio_free_at_) decide_voice(guard);
      tactics_.decide(guard);
    }
    tactics_.advance(guard);
    if (guard.arms == Arms::Idle || now() < guard.arms_ends) return;
    if (guard.arms == Arms::Load) guard.rounds = guard.unit.magazine;
    guard.arms = Arms::Idle;
    guard.decides_now = true;
  }

  void decide_arms(Guard& guard) {
    if (guard.arms == Arms::Load) return;
    const Unit& unit = guard.unit;
    const bool sees_player = guard.known.contact.is_tracked();
    if (guard.rounds == 0 || (!sees_player && guard.tactic != Tactic::Suppress)) {
      guard.arms = guard.rounds < unit.magazine && !unit.is_heavy ? Arms::Load : Arms::Idle;
      guard.arms_ends = now() + unit.reload_time;
    } else if (guard.arms == Arms::Idle) {
      guard.arms = Arms::Shoot;
      guard.arms_ends = now() + unit.shot_time;
      --guard.rounds;
      if (sees_player && std::generate_canonical<float, 24>(random_) < unit.accuracy)
        player_.harm += unit.damage;
    }
  }

  void decide_voice(Guard& guard) {
    const bool is_loading = guard.arms == Arms::Load || guard.tactic == Tactic::Reload;
    if (guard.tactic != guard.announced && guard.tactic != Tactic::Reload && guard.tactic != Tactic::Idle) {
      guard.announced = guard.tactic;
    } else if (is_loading && guard.has_opponent(now()) && now() >= guard.calls_reload_from) {
      guard.calls_reload_from = now() + 11 * kSecond;
    } else {
      return;
    }
    radio_free_at_ = now() + 1 + kSecond;
  }

  void tally() {
    for (const Guard& guard : guards_) {
      walked_ += length(walkers_.velocity(guard.body));
      ++samples_[static_cast<int>(guard.tactic)];
      shooting_ += guard.arms == Arms::Shoot ? 1.0F : 0.0F;
    }
    speaking_ += now() < radio_free_at_ ? 1.0F : 0.0F;
  }

  int width_;
  std::vector<uint8_t> gravel_;
  TileMap map_;
  Walkers walkers_{map_};
  std::vector<Guard> guards_;
  Tactics tactics_{map_, walkers_, guards_};
  Player player_{};
  std::vector<Noise> noises_;
  std::vector<Report> reports_;
  int radio_free_at_ = -1;
  std::minstd_rand random_;

  float walked_ = 0;
  float samples_[static_cast<int>(Tactic::Idle) + 1] = {};
  float shooting_ = 0;
  float speaking_ = 0;
  float deaths_ = 0;
};

}  // namespace squad

Workload squad_workload() {
  return {.name = "squad",
          .script = "squad",
          .size = 0,
          .tiny_size = 0,
          .steps = 20'000,
          .agreement = Agreement::Outcomes,
          .make_peer = make_side<squad::Peer>,
          .more_columns = squad::kStart,
          .outcomes = {
              {"tiles walked", "tally.walked", 0.05},
              {"seconds on patrol", R"(tally.seconds["patrol"] ?? 0)", 0.05},
              {"seconds investigating", R"(tally.seconds["investigate"] ?? 0)", 0.15},
              // Searches are rare, and their time has a standard deviation of 12% over seeds.
              {"seconds searching", R"(tally.seconds["search"] ?? 0)", 0.4},
              {"seconds suppressing", R"(tally.seconds["suppress"] ?? 0)", 0.15},
              {"seconds flanking", R"(tally.seconds["flank"] ?? 0)", 0.15},
              {"seconds fighting from cover", R"(tally.seconds["fight_from_cover"] ?? 0)", 0.15},
              {"seconds shooting", R"(tally.seconds["shoot"] ?? 0)", 0.15},
              {"seconds on the radio", R"(tally.seconds["say"] ?? 0)", 0.15},
              {"deaths of the player", "human.deaths", 0.05},
          }};
}

}  // namespace gai::bench
