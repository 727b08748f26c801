// flock.gai by hand. Birds that are side by side in a uniform grid look at their neighbours together, in
// lanes.
#include "bench/workloads/uniform_grid.h"

namespace gai::bench {
namespace flock {

constexpr float kSight = 2;
constexpr float kSpeed = 3;

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : x_(start[0]),
        y_(start[1]),
        heading_x_(start[2]),
        heading_y_(start[3]),
        width_(std::sqrt(static_cast<float>(x_.size()))),
        grid_(x_.size(), width_, kSight),
        sorted_x_(x_.size() + kLanes),
        sorted_y_(x_.size() + kLanes) {}

  void step() override {
    grid_.rebuild(x_, y_);
    for (int entry = 0; entry < grid_.size(); ++entry) {
      sorted_x_[entry] = heading_x_[grid_.cell(entry)];
      sorted_y_[entry] = heading_y_[grid_.cell(entry)];
    }

    grid_.each_batch([&](const UniformGrid::Batch& birds) { fly(birds); });
  }

  State state() override { return {x_, y_, heading_x_, heading_y_}; }

 private:
  // What the neighbours add up to, along one axis
  struct Pull {
    Floats together{};
    Floats along{};
    Floats apart{};

    void add(Ints is_near, Floats offset, float heading, Floats nearness) {
      together = is_near ? together + offset : together;
      along = is_near ? along + heading : along;
      apart = is_near ? apart - offset * nearness : apart;
    }

    Floats steering(Floats count) const {
      return (together * 0.5F + along) / greater(count, Floats{} + 1) + apart;
    }
  };

  void fly(const UniformGrid::Batch& birds) {
    Pull pull_x;
    Pull pull_y;
    Floats count{};
    grid_.each_near(birds, [&](const UniformGrid::Other& other) {
      const Floats nearness = 1 / (other.square + 0.1F);
      pull_x.add(other.is_near, other.offset_x, sorted_x_[other.entry], nearness);
      pull_y.add(other.is_near, other.offset_y, sorted_y_[other.entry], nearness);
      count = other.is_near ? count + 1 : count;
    });
    const Floats heading_x = load_lanes(&sorted_x_[birds.first]);
    const Floats heading_y = load_lanes(&sorted_y_[birds.first]);
    const Floats turned_x = heading_x + (pull_x.steering(count) + homeward(birds.x)) * kDt;
    const Floats turned_y = heading_y + (pull_y.steering(count) + homeward(birds.y)) * kDt;
    const Floats size = square_root(turned_x * turned_x + turned_y * turned_y);
    const Floats next[] = {birds.x + heading_x * (kSpeed * kDt), birds.y + heading_y * (kSpeed * kDt),
                           turned_x / size, turned_y / size};
    for (int lane = 0; lane < birds.count; ++lane) {
      const int i = grid_.cell(birds.first + lane);
      x_[i] = next[0][lane];
      y_[i] = next[1][lane];
      heading_x_[i] = next[2][lane];
      heading_y_[i] = next[3][lane];
    }
  }

  Floats homeward(Floats at) const { return lesser(greater(at, Floats{}), Floats{} + width_) - at; }

  Column x_;
  Column y_;
  Column heading_x_;
  Column heading_y_;
  float width_;
  UniformGrid grid_;
  // The headings in the grid's order
  Column sorted_x_;
  Column sorted_y_;
};

}  // namespace flock

Workload flock_workload() {
  using enum Member::Kind;
  return {.name = "flock",
          .script = "flock",
          .size = 20'000,
          .tiny_size = 500,
          .steps = 4,
          .cell_type = "Bird",
          .members = {{"pos", Point}, {"heading", Point}},
          .agreement = Agreement::Chaotic,
          .make_peer = make_side<flock::Peer>};
}

}  // namespace gai::bench
