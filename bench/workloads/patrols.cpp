// patrols.gai by hand: a state machine with deadlines in iterations. It has selects for branches, and so
// vectorises.
#include <cstdint>

#include "bench/workloads/geometry.h"
#include "bench/workloads/workload.h"

namespace gai::bench {
namespace patrols {

constexpr int kIterationsInASecond = 10;

// Each leads to the next, and the last to the first.
enum Phase : int32_t { kAtHome, kLeaving, kArrived, kAtPost, kReturning, kReturned };

struct Guards {
  float* __restrict x;
  float* __restrict y;
  const float* __restrict home_x;
  const float* __restrict home_y;
  const float* __restrict post_x;
  const float* __restrict post_y;
  const float* __restrict pause;
  float* __restrict laps;
  int32_t* __restrict phase;
  int32_t* __restrict deadline;
};

[[gnu::noinline]] void update(size_t count, int now, Guards guards) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t was = guards.phase[i];
    const int32_t deadline = guards.deadline[i];
    const bool wakes = ((was == kAtHome) | (was == kAtPost)) & (now >= deadline);
    const int32_t phase = was + wakes;
    const bool is_leaving = phase == kLeaving;
    const bool walks = is_leaving | (phase == kReturning);

    const Vec pos{guards.x[i], guards.y[i]};
    const Vec place =
        either(is_leaving, {guards.post_x[i], guards.post_y[i]}, {guards.home_x[i], guards.home_y[i]});
    const Vec moved = either(walks, move_towards(pos, place, is_leaving ? 2 * kDt : 1.5F * kDt), pos);
    const bool is_there = (pos.x == place.x) & (pos.y == place.y);
    const bool ends = (walks & is_there) | ((was == kLeaving) & (now >= deadline)) | (was == kArrived);

    const auto pause = static_cast<int32_t>(guards.pause[i]);
    const int32_t seconds = was == kArrived ? pause : wakes ? 4 : 2;
    const bool sets_deadline = wakes | (was == kArrived) | (was == kReturned);
    guards.x[i] = moved.x;
    guards.y[i] = moved.y;
    guards.laps[i] += was == kReturned ? 1.0F : 0.0F;
    guards.phase[i] = was == kReturned ? kAtHome : phase + ends;
    guards.deadline[i] = sets_deadline ? now + seconds * kIterationsInASecond : deadline;
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start) : columns_(start), phase_(start[0].size()), deadline_(phase_.size()) {}

  void step() override {
    State& c = columns_;
    update(phase_.size(), iteration_++,
           {c[0].data(), c[1].data(), c[2].data(), c[3].data(), c[4].data(), c[5].data(), c[6].data(),
            c[7].data(), phase_.data(), deadline_.data()});
  }

  State state() override { return columns_; }

 private:
  State columns_;
  std::vector<int32_t> phase_;
  std::vector<int32_t> deadline_;
  int iteration_ = 0;
};

}  // namespace patrols

Workload patrols_workload() {
  using enum Member::Kind;
  return {.name = "patrols",
          .script = "patrols",
          .size = 10'000,
          .tiny_size = 200,
          .steps = 150,
          .cell_type = "Guard",
          .members = {{"pos", Point}, {"home", Point}, {"post", Point}, {"pause", Int}, {"laps", Int}},
          .agreement = Agreement::Rounded,
          .make_peer = make_side<patrols::Peer>};
}

}  // namespace gai::bench
