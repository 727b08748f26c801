// patrols.gai by hand: a switch on each guard's state, with deadlines in iterations.
#include <cstdint>

#include "bench/workloads/geometry.h"
#include "bench/workloads/workload.h"

namespace gai::bench {
namespace patrols {

constexpr int kIterationsInASecond = 10;

enum class Phase : uint8_t { AtHome, Leaving, Arrived, AtPost, Returning, Returned };

struct Guard {
  Vec pos;
  Vec home;
  Vec post;
  int pause;
  int laps = 0;
  int deadline = 0;
  Phase phase = Phase::AtHome;

  // Gives whether it is there already.
  bool walk(Vec place, float speed) {
    if (pos.x == place.x && pos.y == place.y) return true;
    pos = move_towards(pos, place, speed * kDt);
    return false;
  }

  void wait(Phase where, int until) {
    phase = where;
    deadline = until;
  }

  void step(int now) {
    switch (phase) {
      case Phase::AtHome:
        if (now < deadline) return;
        wait(Phase::Leaving, now + (4 * kIterationsInASecond));
        [[fallthrough]];
      case Phase::Leaving:
        if (walk(post, 2) || now >= deadline) phase = Phase::Arrived;
        return;
      case Phase::Arrived: return wait(Phase::AtPost, now + (pause * kIterationsInASecond));
      case Phase::AtPost:
        if (now < deadline) return;
        phase = Phase::Returning;
        [[fallthrough]];
      case Phase::Returning:
        if (walk(home, 1.5F)) phase = Phase::Returned;
        return;
      case Phase::Returned: ++laps; return wait(Phase::AtHome, now + (2 * kIterationsInASecond));
    }
  }
};

class Peer final : public Side {
 public:
  explicit Peer(const State& start) : columns_(start) {
    const State& c = start;
    for (size_t i = 0; i < c[0].size(); ++i)
      guards_.push_back(
          {{c[0][i], c[1][i]}, {c[2][i], c[3][i]}, {c[4][i], c[5][i]}, static_cast<int>(c[6][i])});
  }

  void step() override {
    for (Guard& guard : guards_) guard.step(iteration_);
    ++iteration_;
  }

  State state() override {
    for (size_t i = 0; i < guards_.size(); ++i) {
      columns_[0][i] = guards_[i].pos.x;
      columns_[1][i] = guards_[i].pos.y;
      columns_[7][i] = static_cast<float>(guards_[i].laps);
    }
    return columns_;
  }

 private:
  State columns_;
  std::vector<Guard> guards_;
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
