// A brain's turn is a state machine, and a Continuation is its position. Most turns run from start to end at
// once. A turn that cannot go on in the frozen world is suspended, and resumed later in the same iteration.
// No turn is suspended between iterations, so saves hold none of this.
#pragma once

#include <cstdint>

#include "runtime/abi/context.h"

namespace gai::runtime {

// The points at which a turn can be suspended. Lifecycle has a function for each.
enum class Stage : uint8_t {
  // The option
  Review,
  Decide,
  Adopt,
  Preempt,
  AdvanceOption,
  WorkUntil,
  OptionTick,
  // The cursor at `Continuation::level`
  AdvanceBlock,
  Achieve,
  NextBranch,
  EndFork,
  Recover,
  // The task at that level
  ResumeCall,
  AdvanceTask,
  Start,
  Approach,
  Reach,
  Duration,
  Reached,
  Tick,
  Finish,
  Effects,
  // Endings
  FailTask,
  FailWork,
  CancelTasks,
  DropPlan,
  OptionHook,
  DropOption,
  Done,
};

// What a suspended turn waits for.
enum class Awaiting : uint8_t {
  Nothing,
  Writes,        // its hooks' writes have to land, since its next clause reads them
  Population,    // its spawns and despawns have to land too
  SerialFinish,  // contended actions finish one at a time: see abi::Action::is_contended
};

enum class Ending : uint8_t { Succeeded, Failed, Cancelled };

// A brain with several channels goes through them more than once: see channels.cpp.
enum class Pass : uint8_t {
  Only,  // the whole turn of a brain with one channel
  Decide,
  Preempt,
  Advance,
  Reclaim,  // the extra turn of the channels that have lost a claim
};

struct Branch;

struct Continuation {
  Stage stage = Stage::Review;
  Pass pass = Pass::Only;
  Awaiting awaiting = Awaiting::Nothing;
  bool may_decide = true;
  // Set for the extra turn of a brain that has lost a claim. It may choose and claim again, but starts no
  // action.
  bool only_claims = false;
  bool has_started_action = false;
  bool skips_decision = false;  // so that the next one sees what a goal's `finish` has written
  uint32_t channel = 0;
  uint32_t first_channel = 0;  // of the pass
  Branch* branch = nullptr;    // null for the channel's own, which moves with the Mind
  uint32_t level = 0;          // in that Branch

  // These are used while an option or a task is ending.
  uint32_t first_cancelled = 0;      // the level of the outermost task to cancel
  uint32_t kept_defers = 0;          // of the cursor at that level; the others run
  uint32_t failed_tasks = 0;         // how many of the Branch's tasks a failure concerns
  Stage after_cancel = Stage::Done;  // the next stage once those tasks are cancelled
  Stage after_ending = Stage::Done;  // the next stage once the option or its plan is dropped
  Ending ending = Ending::Cancelled;
  bool lacks_claim = false;  // the task fails because it could not get a claim
  const char* why = nullptr;
};

struct SuspendedTurn {
  uint64_t serial;
  abi::Ref cell;
  Continuation at;
  uint32_t draws;  // how many random numbers the turn has drawn
};

}  // namespace gai::runtime
