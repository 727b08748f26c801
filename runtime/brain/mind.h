// A Mind is all the state of one cell's brain: what it is running, its plan, its claims and its cooldowns. It
// is plain data in a column, and names actions and options by their index in the abi::Brain. All zeros is a
// brain that has not thought yet. Times are microseconds of the world's clock.
//
// mind_fields.h lists the fields for hashes, saves and validation, so a new field must be added there too.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/abi/brain.h"
#include "runtime/brain/goal_search.h"
#include "runtime/brain/pool_vector.h"

namespace gai::runtime {

// An optional index. It is stored plus one, so that all zeros means none.
class MaybeIndex {
 public:
  MaybeIndex() = default;
  explicit MaybeIndex(uint32_t index) : successor_(index + 1) {}

  explicit operator bool() const { return successor_ != 0; }
  uint32_t operator*() const {
    GAI_ASSERT(successor_ != 0);
    return successor_ - 1;
  }
  friend bool operator==(MaybeIndex, MaybeIndex) = default;

 private:
  uint32_t successor_ = 0;
};

enum class TaskPhase : uint8_t {
  Due,
  Claiming,  // it starts once it has its claims
  Running,
  Reached,
  Finished,  // its `finish` has run, so it gets no `cancel`
};

// The step of a `do` that waits for a first step which an edit has removed. Adding 1 wraps it to step 0.
inline constexpr uint32_t kBeforeFirstStep = UINT32_MAX;

// An action that is under way.
struct Task {
  uint32_t action = 0;
  uint32_t record = 0;  // in `Mind::records`
  uint32_t step = 0;    // of its `do`
  MaybeIndex previous{};
  int64_t began = 0;
  int64_t finishes = 0;  // when its `duration` ends; set once it is reached
  TaskPhase phase = TaskPhase::Due;
  bool is_hosted = false;

  bool has_started() const { return phase >= TaskPhase::Running; }
};

// What is claimed: a cell as a whole, a pool on it, or the slots of one of its offers.
struct ClaimKey {
  static constexpr uint32_t kOffer = uint32_t{1} << 31;

  abi::Ref cell = 0;
  uint32_t pool = 0;  // a Symbol, or kOffer plus the offer's number

  friend bool operator==(const ClaimKey&, const ClaimKey&) = default;
};

// Asked and Released last only until the landing, so between iterations every Hold is Held.
enum class HoldState : uint8_t { Held, Asked, Released };

// A claim that a cell holds or has asked for.
struct Hold {
  ClaimKey key;
  int32_t slots;
  uint32_t depth;  // 0 for the option's claim, else the level of its task plus 1
  HoldState state;
  int32_t amount = 1;  // of the `slots`
};

// The reason for a cooldown.
enum class Wait : uint8_t {
  Rest,
  Retry,
  Claim,
  Probation,  // not left out yet, but it is if it faults again
  SearchLimit
};

// Keeps one variant of an action, or one combination of an option, from being chosen for a while.
struct Cooldown {
  int64_t until;
  uint32_t index;
  uint32_t record;  // in `Mind::cooldown_records`
  bool is_of_option;
  Wait why;
};

// A job that went wrong for this worker. Work takes it again only when no other job is open, so that a job
// which keeps failing cannot keep the worker from the rest.
struct FailedJob {
  abi::Ref object;
  uint32_t offer;   // in `Brain::actions`
  uint32_t option;  // the work that took it
  int64_t retry_at;
  // This stays 0 until the worker completes some job, so that it tries all the other jobs first, however long
  // an attempt takes.
  int64_t forgotten_at;
  // This is false if the offer was only withdrawn once, which is common and no reason to avoid the job.
  bool is_avoided;
};

// What an option keeps from one run to the next.
struct OptionState {
  int64_t waits_until;
  int64_t penalty_began;
  float penalty;
  float penalty_seconds;
  float score;  // its best at the last decision
  Wait why;
};

enum class Request : uint8_t { None, Pending, Refused };  // for claims

// The state of the call to the host for an extern action.
enum class HostedCall : uint8_t { None, Wanted, Open, Done, Failed };

// What a brain keeps from one option to the next. A reload carries it over as a whole.
struct DecisionState {
  int64_t next_decision;  // 0 while there is no interval
  MaybeIndex previous;    // for the actions that start next
  MaybeIndex last_action;
  // The cell's standing in the queue for the decision budget.
  uint32_t iterations_waited;
  uint32_t queue_place;
  bool has_decided;
  bool must_decide;  // a decision is due, whatever the interval
  bool is_paused;
};

// How far the running option has got. All zeros while none runs. A reload carries it over as a whole.
struct OptionProgress {
  MaybeIndex option;  // its record is the first in `Mind::records`
  uint32_t step;      // of its plan or `do`
  int64_t began;
  int64_t held_since;
  float held;  // the score that its `hold` remembers
  // The job of a running work.
  MaybeIndex offer;
  abi::Ref object;
  bool has_arrived;

  bool has_begun;  // it has its claims, and a goal has had its `start`
  Request request;
  bool may_be_cheaper;  // a search that went on for longer might have found a cheaper plan
};

// The fields that show that a brain has nothing to do come first, so skipping it reads one cache line.
struct Mind : DecisionState, OptionProgress {
  // The host's side of an extern action
  uint64_t token;
  uint32_t token_action;
  HostedCall call;
  bool owes_cancel;  // to the host, for `token`

  // What other cells see of this one. It is updated as the writes land.
  MaybeIndex shown_option;
  MaybeIndex shown_action;

  Records records;         // the option's, the plan's, then the tasks'
  PoolVector<Task> tasks;  // a stack, in which each task is a step of the one before
  PoolVector<PlannedStep> plan;
  PoolVector<Hold> holds;
  PoolVector<Cooldown> cooldowns;
  Records cooldown_records;
  PoolVector<FailedJob> failed_jobs;  // by ascending `object`
  PoolVector<GoalSearch> searches;

  // The option states and the facts follow the Mind in its column, since their sizes depend on the script.
  OptionState* option_states() { return reinterpret_cast<OptionState*>(this + 1); }
  uint64_t* facts(const abi::Brain& brain) {
    return reinterpret_cast<uint64_t*>(option_states() + brain.options.size);
  }

  bool is_due(int64_t now) const { return next_decision <= now || must_decide; }

  // Gives the innermost action that has started.
  MaybeIndex action() const {
    for (uint32_t level = tasks.size(); level-- > 0;) {
      if (tasks[level].has_started()) return MaybeIndex(tasks[level].action);
    }
    return {};
  }
};

static_assert(sizeof(Mind) == abi::kMindSize && sizeof(OptionState) == abi::kOptionStateSize);

inline const abi::Type& record_type(const abi::Brain& brain, const Cooldown& cooldown) {
  return *(cooldown.is_of_option ? brain.options[cooldown.index].record
                                 : brain.actions[cooldown.index].record);
}

// None of the following functions allocates or runs script code.
void pop_task(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void drop_plan(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);  // with no task left
// Ends whatever runs. Its claims and its call to the host are settled when the writes land.
void drop_option(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void drop_cooldowns(Mind& mind, const abi::Brain& brain, int64_t expired_by,
                    std::pmr::memory_resource& blocks);
void clear_plan(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void free_search(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
// Moves all of a paused brain's times later by `time`, so that nothing expires during the pause.
void postpone(Mind& mind, const abi::Brain& brain, int64_t now, int64_t time);
// Frees all the memory of the Mind.
void free_mind(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
