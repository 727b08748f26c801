// cells.gai by hand: one loop over columns, with selects for branches, which compilers vectorise.
#include <cstdlib>

#include "bench/workloads/geometry.h"
#include "bench/workloads/workload.h"

namespace gai::bench {
namespace cells {

constexpr Vec kMeadow{50, 50};

// Inlining would lose what __restrict says.
[[gnu::noinline]] void update(size_t count, Vec wolf, float* __restrict x, float* __restrict y,
                              const float* __restrict home_x, const float* __restrict home_y,
                              float* __restrict health, float* __restrict hunger, float* __restrict energy) {
  for (size_t i = 0; i < count; ++i) {
    const Vec pos{x[i], y[i]};
    const Vec from_wolf = pos - wolf;
    const float wolf_distance = length(from_wolf);
    const bool is_afraid = wolf_distance < (health[i] < 40 ? 30.0F : 18.0F);
    const bool is_tired = energy[i] < 25;
    const bool is_hungry = (hunger[i] > 60) & !is_tired;
    const bool is_grazing = is_hungry & !is_afraid & (dot(pos - kMeadow, pos - kMeadow) < 25 * 25);
    const Vec calm_destination = either(is_hungry, kMeadow, {home_x[i], home_y[i]});
    const Vec destination = either(is_afraid, pos + from_wolf, calm_destination);
    const float fresh_stride = is_afraid ? 6 * kDt : 2.5F * kDt;
    const Vec moved = move_towards(pos, destination, is_tired ? kDt : fresh_stride);
    const float healing = is_hungry ? 0 : 0.7F * kDt;

    x[i] = is_grazing ? pos.x : moved.x;
    y[i] = is_grazing ? pos.y : moved.y;
    hunger[i] = clamped(hunger[i] + (is_grazing ? -37.3F * kDt : 1.7F * kDt), 0, 100);
    energy[i] = clamped(energy[i] + (is_afraid ? -9.1F * kDt : 2.3F * kDt), 0, 100);
    health[i] = clamped(health[i] + (wolf_distance < 4 ? -31.7F * kDt : healing), 0, 100);
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start) : columns_(start) {}

  void step() override {
    const Vec wolf{static_cast<float>(std::abs(iteration_++ % 200 - 100)), 40};
    State& c = columns_;
    update(c[0].size(), wolf, c[0].data(), c[1].data(), c[2].data(), c[3].data(), c[4].data(), c[5].data(),
           c[6].data());
  }

  State state() override { return columns_; }

 private:
  State columns_;
  int iteration_ = 0;
};

}  // namespace cells

Workload cells_workload() {
  using enum Member::Kind;
  return {
      .name = "cells",
      .script = "cells",
      .size = 100'000,
      .tiny_size = 1000,
      .steps = 20,
      .cell_type = "Sheep",
      .members = {{"pos", Point}, {"home", Point}, {"health", Float}, {"hunger", Float}, {"energy", Float}},
      .agreement = Agreement::Rounded,
      .make_peer = make_side<cells::Peer>};
}

}  // namespace gai::bench
