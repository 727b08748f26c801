// A Mind is all the state of one cell's brain: what it is running, its plan, its claims and its cooldowns. It
// is plain data in a column, and names actions and options by their index in the abi::Brain. All zeros is a
// brain that has not thought yet. Times are microseconds of the world's clock.
//
// mind_fields.h lists the fields for hashes, saves and validation, so a new field must be added there too.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/brain/branch.h"

namespace gai::runtime {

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

// What holds an option back after it has run.
struct OptionTimers {
  int64_t waits_until;
  int64_t penalty_began;
  float penalty;
  float penalty_seconds;
  Wait why;

  friend bool operator==(const OptionTimers&, const OptionTimers&) = default;
};

// What a channel keeps from one option to the next. A reload carries it over as a whole.
struct DecisionState {
  int64_t next_decision;  // 0 while there is no interval
  MaybeIndex previous;    // for the actions that start next
  // What other cells see of the channel. They are updated as the writes land.
  MaybeIndex shown_option;
  MaybeIndex shown_action;
  bool has_decided;
  bool must_decide;  // a decision is due, whatever the interval
};

// How far the running option has got. All zeros while none runs. A reload carries it over as a whole.
struct OptionProgress {
  MaybeIndex option;  // its record is the first in the records of `Channel::root`
  MaybeIndex offer;   // this and `object` are the job of a running work
  bool has_begun;     // it has its claims, and a goal has had its `start`
  bool is_committed;
  bool has_arrived;
  float held;     // the score that its `hold` remembers
  int32_t group;  // with which it last won, if that varies between its combinations or it preempts
  abi::Ref object;
  int64_t began;
  int64_t held_since;  // 0 without a `hold`
};

// Each channel decides by itself, and runs one option.
struct Channel : DecisionState, OptionProgress {
  Branch root;

  bool is_due(int64_t now) const { return next_decision <= now || must_decide; }
  void* option_record() const { return root.records.at(0); }
  Branch& parent_of(const Branch& branch) { return branch.parent != nullptr ? *branch.parent : root; }
};

// The parts of a Mind that many brains never need. They get a block of their own when one does.
struct MindExtras {
  ThinVector<OptionTimers> timers;  // none, or one for each option
  ThinVector<Cooldown> cooldowns;
  Records cooldown_records;
  ThinVector<FailedJob> failed_jobs;  // by ascending `object`
  ThinVector<GoalSearch> searches;
  ThinVector<uint32_t> shown_actions;  // all that have started, as others see them: see `shows_all_actions`
};

inline constexpr MindExtras kNoExtras{};
inline constexpr OptionTimers kNoTimers{};

struct Mind {
  MindExtras* own_extras;  // null until one is needed
  // The cell's standing in the queue for the decision budget.
  uint32_t iterations_waited;
  uint32_t queue_place;
  bool is_paused;
  MaybeIndex last_action;
  Channel main;

  bool has_extras() const { return own_extras != nullptr; }
  const MindExtras& extras() const { return has_extras() ? *own_extras : kNoExtras; }
  MindExtras& make_extras(std::pmr::memory_resource& blocks);
  const OptionTimers& timers(uint32_t option) const {
    return extras().timers.empty() ? kNoTimers : own_extras->timers[option];
  }
  OptionTimers& make_timers(const abi::Brain& brain, uint32_t option, std::pmr::memory_resource& blocks);

  // What depends on the script follows the Mind in its column: each option's best score at the last
  // decision, the other channels, and each channel's facts.
  float* scores() { return reinterpret_cast<float*>(this + 1); }
  Channel& channel(const abi::Brain& brain, size_t index) {
    return index == 0 ? main : other_channels(brain)[index - 1];
  }
  std::span<Channel> other_channels(const abi::Brain& brain) {
    void* first = offset_by(scores(), abi::scores_size(static_cast<uint32_t>(brain.options.size)));
    return {static_cast<Channel*>(first), brain.channels.size - 1};
  }
  uint64_t* facts(const abi::Brain& brain, size_t channel_index) {
    const std::span<Channel> others = other_channels(brain);
    return reinterpret_cast<uint64_t*>(others.data() + others.size()) + (channel_index * brain.fact_words());
  }
  Channel& channel_of_option(const abi::Brain& brain, uint32_t option) {
    return channel(brain, brain.options[option].channel);
  }
};

// Which clauses the one action of a sleeping brain still needs.
enum class TickPhase : uint8_t { None, Hosted, Approaching, Reached };

// How long a brain can do without a turn: see sleep.h. It has a column of its own, so that sleeping brains
// take little of the cache. It only saves work, so it is neither hashed nor saved. All zeros is awake.
struct Sleep {
  int64_t until;
  // A copy of what the clauses of that action are called with
  int64_t began;
  void* record;
  ShortIndex action;
  MaybeIndex previous;
  TickPhase phase;
  bool wakes_at_despawn;  // what it runs refers to a cell
};

template <typename Visit>
void for_each_channel(Mind& mind, const abi::Brain& brain, const Visit& visit) {
  visit(mind.main);
  for (Channel& channel : mind.other_channels(brain)) visit(channel);
}

template <typename Visit>
void for_each_branch(Mind& mind, const abi::Brain& brain, const Visit& visit) {
  for_each_channel(mind, brain, [&](Channel& channel) { for_each_branch(channel.root, visit); });
}

template <typename Visit>
void for_each_hold(Mind& mind, const abi::Brain& brain, const Visit& visit) {
  for_each_branch(mind, brain, [&](Branch& branch) {
    for (Hold& hold : branch.holds) visit(hold);
  });
}

// Whether `test` holds for any Branch of the Mind.
template <typename Test>
bool any_branch(Mind& mind, const abi::Brain& brain, const Test& test) {
  bool is_found = false;
  for_each_branch(mind, brain, [&](Branch& branch) { is_found = is_found || test(branch); });
  return is_found;
}

// Whether the cell holds the claim, or did until this turn.
inline bool has_claim(Mind& mind, const abi::Brain& brain, const ClaimKey& key) {
  return any_branch(mind, brain, [&](const Branch& branch) {
    return std::ranges::any_of(
        branch.holds, [&](const Hold& hold) { return hold.key == key && hold.state != HoldState::Asked; });
  });
}

// The compiler leaves room for 64-bit pointers. With narrower ones, the end of that room stays unused.
constexpr bool fills_room(size_t size, size_t room) {
  return sizeof(void*) == 8 ? size == room : size <= room;
}
static_assert(fills_room(sizeof(Channel), abi::kChannelSize) && fills_room(sizeof(Mind), abi::kMindSize) &&
              sizeof(Sleep) == abi::kSleepSize);

inline const abi::Type& record_type(const abi::Brain& brain, const Cooldown& cooldown) {
  return *(cooldown.is_of_option ? brain.options[cooldown.index].record
                                 : brain.actions[cooldown.index].record);
}

// Updates what other cells see of the brain. It allocates only if the script calls `is_doing`.
void show_progress(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);

// None of the following functions allocates or runs script code.
// The part of `show_progress` that every script needs.
void show_channels(Mind& mind, const abi::Brain& brain);
// Makes a decision due in all channels.
void require_decision(Mind& mind, const abi::Brain& brain);
// Ends whatever runs: in one channel, and in all. Claims and calls to the host are settled when the writes
// land.
void drop_option(Mind& mind, const abi::Brain& brain, Channel& channel, std::pmr::memory_resource& blocks);
void drop_options(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);
// For a migration, which counts the claims anew and tells the host of lost calls itself.
void forget_option(Mind& mind, const abi::Brain& brain, Channel& channel, std::pmr::memory_resource& blocks);
void drop_cooldowns(Mind& mind, const abi::Brain& brain, int64_t expired_by,
                    std::pmr::memory_resource& blocks);
void clear_plan(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
void free_search(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks);
// Moves all of a paused brain's times later by `time`, so that nothing expires during the pause.
void postpone(Mind& mind, const abi::Brain& brain, int64_t now, int64_t time);
// Frees all the memory of the Mind.
void free_mind(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
