// scoring.gai by hand. Fighters that are side by side in a uniform grid score their targets together, in
// lanes. Only a target's best weapon can win, which is the one whose reach is nearest to the distance.
#include "bench/workloads/uniform_grid.h"

namespace gai::bench {
namespace scoring {

struct Weapon {
  float reach;
  float damage;
};

constexpr float kRange = 2;
constexpr Weapon kWeapons[] = {{0.2F, 3}, {0.6F, 5}, {1.1F, 2}};

inline Floats least_misfit(Floats distance) {
  Floats least = Floats{} + kRange;
  for (const Weapon& weapon : kWeapons) least = lesser(least, magnitude(distance - weapon.reach));
  return least;
}

inline Floats damage_at(Floats distance) {
  const Floats least = least_misfit(distance);
  Floats damage{};
  for (const Weapon& weapon : kWeapons)
    damage = magnitude(distance - weapon.reach) == least ? Floats{} + weapon.damage : damage;
  return damage;
}

void drift_along(Column& positions, Column& drifts, float width) {
  for (size_t i = 0; i < positions.size(); ++i) {
    const float at = positions[i];
    const float drift = drifts[i];
    positions[i] = at + drift * kDt;
    drifts[i] = ((at < 0) & (drift < 0)) | ((at > width) & (drift > 0)) ? -drift : drift;
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : x_(start[0]),
        y_(start[1]),
        drift_x_(start[2]),
        drift_y_(start[3]),
        health_(start[4]),
        victim_(start[5]),
        dealt_(start[6]),
        width_(std::sqrt(static_cast<float>(x_.size()))),
        grid_(x_.size(), width_, kRange),
        weakness_(x_.size()) {}

  void step() override {
    grid_.rebuild(x_, y_);
    for (int entry = 0; entry < grid_.size(); ++entry)
      weakness_[entry] = clamped((100 - health_[grid_.cell(entry)]) * 0.01F, 0, 1);
    grid_.each_batch([&](const UniformGrid::Batch& fighters) { attack(fighters); });
    drift_along(x_, drift_x_, width_);
    drift_along(y_, drift_y_, width_);
  }

  State state() override { return {x_, y_, drift_x_, drift_y_, health_, victim_, dealt_}; }

 private:
  void attack(const UniformGrid::Batch& fighters) {
    Floats best{};
    Floats best_distance{};
    Ints victim{};
    grid_.each_near(fighters, [&](const UniformGrid::Other& target) {
      const Floats distance = square_root(target.square);
      const Floats closeness = 1 - distance / kRange;
      const Floats appeal = (0.8F * closeness * closeness + 0.2F) * weakness_[target.entry];
      const Floats score = appeal * (1 - least_misfit(distance) / kRange);
      const Ints wins = target.is_near & (score > best);
      best = wins ? score : best;
      best_distance = wins ? distance : best_distance;
      victim = wins ? Ints{} + target.entry : victim;
    });
    const Floats damage = damage_at(best_distance);
    for (int lane = 0; lane < fighters.count; ++lane) {
      if (best[lane] == 0) continue;
      const int i = grid_.cell(fighters.first + lane);
      victim_[i] = static_cast<float>(grid_.cell(victim[lane]));
      dealt_[i] += damage[lane];
    }
  }

  Column x_;
  Column y_;
  Column drift_x_;
  Column drift_y_;
  Column health_;
  Column victim_;
  Column dealt_;
  float width_;
  UniformGrid grid_;
  Column weakness_;  // in the grid's order
};

}  // namespace scoring

Workload scoring_workload() {
  using enum Member::Kind;
  return {.name = "scoring",
          .script = "scoring",
          .size = 10'000,
          .tiny_size = 300,
          .steps = 6,
          .cell_type = "Fighter",
          .members = {{"pos", Point}, {"drift", Point}, {"health", Float}, {"victim", Int}, {"dealt", Int}},
          .agreement = Agreement::Rounded,
          .make_peer = make_side<scoring::Peer>};
}

}  // namespace gai::bench
