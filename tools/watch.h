// `gai run --watch`: keeps a world in step with the clock on the wall, and with the files of its script.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>

#include "gai/jit.hpp"
#include "tools/options.h"
#include "tools/outputs.h"
#include "tools/script.h"
#include "tools/stop_request.h"

namespace gai::tools {

class Watch {
 public:
  // A version of the script that reads one of the `outputs` ends the run with a UsageError.
  Watch(const RunOptions& options, std::span<const gai_snippet> snippets, std::vector<Argument> outputs);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  // The script as it is now, or null after a report of its errors.
  gai_module* first_module();

  // Reloads the world and answers its inspector until its next iteration is due. False if the user wants the
  // run to end.
  bool await_iteration(World& world, FaultTally& tally);

  // After a step has failed: stops stepping until an edit has been reloaded.
  void pause(World& world);
  bool is_paused() const { return is_paused_; }

 private:
  using Clock = std::chrono::steady_clock;

  void apply(const gai_update& update, World& world, FaultTally& tally);

  const RunOptions& options_;
  std::vector<Argument> outputs_;
  std::shared_ptr<Watcher> watcher_;
  StopRequest stop_;
  std::optional<Clock::time_point> due_;
  bool is_refused_ = false;  // the latest edit
  bool is_paused_ = false;
};

// Writes to stderr the errors and warnings of a version that a watcher has found.
void report_update(const gai_update& update);

// Writes to stderr what the latest load or reload did to the world's state.
void report_changes(const World& world);

}  // namespace gai::tools
