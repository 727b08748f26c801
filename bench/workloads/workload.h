// A workload is one simulation, written as NAME.gai and again as NAME.cpp and NAME.lua. The script's `setup`
// makes the world. The peers start from a copy of its columns, and give the same columns back to be compared.
// A whole game has no Lua peer, and its C++ peer gives back one column: its outcomes.
#pragma once

#include <memory>
#include <vector>

namespace gai::bench {

inline constexpr float kDt = 0.1F;

// One value for each cell, in spawn order. A point takes two columns.
using Column = std::vector<float>;
using State = std::vector<Column>;

// One of the versions of a workload, ready to run.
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
  Exact,     // no rounding is involved
  Rounded,   // a last bit may tip a comparison now and then; Lua computes in doubles
  Chaotic,   // such differences grow, so only the first round is compared
  Outcomes,  // a whole game, in which only what comes of the run is compared
};

// Something that a game counts, such as the walls that were built
struct Outcome {
  const char* name;
  const char* expression;  // host code that gives it as a number
  double tolerance;        // how far the peer's may be off, as a share of the script's
};

struct Workload {
  const char* name;
  const char* script;  // the stem of its .gai and .lua files
  int size;            // the script's const SIZE, or 0 if it has none
  int tiny_size;
  int steps;  // in one round
  const char* cell_type = "Cell";
  std::vector<Member> members = {};
  Agreement agreement;
  std::unique_ptr<Side> (*make_peer)(const State& start);
  const char* more_columns = nullptr;  // host code that gives a [[float]], to follow the members' columns
  bool repeats = false;                // after ten rounds a world meets states that a cache may hold
  std::vector<Outcome> outcomes = {};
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
Workload life_workload();
Workload flock_workload();
Workload soldiers_workload();
Workload scoring_workload();
Workload planning_workload();
Workload patrols_workload();
Workload town_workload();
Workload squad_workload();
Workload colony_workload();

}  // namespace gai::bench
