// How the runtime calls the clauses and hooks of a brain, and what it is told about the world that they read.
#pragma once

#include "runtime/abi/context.h"

namespace gai::abi {

// The running or proposed action or option that a clause is called for.
struct Activity {
  int32_t row;       // of the cell whose brain this is
  uint32_t running;  // the value of the script's word `running`
  void* record;      // the parameters and bindings of its action or option
  uint64_t* facts;
  int64_t began;  // the time from which `elapsed` counts
  Symbol previous;
  float site[3];
  void* locals;  // of its `do`, for the code of that
};

// A clause or a hook. It runs with `Context::frame`, and puts its value in `out`: a uint32_t for a condition,
// a float for a number, an Outcome for a hook. It is null where the script leaves the clause out.
using Routine = Fault (*)(Context*, const Activity*, void* out);

// How a hook ended. A hook that ends without `done` or `fail` leaves `out` as it was.
enum class Outcome : uint32_t {
  GoOn,
  Done,
  Fail,
  // Only the code of a `do` gives these.
  Otherwise,  // its condition is false
  Break,
  Continue,
};

// A piece of the script, for explanations.
struct Phrase {
  const char* text;
  uint32_t site;
};

// The points in the life of an action or an option at which script code runs. Each is a bit of a mask.
enum class ClauseKind : uint32_t {
  // What decides whether it may begin: an option's scoring and search, an action's `for`, `when`, `requires`
  // and `claims`, or the code of a `do` up to its next step.
  Entry = 1 << 0,
  Start = 1 << 1,
  Until = 1 << 2,
  Duration = 1 << 3,
  Reached = 1 << 4,
  Tick = 1 << 5,
  Finish = 1 << 6,
  Effects = 1 << 7,
  Cancel = 1 << 8,
  Cooldown = 1 << 9,  // `retry`, `rest` and `penalty`
};

// A part of the world that a hook can change, as one number.
enum class PartKind : uint32_t {
  Member,    // a var of any cell, by `Column::member`
  Global,    // by its place in `Module::globals`
  Graph,     // its edges and refs
  Spawns,    // which cells of a type there are
  Despawns,  // which cells of a type there are, and the stored references to them
};
inline constexpr uint32_t kPartKindShift = 28;

constexpr uint32_t world_part(PartKind kind, uint32_t index) {
  return static_cast<uint32_t>(kind) << kPartKindShift | index;
}

// The clauses that read one part of the world, also through lazy vals and functions. A table of these is
// sorted by `part`, and lists only what some hook changes. It tells the runtime when a clause
// has to be shown what an earlier hook wrote.
struct Read {
  uint32_t part;
  uint32_t by_any;               // a mask of ClauseKinds
  uint32_t of_others;            // those of them that may read it in a cell other than the brain's own
  uint32_t of_own_by_reference;  // those of these for which that cell may turn out to be its own after all
};

}  // namespace gai::abi
