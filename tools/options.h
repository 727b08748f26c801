// What the command line asks for: a struct of options for each subcommand, and the exit codes.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "gai/jit.h"

namespace gai::tools {

enum class Exit : uint8_t { Fine = 0, Failed = 1, WrongUsage = 2 };

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// How a subcommand that steps worlds runs them.
struct WorldOptions {
  uint64_t seed = 0;
  uint32_t threads = 0;  // one for each core
  gai_tier tier = GAI_TIER_OPTIMISED;
  bool is_tier_chosen = false;  // by `-O`
  gai_limits limits = gai_default_world_def().limits;
};

struct TraceOptions {
  std::string page;  // empty for no trace
  std::vector<std::string> cells;
  int32_t first = 0;
  int32_t last = INT32_MAX;
  uint32_t megabytes = GAI_TRACE_DEFAULT_BYTES / 1'000'000;
};

struct ServeOptions {
  bool is_wanted = false;
  uint32_t port = 0;  // for the system to choose
  bool is_paused = false;
};

struct RunOptions {
  std::string file;
  std::string folder;  // that all files must lie in, or empty
  std::string symbol = GAI_DEFAULT_SYMBOL;
  WorldOptions world;
  std::string load;
  std::string save;
  std::string replay;  // to be written
  TraceOptions trace;
  bool watch = false;
  ServeOptions serve;
  int32_t steps = 100;  // with `watch`, until the user ends the run unless it is given
  float dt = 0.1F;
  int32_t decisions = 0;
  int64_t planning = GAI_DEFAULT_PLANNING_BUDGET;
  std::vector<std::string> logs;
  std::vector<std::string> evals;
  bool events = false;
  bool hash = false;
  bool json = false;
  bool profile = false;
};

struct ReplayOptions {
  static constexpr int64_t kMostPlanning = int64_t{100} * GAI_DEFAULT_PLANNING_BUDGET;

  std::string file;
  std::string replay;
  std::string old_file;  // the script or library that the game ran, or empty
  std::string folder;
  std::string symbol = GAI_DEFAULT_SYMBOL;
  WorldOptions world;  // its limits, like `planning`, are the most that the replay may ask for
  int64_t planning = kMostPlanning;
  int32_t until = INT32_MAX;
  std::string save;
  TraceOptions trace;
  std::vector<std::string> logs;
  bool events = false;
  bool hash = false;
};

struct ReplOptions {
  std::string file;  // may be empty
  std::string folder;
  WorldOptions world;
  ServeOptions serve;
};

struct TestOptions {
  std::vector<std::string> paths;
  std::string folder;
  WorldOptions world;
  std::string filter;
  std::string junit;
};

struct ExploreOptions {
  std::string file;
  std::string folder;
  WorldOptions world;  // with the first seed
  // The search ends at whichever of these comes first.
  std::optional<double> seconds = 10;
  std::optional<int64_t> runs;
  std::optional<int32_t> steps;
  std::vector<std::string> limits;  // the values of `--limit`, as they were written
  float dt = 0.1F;
};

struct CheckOptions {
  std::vector<std::string> paths;
  std::string folder;
  std::optional<gai_artifact> emit;
  gai_tier tier = GAI_TIER_OPTIMISED;
  bool json = false;
};

// CMake reads Ninja's.
enum class DepfileSyntax : uint8_t { Common, Make, Ninja };

struct BuildOptions {
  std::string file;
  std::string folder;
  std::string output;
  std::optional<std::string> header;  // empty for one beside the output
  std::optional<std::string> csharp;  // the same
  std::string depfile;
  DepfileSyntax depfile_syntax = DepfileSyntax::Common;
  std::string target;
  std::string cpu;
  std::string symbol = GAI_DEFAULT_SYMBOL;
  gai_tier tier = GAI_TIER_OPTIMISED;
  bool watch = false;
};

struct FmtOptions {
  std::vector<std::string> paths;
  bool check = false;
};

// With neither flag, both pictures are drawn.
struct GraphOptions {
  std::string file;
  std::string cell;
  bool lazy = false;
  bool brain = false;
};

}  // namespace gai::tools
