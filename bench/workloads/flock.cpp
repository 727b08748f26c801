// flock.gai by hand. Birds are visited in the order of a uniform grid's bins, so neighbours are in the cache.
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
        headings_(x_.size()) {}

  void step() override {
    grid_.rebuild(x_, y_);
    for (int entry = 0; entry < grid_.size(); ++entry)
      headings_[entry] = {heading_x_[grid_.cell(entry)], heading_y_[grid_.cell(entry)]};

    for (int entry = 0; entry < grid_.size(); ++entry) {
      const Vec pos = grid_.position(entry);
      const Vec homeward = Vec{clamped(pos.x, 0, width_), clamped(pos.y, 0, width_)} - pos;
      const Vec turned = headings_[entry] + (steering(entry) + homeward) * kDt;
      const Vec heading = turned / length(turned);
      const Vec moved = pos + headings_[entry] * (kSpeed * kDt);
      const int i = grid_.cell(entry);
      x_[i] = moved.x;
      y_[i] = moved.y;
      heading_x_[i] = heading.x;
      heading_y_[i] = heading.y;
    }
  }

  State state() override { return {x_, y_, heading_x_, heading_y_}; }

 private:
  Vec steering(int entry) {
    const Vec pos = grid_.position(entry);
    Vec together{};
    Vec along{};
    Vec apart{};
    int count = 0;
    grid_.each_near(entry, [&](int other) {
      const Vec offset = grid_.position(other) - pos;
      together = together + offset;
      along = along + headings_[other];
      apart = apart - offset / (dot(offset, offset) + 0.1F);
      ++count;
    });
    return count == 0 ? Vec{} : (together * 0.5F + along) / static_cast<float>(count) + apart;
  }

  Column x_;
  Column y_;
  Column heading_x_;
  Column heading_y_;
  float width_;
  UniformGrid grid_;
  std::vector<Vec> headings_;  // in the grid's order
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
