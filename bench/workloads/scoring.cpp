// scoring.gai by hand, over a uniform grid. What depends only on the target is computed once for its weapons.
#include <bit>

#include "bench/workloads/uniform_grid.h"

namespace gai::bench {
namespace scoring {

struct Weapon {
  float reach;
  float damage;
};

constexpr float kRange = 2;
constexpr Weapon kWeapons[] = {{0.2F, 3}, {0.6F, 5}, {1.1F, 2}};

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
    for (int entry = 0; entry < grid_.size(); ++entry) attack(entry);
    drift_along(x_, drift_x_, width_);
    drift_along(y_, drift_y_, width_);
  }

  State state() override { return {x_, y_, drift_x_, drift_y_, health_, victim_, dealt_}; }

 private:
  void attack(int entry) {
    const Vec pos = grid_.position(entry);
    // Positive floats order as their bits do, so one maximum without a branch finds the score and its owner.
    uint64_t best = 0;
    grid_.each_near(entry, [&](int target) {
      const float distance = length(grid_.position(target) - pos);
      const float closeness = 1 - distance / kRange;
      const float appeal = (0.8F * closeness * closeness + 0.2F) * weakness_[target];
      for (uint32_t w = 0; w < std::size(kWeapons); ++w) {
        const float score = appeal * (1 - std::abs(distance - kWeapons[w].reach) / kRange);
        best = std::max(best, uint64_t{std::bit_cast<uint32_t>(score)} << 32 | (target * 4 + w));
      }
    });
    if (best >> 32 == 0) return;
    const auto choice = static_cast<uint32_t>(best);
    victim_[grid_.cell(entry)] = static_cast<float>(grid_.cell(static_cast<int>(choice / 4)));
    dealt_[grid_.cell(entry)] += kWeapons[choice % 4].damage;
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
