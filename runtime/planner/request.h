// What a brain asks of the planner, and what it gets back.
#pragma once

#include <limits>
#include <span>

#include "runtime/abi/planning.h"
#include "runtime/values/names.h"

namespace gai::runtime {

// Planning is counted in units of work, each of which takes about 4 ns. The count follows from the problem
// alone: a search is charged the same on every thread and tier, and whether or not its outcome was cached.
using PlanningWork = int64_t;
inline constexpr PlanningWork kEndlessWork = std::numeric_limits<PlanningWork>::max() / 4;

struct PlanStep {
  uint32_t action;       // among all the actions of the cell's type, in source order
  const void* bindings;  // a struct of the action's bindings; its lists last for the turn
  float cost;
};

// Why an action takes no part in a search.
enum class Exclusion : uint8_t {
  None,
  Unplanned,
  NoVariant,
  ClaimTaken,
  Retrying,
  InfiniteCost,
  NoFreeSlot,
  Running
};

// Leaves out variants of actions, such as those that wait to retry or whose claims are taken.
class VariantFilter {
 public:
  // Is asked once a search about each variant that passes `when` and could matter.
  virtual Exclusion exclusion_of(uint32_t action, const void* bindings) = 0;
  // See abi::PlanState::offer_objects. The list lasts until grounding ends.
  virtual abi::List offer_objects(uint32_t action) = 0;

 protected:
  ~VariantFilter() = default;
};

class StepMatcher {
 public:
  virtual bool is_step(const PlanStep& step, uint32_t action, const void* bindings) const = 0;

 protected:
  ~StepMatcher() = default;
};

// What the planner needs to know of the world besides its variables.
class PlanningWorld {
 public:
  // From the planning cell; 0 if either has no position.
  virtual float distance_to(abi::Ref cell) const = 0;
  virtual const Names& names() const = 0;
  virtual size_t site_count() const = 0;

 protected:
  ~PlanningWorld() = default;
};

class SearchLog {
 public:
  // The search expands a state. `step` led there from the `parent`-th state that it expanded, counting from
  // 0; it is null for the first. `estimate` is a lower bound of the cost that is left.
  virtual void expanded(uint32_t parent, const PlanStep* step, float cost, float estimate) = 0;

 protected:
  ~SearchLog() = default;
};

struct PlanRequest {
  const abi::Domain* domain = nullptr;
  const PlanningWorld* world = nullptr;
  int32_t row = 0;
  const void* bindings = nullptr;   // a struct of the goal's
  const uint64_t* facts = nullptr;  // null if all are false
  bool running = false;             // what `running` says in `wants`
  VariantFilter* filter = nullptr;  // null is faster, if nothing is left out and the goal takes no offers
  SearchLog* log = nullptr;
  PlanningWork allowance = kEndlessWork;
  size_t most_bytes = 0;         // of states, or of variants; a search that needs more has reached its limit
  uint64_t known_failure = 0;    // the fingerprint of a problem that need not be searched again, or 0
  uint32_t narrowing = 0;        // of a captured problem: see narrowing.h
  bool stops_at_fault = false;   // also at one that concerns only one variant
  bool expects_failure = false;  // so it tries to prove that before it searches
  bool wants_obstacle = false;
};

enum class PlanStatus : uint8_t {
  Found,
  AlreadyMet,
  NoPlan,
  LimitReached,
  Faulted,
  Unfinished,  // it takes more work than it has been allowed
  Unchanged,   // the problem is the request's known failure
};

// A condition as the source has it.
struct ConditionText {
  const char* text = nullptr;
  uint32_t site = 0;
};

// Why there is no plan: a part of `wants`, or of a `requires` on the way to it, that cannot be met.
struct Obstacle {
  enum class Kind : uint8_t {
    None,
    NoAchiever,        // no action of the search changes what `condition` reads, or none in its favour
    AchieversBlocked,  // those that do can never start
    NeverTrue,         // some can, but no series of them makes it true
    NeverTogether,     // not at the same time as `other`, or as the rest of its clause if that has no text
    Shortage,          // `condition` guards something that runs out before the goal is reached
  };

  Kind kind = Kind::None;
  ConditionText condition{};
  ConditionText other{};
  // Unless this is None, `action` writes what the condition reads, but was left out.
  Exclusion exclusion = Exclusion::None;
  uint32_t action = 0;
};

struct PlanOutcome {
  PlanStatus status = PlanStatus::NoPlan;
  std::span<const PlanStep> steps{};  // if it is Unfinished, the best plan so far
  float cost = 0;
  bool is_cheapest = true;  // false if a limit came before the proof
  uint32_t expanded = 0;
  PlanningWork work = 0;
  // Of a problem without a plan: a hash of all that the search read. 0 if it read what cannot be hashed.
  uint64_t fingerprint = 0;
  Obstacle obstacle{};  // for NoPlan, if it was wanted
  // For Faulted. With another status it is the first fault in a variant, which that ruled out.
  abi::Fault fault = 0;
};

}  // namespace gai::runtime
