// All the state of one cell's brain: plain data in a column, which names actions and options by their place
// in the abi::Brain. All zeros is a brain that has not thought yet. Times are microseconds of the world's
// clock. mind_fields.h describes it for hashes and saves.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/abi/brain.h"
#include "runtime/brain/goal_search.h"
#include "runtime/brain/pool_vector.h"

namespace gai::runtime {

// An index, or none, which is all zeros.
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

// Where a `do` stands while it waits for a first step that an edit has removed. One further is 0.
inline constexpr uint32_t kBeforeFirstStep = UINT32_MAX;

// An action that is under way.
struct Task {
  uint32_t action = 0;
  uint32_t record = 0;  // in `Mind::records`
  uint32_t step = 0;    // of its `do`
  MaybeIndex previous{};
  int64_t began = 0;
  int64_t finishes = 0;  // once it is reached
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

// Between iterations every hold is Held.
enum class HoldState : uint8_t { Held, Asked, Released };

struct Hold {
  ClaimKey key;
  int32_t slots;
  uint32_t depth;  // 0 if it is the option's, else how many tasks there are up to its own
  HoldState state;
};

// Why something is left out for a while.
enum class Wait : uint8_t {
  Rest,
  Retry,
  Claim,
  Probation,  // not left out yet, but it is if it faults again
  SearchLimit
};

// A variant of an action, or a combination of an option, that is left out.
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
  // 0 until the worker completes some job. However long an attempt takes, it thus gets to try all the others.
  int64_t forgotten_at;
  // False after the offer was merely withdrawn once, which is usual and held against no job.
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

// The conversation with the host about an extern action.
enum class HostedCall : uint8_t { None, Wanted, Open, Done, Failed };

// What a brain keeps from one option to the next. A reload carries it over as a whole.
struct DecisionState {
  int64_t next_decision;  // 0 while there is no interval
  MaybeIndex previous;    // for the actions that start next
  MaybeIndex last_action;
  // In the queue for decisions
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
  // Work
  MaybeIndex offer;
  abi::Ref object;
  bool has_arrived;

  bool has_begun;  // it has its claims, and a goal has had its `start`
  Request request;
  bool may_be_cheaper;  // a search that went on for longer might have found a cheaper plan
};

// What tells that a brain has nothing to do lies in the first cache line.
struct Mind : DecisionState, OptionProgress {
  // The host's side of an extern action
  uint64_t token;
  uint32_t token_action;
  HostedCall call;
  bool owes_cancel;  // to the host, for `token`

  // As of the last landing, for other cells.
  MaybeIndex shown_option;
  MaybeIndex shown_action;

  Records records;         // the option's, the plan's, then the tasks'
  PoolVector<Task> tasks;  // each a step of the one before
  PoolVector<PlannedStep> plan;
  PoolVector<Hold> holds;
  PoolVector<Cooldown> cooldowns;
  Records cooldown_records;
  PoolVector<FailedJob> failed_jobs;  // by ascending `object`
  PoolVector<GoalSearch> searches;

  // The rest of its entry in the column.
  OptionState* option_states() { return reinterpret_cast<OptionState*>(this + 1); }
  uint64_t* facts(const abi::Brain& brain) {
    return reinterpret_cast<uint64_t*>(option_states() + brain.options.size);
  }

  bool is_due(int64_t now) const { return next_decision <= now || must_decide; }

  // The innermost that has started.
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

// Each of these takes no memory and runs no script code.
void pop_task(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void drop_plan(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);  // with no task left
// Ends whatever runs. Its claims and its call to the host are settled when the writes land.
void drop_option(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void drop_cooldowns(Mind& mind, const abi::Brain& brain, int64_t expired_by,
                    std::pmr::memory_resource& blocks);
void clear_plan(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void free_search(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
// For a paused brain: moves all its moments `time` later, so that nothing runs out meanwhile.
void postpone(Mind& mind, const abi::Brain& brain, int64_t now, int64_t time);
// Gives back all its memory.
void free_mind(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
