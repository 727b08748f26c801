// What runs in a channel, as data for `explain` and the inspector: its option, the tree of its steps, its
// plan and its claims.
#pragma once

#include <span>
#include <string_view>

#include "runtime/brain/mind.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

struct State;

struct LocalReport {
  const char* name;
  std::string_view value;
};

struct PlanStepReport {
  const abi::Action* action;
  std::string_view title;
  float cost;
  bool is_finished;
};

// An action that runs, or a step of another kind that a block waits at.
struct RunningStep {
  const abi::Action* action = nullptr;
  const char* kind =
      "action";  // or "wait", "wait_until", "wait_on", "achieve", "together", "race" or "between"
  std::string_view title{};
  const char* phase = "";
  uint32_t site = 0;       // of an action, its declaration
  uint32_t call_site = 0;  // where the block takes the step
  uint32_t depth = 0;      // how many steps are around it
  uint32_t branch = 0;     // its number in the fork directly around it, from 1; else 0
  int64_t elapsed = 0;
  int64_t remaining = 0;                   // of its `duration` or its `wait`
  std::span<const LocalReport> locals{};   // those of its block that are still to be used after it
  std::span<const PlanStepReport> plan{};  // of an `achieve`
};

struct ProgressReport {
  const char* channel = "";
  const abi::Option* running = nullptr;
  std::string_view title{};
  const char* phase = "";
  std::string_view job_title{};          // the offer that work has chosen
  std::span<const RunningStep> steps{};  // each is followed by those within it
  std::span<const PlanStepReport> plan{};
  bool may_be_cheaper = false;  // the search ended before it had proved that no plan is
  std::span<const std::string_view> claims{};
};

// The texts and lists of the report lie in `storage`.
ProgressReport report_progress(const State& state, Mind& mind, const abi::Brain& brain, uint32_t channel,
                               Arena& storage);

}  // namespace gai::runtime
