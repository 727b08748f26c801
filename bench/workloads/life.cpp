// life.gai by hand. Like the script it follows a graph's neighbour lists, and does not know them for a
// grid's.
#include <cmath>
#include <cstdint>

#include "bench/workloads/workload.h"

namespace gai::bench {
namespace life {

[[gnu::noinline]] void update(size_t count, const uint32_t* __restrict first,
                              const uint32_t* __restrict neighbours, const uint8_t* __restrict alive,
                              uint8_t* __restrict next) {
  for (size_t i = 0; i < count; ++i) {
    int crowd = 0;
    for (uint32_t k = first[i]; k < first[i + 1]; ++k) crowd += alive[neighbours[k]];
    next[i] = (crowd | alive[i]) == 3;
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start) : alive_(converted<uint8_t>(start[0])), next_(alive_.size()) {
    const auto side = static_cast<int>(std::lround(std::sqrt(alive_.size())));
    for (int n = 0; n < side * side; ++n) {
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          if (dx != 0 || dy != 0)
            neighbours_.push_back((n / side + dy + side) % side * side + (n + dx + side) % side);
        }
      }
      first_.push_back(static_cast<uint32_t>(neighbours_.size()));
    }
  }

  void step() override {
    update(alive_.size(), first_.data(), neighbours_.data(), alive_.data(), next_.data());
    alive_.swap(next_);
  }

  State state() override { return {converted<float>(alive_)}; }

 private:
  std::vector<uint8_t> alive_;
  std::vector<uint8_t> next_;
  std::vector<uint32_t> first_{0};
  std::vector<uint32_t> neighbours_;
};

}  // namespace life

Workload life_workload() {
  return {.name = "life",
          .script = "life",
          .size = 512,
          .tiny_size = 24,
          .steps = 4,
          .cell_type = "Square",
          .members = {{"alive", Member::Kind::Bool}},
          .agreement = Agreement::Exact,
          .make_peer = make_side<life::Peer>};
}

}  // namespace gai::bench
