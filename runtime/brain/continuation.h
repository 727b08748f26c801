// Where a brain's turn stands. Most turns run from start to end in one go. One that cannot go on in the
// frozen world is suspended, and resumed later in the same iteration, so none of this is state that a save
// holds.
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
  AdvanceOption,
  WorkUntil,
  OptionTick,
  // The task at `Continuation::level`
  BeginStep,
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
  Writes,      // its hooks' writes to land, as its next clause reads them
  Population,  // the same, and also its spawns and despawns
  Turn,        // its turn among the cells that finish a contended action: see abi::Action::is_contended
};

enum class Ending : uint8_t { Succeeded, Failed, Cancelled };

struct Continuation {
  Stage stage = Stage::Review;
  Awaiting awaiting = Awaiting::Nothing;
  bool may_decide = true;
  // The turn of a brain that has lost a claim: it may choose and claim anew, but starts no action.
  bool only_claims = false;
  bool has_started_action = false;
  uint32_t level = 0;  // a place in `Mind::tasks`

  // While something ends
  uint32_t first_cancelled = 0;      // a level
  Stage after_cancel = Stage::Done;  // once the tasks from there on are cancelled
  Stage after_ending = Stage::Done;  // once the option or its plan is dropped
  Ending ending = Ending::Cancelled;
  bool lacks_claim = false;  // the task that fails
  const char* why = nullptr;
};

struct SuspendedTurn {
  uint64_t serial;
  abi::Ref cell;
  Continuation at;
  uint32_t draws;  // of random numbers so far
};

}  // namespace gai::runtime
