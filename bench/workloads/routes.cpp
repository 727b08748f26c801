// routes.gai by hand, over tables of distances, first steps and sight. The conditions that all scouts share
// are taken out of the loop, and the rest is laid out so that it vectorises across the nodes.
#include <cmath>
#include <cstdlib>
#include <utility>

#include "bench/workloads/route_table.h"
#include "bench/workloads/workload.h"

namespace gai::bench {
namespace routes {

constexpr int kWidth = 8;
constexpr int kNodeCount = kWidth * kWidth;
constexpr int kCover[kNodeCount] = {0, 2, 0, 1, 3, 0, 0, 2, 1, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 0, 0,
                                    1, 3, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 3, 0, 2, 3, 0, 0, 2,
                                    0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 3, 0, 1, 0, 0, 3};
constexpr std::pair<int, int> kWalls[] = {{2, 3},   {10, 11}, {18, 19}, {21, 29}, {22, 30},
                                          {33, 41}, {34, 42}, {44, 45}, {52, 53}, {60, 61}};

int columns_apart(int a, int b) { return std::abs(a % kWidth - b % kWidth); }
int rows_apart(int a, int b) { return std::abs(a / kWidth - b / kWidth); }

int street_cost(int a, int b) {
  const bool walled = std::ranges::count(kWalls, std::pair(std::min(a, b), std::max(a, b))) > 0;
  return columns_apart(a, b) + rows_apart(a, b) == 1 && !walled;
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : at_(converted<int>(start[0])),
        last_stop_(converted<int>(start[1])),
        wanted_cover_(converted<int>(start[2])),
        safe_distance_(start[3]) {
    Town::each_pair([&](int a, int b) {
      exposed_[a][b] = columns_apart(a, b) <= 1 && rows_apart(a, b) <= 1;
      rank_[a][b] = static_cast<uint16_t>(town_.distance[a][b] * kNodeCount + b);
    });
  }

  void step() override {
    const int sniper = iteration_++ / 3 * 11 % kNodeCount;
    int16_t cover[kNodeCount];
    int16_t range[kNodeCount];
    for (int n = 0; n < kNodeCount; ++n) {
      cover[n] = static_cast<int16_t>(kCover[n] > 0 && !exposed_[sniper][n] ? kCover[n] : INT16_MIN);
      range[n] = static_cast<int16_t>(town_.distance[sniper][n]);
    }
    for (size_t i = 0; i < at_.size(); ++i) {
      const auto last_stop = static_cast<int16_t>(last_stop_[i]);
      const auto wanted_cover = static_cast<int16_t>(wanted_cover_[i]);
      const auto safe_distance = static_cast<int16_t>(std::ceil(safe_distance_[i]));
      const auto& ranks = rank_[at_[i]];
      uint16_t best = kNoRank;
      for (int16_t n = 0; n < kNodeCount; ++n) {
        const bool unfit = (n == last_stop) | (cover[n] < wanted_cover) | (range[n] < safe_distance);
        const auto rank = static_cast<uint16_t>(ranks[n] | (unfit ? kNoRank : 0));
        best = rank < best ? rank : best;
      }
      advance(i, best);
    }
  }

  State state() override {
    return {converted<float>(at_), converted<float>(last_stop_), converted<float>(wanted_cover_),
            safe_distance_};
  }

 private:
  using Town = RouteTable<kNodeCount>;

  void advance(size_t i, uint16_t best) {
    const int at = at_[i];
    const int destination = best == kNoRank ? at : best % kNodeCount;
    at_[i] = town_.next_step[at][destination];
    last_stop_[i] = at == destination ? at : last_stop_[i];
  }

  static constexpr uint16_t kNoRank = UINT16_MAX;

  Town town_{street_cost};
  Town::Matrix<bool> exposed_;
  Town::Matrix<uint16_t> rank_;  // the distance above the node, so that one minimum also breaks ties
  std::vector<int> at_;
  std::vector<int> last_stop_;
  std::vector<int> wanted_cover_;
  Column safe_distance_;
  int iteration_ = 0;
};

}  // namespace routes

Workload routes_workload() {
  using enum Member::Kind;
  return {.name = "routes",
          .script = "routes",
          .size = 10'000,
          .tiny_size = 200,
          .steps = 12,
          .cell_type = "Scout",
          .members = {{"at", Int}, {"last_stop", Int}, {"wanted_cover", Int}, {"safe_distance", Float}},
          .agreement = Agreement::Exact,
          .make_peer = make_side<routes::Peer>};
}

}  // namespace gai::bench
