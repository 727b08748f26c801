// routes.gai by hand, over tables of distances, first steps and sight. It comes in two forms: one tests the
// whole filter for each scout, as the script has it; in the other, the conditions that are the same for all
// scouts were moved out of the loop by hand.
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

template <bool Hoisted>
class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : at_(converted<int>(start[0])),
        last_stop_(converted<int>(start[1])),
        wanted_cover_(converted<int>(start[2])),
        safe_distance_(start[3]) {
    Town::each_pair(
        [&](int a, int b) { exposed_[a][b] = columns_apart(a, b) <= 1 && rows_apart(a, b) <= 1; });
  }

  void step() override {
    const int sniper = iteration_++ / 3 * 11 % kNodeCount;
    const auto is_hidden = [&](int n) { return kCover[n] > 0 && !exposed_[sniper][n]; };
    int hidden[kNodeCount];
    int hidden_count = 0;
    if constexpr (Hoisted) {
      for (int n = 0; n < kNodeCount; ++n) {
        if (is_hidden(n)) hidden[hidden_count++] = n;
      }
    }

    for (size_t i = 0; i < at_.size(); ++i) {
      const int at = at_[i];
      // The distance above the node, so that one minimum finds the closest and breaks ties.
      int best = INT32_MAX;
      const auto consider = [&](int n) {
        const bool suits = (n != last_stop_[i]) & (kCover[n] >= wanted_cover_[i]) &
                           (static_cast<float>(town_.distance[sniper][n]) >= safe_distance_[i]);
        best = std::min(best, suits ? town_.distance[at][n] * kNodeCount + n : INT32_MAX);
      };
      if constexpr (Hoisted) {
        for (int k = 0; k < hidden_count; ++k) consider(hidden[k]);
      } else {
        for (int n = 0; n < kNodeCount; ++n) {
          if (is_hidden(n)) consider(n);
        }
      }
      const int destination = best == INT32_MAX ? at : best % kNodeCount;
      at_[i] = town_.next_step[at][destination];
      last_stop_[i] = at == destination ? at : last_stop_[i];
    }
  }

  State state() override {
    return {converted<float>(at_), converted<float>(last_stop_), converted<float>(wanted_cover_),
            safe_distance_};
  }

 private:
  using Town = RouteTable<kNodeCount>;

  Town town_{street_cost};
  Town::Matrix<bool> exposed_;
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
          .make_peer = make_side<routes::Peer<false>>};
}

Workload hoisted_routes_workload() {
  Workload workload = routes_workload();
  workload.name = "routes-hoisted";
  workload.make_peer = make_side<routes::Peer<true>>;
  return workload;
}

}  // namespace gai::bench
