// What runs in a brain forms a tree of Branches. A Branch is a stack of tasks, in which each task is a step
// of the `do` of the one before. A channel has one Branch for its option, and `together` and `race` open more
// under the innermost task. Like all of a Mind, a Branch is plain data, and all zeros is an empty one.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/abi/brain.h"
#include "runtime/brain/goal_search.h"
#include "runtime/brain/pool_vector.h"
#include "runtime/brain/thin_vector.h"

namespace gai::runtime {

// The number of an action, an option, a node or a `defer`. It is narrow because every cell keeps many.
using ShortIndex = uint16_t;
inline ShortIndex shortened(uint32_t index) {
  GAI_ASSERT(index <= abi::kMostBrainParts);
  return static_cast<ShortIndex>(index);
}

// An optional ShortIndex. It is stored plus one, so that all zeros means none.
class MaybeIndex {
 public:
  MaybeIndex() = default;
  explicit MaybeIndex(uint32_t index) : successor_(shortened(index + 1)) {}

  explicit operator bool() const { return successor_ != 0; }
  uint32_t operator*() const {
    GAI_ASSERT(successor_ != 0);
    return successor_ - 1U;
  }
  friend bool operator==(MaybeIndex, MaybeIndex) = default;

 private:
  ShortIndex successor_ = 0;
};

enum class CursorState : uint8_t {
  Starting,  // none of the block has run
  Waiting,   // for the step at its node
  Ended,     // it goes on with what follows its node
  Moving,    // its node is about to run; only within a turn
  Finished,
};

// How far a `do` has got.
struct Cursor {
  ShortIndex node = 0;
  ShortIndex defers = 0;  // those still to run, as in `abi::Node::defers`; between turns, those of its node
  CursorState state = CursorState::Starting;

  bool is_at_node() const { return state != CursorState::Starting && state != CursorState::Finished; }
};

enum class TaskPhase : uint8_t {
  Due,
  Claiming,  // it starts once it has its claims
  Running,
  Reached,
  Finished,  // its `finish` has run, so it gets no `cancel`
};

// An action that is under way.
struct Task {
  ShortIndex action = 0;
  MaybeIndex previous{};
  uint32_t record = 0;  // in `Branch::records`; the locals of its `do` follow it
  Cursor cursor{};
  TaskPhase phase = TaskPhase::Due;
  bool is_hosted = false;
  int64_t began = 0;
  int64_t finishes = 0;  // when its `duration` ends; set once it is reached

  bool has_started() const { return phase >= TaskPhase::Running; }
};

// What is claimed: a cell as a whole, a pool on it, or the slots of one of its offers.
struct ClaimKey {
  static constexpr uint32_t kOffer = uint32_t{1} << 31;

  abi::Ref cell = 0;
  uint32_t pool = 0;  // a Symbol, or kOffer plus the offer's number

  bool is_of_offer() const { return (pool & kOffer) != 0; }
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
  // Another branch or channel of the cell has the same claim. This one then counts for nothing, until that
  // ends. While it is asked for, this says that it is for one slot, and so may be shared.
  bool is_shared = false;
  // An action asked for it on behalf of its first step. It moves into each step that begins, until it reaches
  // the one whose `claims` names it, and so ends with that step.
  bool is_early = false;
};

enum class Request : uint8_t { None, Pending, Refused };  // for claims

// The state of the call to the host for an extern action.
enum class HostedCall : uint8_t { None, Wanted, Open, Done, Failed };

enum class BranchStatus : uint8_t {
  Running,
  Leaving,  // it has failed or said `done`, and so is cancelled before the others; only within a turn
  Ended,
};

// A level is a task's place in `tasks`. The cursor at a level is that of the `do` which runs that task: the
// Branch's own at level 0, and else that of the task before.
struct Branch {
  Request request;
  HostedCall call;   // of the innermost task
  bool owes_cancel;  // to the host, for `token`
  BranchStatus status;
  Cursor cursor;
  bool may_be_cheaper;  // a search that went on for longer might have found a cheaper plan
  bool has_acted;       // an action has run in it in this turn; it means nothing between turns
  uint32_t plan_step;
  ShortIndex token_action;
  PoolVector<Task> tasks;
  // In a channel's own Branch the option's and the locals of its `do`; then the plan's, and the tasks'.
  Records records;
  ThinVector<Hold> holds;
  ThinVector<PlannedStep> plan;
  // Those of the fork at the innermost cursor. All of its capacity holds Branches, which keep their memory
  // from one fork to the next.
  ThinVector<Branch> children;
  Branch* parent;    // null for a channel's own Branch and its children, since a Mind can move
  int64_t wakes_at;  // when the `wait` at the innermost cursor ends
  uint64_t token;

  Cursor& cursor_at(uint32_t level) { return level == 0 ? cursor : tasks[level - 1].cursor; }
  const Cursor& cursor_at(uint32_t level) const { return level == 0 ? cursor : tasks[level - 1].cursor; }
  // With those that are closed, whose claims and host calls may still have to be settled.
  std::span<Branch> all_children() const { return {children.begin(), children.capacity()}; }
  // Whether it wants a claim, or has news for the host.
  bool has_request() const {
    return request == Request::Pending || owes_cancel || call == HostedCall::Wanted;
  }

  // Gives the innermost action that has started, in the first branch that has one.
  MaybeIndex action() const {
    if (const MaybeIndex inner = children.empty() ? MaybeIndex() : action_in_children()) return inner;
    for (uint32_t level = tasks.size(); level-- > 0;) {
      if (tasks[level].has_started()) return MaybeIndex(tasks[level].action);
    }
    return {};
  }
  MaybeIndex action_in_children() const;
};

// Calls `visit` for the Branch and then for those below it, in source order. A closed one has no tasks.
template <typename Tree, typename Visit>
void for_each_branch(Tree& branch, const Visit& visit);

template <typename Visit>
[[gnu::noinline]] void for_each_branch_below(const Branch& branch, const Visit& visit) {
  for (Branch& child : branch.all_children()) for_each_branch(child, visit);
}

template <typename Tree, typename Visit>
void for_each_branch(Tree& branch, const Visit& visit) {
  visit(branch);
  if (branch.children.has_block()) for_each_branch_below(branch, visit);
}

// Adds the record of an action or an option, and zeros for the locals of its `do`. Gives the record's place.
template <typename Declared>
uint32_t push_record(Records& records, const Declared& declared, const void* value,
                     std::pmr::memory_resource& blocks) {
  if (declared.block.locals == nullptr) return records.push(*declared.record, value, blocks);
  records.reserve(Records::words_in(*declared.record) + Records::words_in(*declared.block.locals), blocks);
  const uint32_t place = records.push(*declared.record, value, blocks);
  records.push_zero(*declared.block.locals);
  return place;
}

template <typename Declared>
void pop_record(Records& records, const Declared& declared, uint32_t place,
                std::pmr::memory_resource& blocks) {
  if (declared.block.locals != nullptr)
    records.pop(*declared.block.locals, place + Records::words_in(*declared.record), blocks);
  records.pop(*declared.record, place, blocks);
}

// Gives the Branch so many children, which have not started. `is_of_channel` says that it is a channel's own.
void open_children(Branch& branch, bool is_of_channel, uint32_t count, std::pmr::memory_resource& blocks);

// None of the following functions allocates or runs script code.
void release_holds(Branch& branch, uint32_t from_depth);
void pop_task(Branch& branch, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void drop_plan(Branch& branch, const abi::Brain& brain,
               std::pmr::memory_resource& blocks);  // with no task left
// Ends all that runs in it. Its claims and its calls to the host are settled when the writes land.
void drop_steps(Branch& branch, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void free_branch(Branch& branch, std::pmr::memory_resource& blocks);  // once nothing runs in it

}  // namespace gai::runtime
