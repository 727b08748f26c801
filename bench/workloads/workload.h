// A workload is one simulation written three times: NAME.gai, NAME.cpp and NAME.lua. The script's `setup`
// makes the world. The peers start from a copy of its columns, and give the same columns back to be compared.
#pragma once

#include <memory>
#include <vector>

namespace gai::bench {

inline constexpr float kDt = 0.1F;

// One value for each cell, in spawn order. A point takes two columns.
using Column = std::vector<float>;
using State = std::vector<Column>;

// One of the three versions of a workload, ready to run.
class Side {
 public:
  virtual ~Side() = default;
  virtual void step() = 0;
  virtual State state() = 0;
};

struct Member {
  enum class Kind { Bool, Int, Float, Point };
  const char* name;
  Kind kind;
};

enum class Agreement {
  Exact,    // no rounding is involved
  Rounded,  // a last bit may tip a comparison now and then; Lua computes in doubles
  Chaotic,  // such differences grow, so only the first round is compared
};

struct Workload {
  const char* name;
  const char* script;  // the stem of its .gai and .lua files
  int size;            // the script's const SIZE
  int tiny_size;
  int steps;  // in one round
  const char* cell_type;
  std::vector<Member> members;
  Agreement agreement;
  std::unique_ptr<Side> (*make_peer)(const State& start);
  const char* before_reading = nullptr;  // host code that fills in members
  bool repeats = false;                  // after ten rounds a world meets states that a cache may hold
};

template <typename Peer>
std::unique_ptr<Side> make_side(const State& start) {
  return std::make_unique<Peer>(start);
}

template <typename To, typename From>
std::vector<To> converted(const std::vector<From>& values) {
  return std::vector<To>(values.begin(), values.end());
}

Workload cells_workload();
Workload routes_workload();
Workload hoisted_routes_workload();
Workload life_workload();
Workload flock_workload();
Workload soldiers_workload();
Workload scoring_workload();
Workload planning_workload();
Workload patrols_workload();

}  // namespace gai::bench
