// One run of a script under `gai explore`. A Scenario is all that sets it apart from other runs, so playing
// it again gives the same, and so does the test that it is printed as.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gai/jit.hpp"
#include "tools/options.h"

namespace gai::tools::explore {

using Clock = std::chrono::steady_clock;

// The failure or delay of one cell's extern action, for some iterations.
struct Mishap {
  int32_t step = 0;  // of the run, from 0. The world may be further, as host code can step it too.
  size_t cell = 0;   // its place in `all(Cell)` at that time
  std::string action;
  int32_t steps = 1;
  bool fails = false;
  std::string cell_name{};  // filled in as it is played
};

struct Scenario {
  uint32_t seed = 0;
  int32_t steps = 0;
  int32_t explored_steps = 0;   // the `explore` blocks run before the first so many
  std::vector<Mishap> mishaps;  // by step
};

// A script, compiled with the snippets and the module that a Playthrough needs.
struct Subject {
  // `text` is the script, which has no errors.
  Subject(const std::string& text, const ExploreOptions& options);

  Program program;
  Module module;
  gai_world_def world;
  std::vector<std::string> extern_actions;
  std::set<std::pair<std::string, std::string>> lasting;  // as `lasting_actions` gives them
};

// The first broken rule or fault of a run.
struct Failure {
  std::string place;  // the same for all runs that fail in this way
  Scenario scenario;  // which ends with it
};

class Playthrough {
 public:
  Playthrough(const Subject& subject, uint32_t seed);

  // Each is false if it meets a broken rule or a fault.
  bool start();
  bool run_explore_blocks();
  bool step();
  // False if there is no such cell.
  bool inflict(Mishap& mishap);

  World& world() { return world_; }
  // After one of those was false: the first fault, or null if the world's error says all.
  const gai_fault* fault() const;
  std::string failure_place() const;
  // Whether the failure was one after which a game could not go on.
  bool has_stopped() const;

 private:
  // The layout of `Mishap` in stdlib/explore.gai.
  struct StoredMishap {
    gai_cell cell;
    gai_string action;
    int32_t ends;
    bool fails;
  };

  bool has_passed(gai_status status);

  World world_;
  gai_status status_ = GAI_OK;
};

// Plays a scenario up to its first failure, if it has one before `deadline`.
std::optional<Failure> replay(Playthrough& run, Scenario scenario, Clock::time_point deadline);

// `step(3)`, with the `dt` if it is not the usual one.
std::string step_call(int32_t count, float dt);

}  // namespace gai::tools::explore
