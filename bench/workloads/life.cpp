// life.gai by hand: a byte for each square, in rows that compilers vectorise. A border round the board holds
// a copy of the opposite edge, so no loop has to wrap.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "bench/workloads/workload.h"

namespace gai::bench {
namespace life {

[[gnu::noinline]] void update_row(int side, const uint8_t* __restrict above, const uint8_t* __restrict row,
                                  const uint8_t* __restrict below, uint8_t* __restrict next) {
  for (int x = 0; x < side; ++x) {
    const auto crowd = static_cast<uint8_t>(above[x - 1] + above[x] + above[x + 1] + row[x - 1] + row[x + 1] +
                                            below[x - 1] + below[x] + below[x + 1]);
    next[x] = (crowd | row[x]) == 3;
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : side_(static_cast<int>(std::lround(std::sqrt(start[0].size())))),
        alive_(static_cast<size_t>(side_ + 2) * (side_ + 2)),
        next_(alive_.size()) {
    for (int n = 0; n < side_ * side_; ++n) row(alive_, n / side_)[n % side_] = start[0][n] != 0;
  }

  void step() override {
    for (int y = 0; y < side_; ++y) {
      uint8_t* squares = row(alive_, y);
      squares[-1] = squares[side_ - 1];
      squares[side_] = squares[0];
    }
    std::copy_n(row(alive_, side_ - 1) - 1, side_ + 2, row(alive_, -1) - 1);
    std::copy_n(row(alive_, 0) - 1, side_ + 2, row(alive_, side_) - 1);
    for (int y = 0; y < side_; ++y)
      update_row(side_, row(alive_, y - 1), row(alive_, y), row(alive_, y + 1), row(next_, y));
    alive_.swap(next_);
  }

  State state() override {
    Column alive;
    for (int y = 0; y < side_; ++y) alive.insert(alive.end(), row(alive_, y), row(alive_, y) + side_);
    return {alive};
  }

 private:
  using Board = std::vector<uint8_t>;

  uint8_t* row(Board& board, int y) const { return &board[(y + 1) * (side_ + 2) + 1]; }

  int side_;
  Board alive_;
  Board next_;
};

}  // namespace life

Workload life_workload() {
  return {.name = "life",
          .script = "life",
          .size = 512,
          .tiny_size = 24,
          .steps = 10,
          .cell_type = "Square",
          .members = {{"alive", Member::Kind::Bool}},
          .agreement = Agreement::Exact,
          .make_peer = make_side<life::Peer>};
}

}  // namespace gai::bench
