// A Turn is the context in which one cell's brain runs for one iteration. It calls the compiled clauses, and
// answers the questions that both Decision and Lifecycle ask: whether a claim is free, what blocks an action,
// and what is cooling down.
//
// The first fault sticks. After it no script code runs, conditions are false and numbers are 0, so callers
// need not check each call. Where the fault concerns only one candidate, `contain_fault` lets the turn go on.
#pragma once

#include <span>
#include <string>

#include "runtime/brain/brains.h"
#include "runtime/brain/running_block.h"
#include "runtime/world/guard.h"

namespace gai::runtime {

// What keeps an action from starting.
enum class Blocker : uint8_t {
  None,
  CellGone,
  NoVariant,
  When,
  Requires,
  ClaimedCellGone,
  NoSlots,
  AmountTooLarge,
  Claim,
  Fault
};

class Turn {
 public:
  // What the turns of one type's cells have in common, in one iteration.
  struct Batch {
    Batch(Worker& thread, uint32_t type);
    Mind& mind_at(int32_t row) const { return *static_cast<Mind*>(offset_by(minds, row * mind_size)); }

    Worker& worker;
    BrainScratch& brain_scratch;
    uint32_t cell_type;
    const abi::Brain& brain;
    void* minds;
    size_t mind_size;
    Sleep* sleeps;
    const uint64_t* serials;
    uint64_t stream_key;
    std::span<uint64_t> scored_ahead{};  // see score_ahead.h
  };

  // Begins a turn on the worker, with fresh scratch memory, step budget and random stream.
  Turn(const Batch& batch, int32_t cell_row);
  Turn(Worker& thread, uint32_t cell_type, int32_t cell_row) : Turn(Batch(thread, cell_type), cell_row) {}
  ~Turn() {
    worker.running_brain = nullptr;
    worker.stages_writes = false;
    worker.close_budget();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  Worker& worker;
  BrainScratch& brain_scratch;
  State& state;
  const abi::Brain& brain;
  Mind& mind;
  Sleep& sleep;
  Channel* channel;  // the one that is deciding or advancing, at first `main`
  uint32_t channel_index = 0;
  int32_t row;  // the row that clauses read: the cell's own, or a copy with the turn's writes applied
  const int64_t now;
  abi::Fault fault = 0;
  abi::Fault contained_fault = 0;  // the first one, to be reported as the turn ends

  // Clears the fault and returns it. Returns 0 if there is none, or if it is not recoverable and so must
  // stay.
  abi::Fault contain_fault();

  abi::Ref self() const { return state.cells.refs(worker.cell_type)[worker.row]; }
  Position position() const { return state.cells.position_at(worker.cell_type, row); }
  uint64_t serial() const { return state.cells.serials(worker.cell_type)[worker.row]; }
  std::pmr::memory_resource& blocks() const { return brains_of(state).blocks(); }
  const abi::Option& running_option() const { return brain.options[*channel->option]; }
  void select_channel(uint32_t index) {
    channel_index = index;
    channel = &mind.channel(brain, index);
  }

  // Clauses

  abi::Activity running_activity() const {
    const int64_t began = channel->has_begun ? channel->began : now;
    abi::Activity activity{row, 1,      channel->option_record(), facts(), began, name_of(channel->previous),
                           {},  nullptr};
    if (channel->offer) find_site(activity);
    return activity;
  }
  abi::Activity task_activity(const Task& task, void* record) const {
    return {row, 1, record, facts(), task.began, name_of(task.previous), {}, nullptr};
  }
  abi::Activity task_activity(const Branch& branch, const Task& task) const {
    return task_activity(task, branch.records.at(task.record));
  }
  // The Activity for trying a combination that is not running. All its facts are false.
  [[gnu::always_inline]] abi::Activity trial_activity(void* record) {
    if (no_facts_ == nullptr && brain.facts.size != 0) {
      no_facts_ = worker.scratch.take_array<uint64_t>(brain.fact_words());
      std::fill_n(no_facts_, brain.fact_words(), 0);
    }
    return {row, 0, record, no_facts_, now, 0, {}, nullptr};
  }

  void run(abi::Routine clause, const abi::Activity& activity, void* out = nullptr) {
    if (clause != nullptr && fault == 0) fault = clause(&worker, &activity, out);
  }
  template <typename T>
  T evaluate(abi::Routine clause, const abi::Activity& activity, T otherwise) {
    run(clause, activity, &otherwise);
    return fault == 0 ? otherwise : T{};
  }
  bool holds(abi::Routine condition, const abi::Activity& activity) {
    return evaluate(condition, activity, uint32_t{1}) != 0;
  }
  abi::Outcome hook(abi::Routine code, const abi::Activity& activity) {
    return evaluate(code, activity, abi::Outcome::GoOn);
  }
  // Evaluates a clause that gives seconds. The result is in microseconds, and never negative.
  int64_t duration(abi::Routine seconds, const abi::Activity& activity, int64_t otherwise);
  double draw_fraction();

  // These make a record of zeros, or a shallow copy of one, that lasts for the rest of the turn.
  void* new_record(const abi::Type& type) {
    constexpr size_t kUsualSize = 32;  // which is cleared without a call
    if (type.size <= kUsualSize) return std::memset(worker.scratch.take(kUsualSize), 0, kUsualSize);
    return std::memset(worker.scratch.take(type.size), 0, type.size);
  }
  void* new_record(const abi::Type& type, const void* initial) {
    void* record = worker.scratch.take(std::max(type.size, 1U));
    copy_bytes(record, initial, type.size);
    return record;
  }
  bool refers_to_gone(const abi::Type& type, const void* record) const {
    return holds_cells(type) && has_gone_field(type, record);
  }

  // Claims

  template <typename Declared>
  std::span<const abi::Claim> claims_of(const Declared& declared, const abi::Activity& activity) {
    if (declared.claims == nullptr) return {};
    auto* claims = worker.scratch.take_array<abi::Claim>(declared.claim_count);
    run(declared.claims, activity, claims);
    return {claims, fault == 0 ? declared.claim_count : 0};
  }
  // `activity` has the offer's record.
  ClaimRequest slot_of_offer(const abi::Offer& offer, const abi::Activity& activity);
  // Gives true for an action that is no offer.
  bool has_free_slot(const abi::Action& action, const abi::Activity& activity) {
    return action.offer == nullptr || is_free(slot_of_offer(*action.offer, activity));
  }
  // What this cell holds itself counts as free.
  bool is_free(const ClaimRequest& wanted) const;
  bool are_free(std::span<const abi::Claim> claims) const {
    return find_claim_blocker(claims) == Blocker::None;
  }
  Blocker find_claim_blocker(std::span<const abi::Claim> claims) const;

  // Actions

  enum class Claims : uint8_t { Count, Ignore };
  // `activity` has the action's whole record.
  Blocker find_blocker(const abi::Action& action, const abi::Activity& activity,
                       Claims claims = Claims::Count);
  // Finds the first variant that nothing blocks. The record of `activity` has the parameters, and gets the
  // bindings.
  Blocker choose_variant(const abi::Action& action, const abi::Activity& activity,
                         Claims claims = Claims::Count);
  // The same among the variants of an offer that have not failed lately. False if there is none.
  bool choose_untried_variant(const abi::Action& offer, const abi::Activity& activity, Claims claims);

  // Cooldowns

  const Cooldown* find_cooldown(bool is_of_option, uint32_t index, const void* record) const;
  void cool_down_variant(uint32_t action, const void* record, int64_t time, Wait why);
  void drop_expired_cooldowns();
  // Notes that a combination or a variant with bindings has faulted. If it has faulted before, it gets a
  // cooldown.
  void count_fault(bool is_of_option, uint32_t index, const void* record);
  void cool_down_combination(uint32_t option, const void* record, int64_t time, Wait why);
  void cool_down_option(uint32_t option, int64_t time, Wait why);
  float penalty_of(uint32_t option) const {
    const OptionTimers& timers = mind.timers(option);
    return timers.penalty == 0 ? 0 : faded_penalty(timers);
  }

 private:
  float faded_penalty(const OptionTimers& option) const;
  abi::Symbol name_of(MaybeIndex action) const {
    return action ? worker.literals[brain.actions[*action].literal] : 0;
  }
  uint64_t* facts() const { return brain.facts.size != 0 ? mind.facts(brain, channel_index) : nullptr; }
  void find_site(abi::Activity& activity) const;
  bool has_gone_field(const abi::Type& type, const void* record) const;
  bool is_for(const Cooldown& cooldown, bool is_of_option, uint32_t index, const void* record) const;
  void add_cooldown(Cooldown cooldown, const void* record);

  uint64_t* no_facts_ = nullptr;
};

[[gnu::always_inline]] inline Turn::Turn(const Batch& batch, int32_t cell_row)
    : worker(batch.worker),
      brain_scratch(batch.brain_scratch),
      state(worker.state),
      brain(batch.brain),
      mind(batch.mind_at(cell_row)),
      sleep(batch.sleeps[cell_row]),
      channel(&mind.main),
      row(cell_row),
      now(state.view.time) {
  const abi::View& view = state.view;
  worker.cell_type = batch.cell_type;
  worker.begin_turn(row);
  worker.target = 0;
  worker.frame = {.random_key = abi::cell_key(batch.stream_key, batch.serials[row], abi::as_word),
                  .draws = 0,
                  .depth_left = view.depth_limit,
                  .dt = view.dt};
  worker.open_budget(view.step_limit);
  worker.running_brain = &mind;
  worker.undo.forget();
}

// An attempt to do without a whole turn, which can be taken back.
class Shortcut {
 public:
  explicit Shortcut(const Turn& turn) : worker_(turn.worker), steps_allowed_(turn.worker.steps_allowed) {
    worker_.stages_writes = true;
  }

  void take_back() const {
    worker_.log.truncate(worker_.turn_start);
    worker_.undo.restore();
    worker_.open_budget(0);
    worker_.steps_allowed = steps_allowed_;
  }

 private:
  Worker& worker_;
  int64_t steps_allowed_;
};

// Whether the turn can go on after this fault. It cannot after it has run into a limit or was interrupted.
bool is_recoverable(abi::Fault fault);

inline constexpr int64_t kOneSecond = 1'000'000;
inline constexpr int64_t kActionRetry = kOneSecond;
inline constexpr int64_t kWorkRest = 2 * kOneSecond;
inline constexpr int64_t kWorkRetry = 5 * kOneSecond;

// What is left of `amount`, which falls linearly to 0 over `span` microseconds.
inline float decayed(float amount, int64_t passed, int64_t span) {
  if (passed >= span) return 0;
  return static_cast<float>(amount * (static_cast<double>(span - passed) / static_cast<double>(span)));
}

inline abi::Activity with_record(abi::Activity activity, void* record) {
  activity.record = record;
  return activity;
}

// Calls `accept` with each combination in the activity's record, until it gives true.
template <typename Accept>
void find_variant(Turn& turn, abi::Routine variants, const abi::Activity& activity, Accept accept) {
  struct VariantVisitor : abi::VariantVisitor {
    Turn& turn;
    Accept& test;
  };
  const auto visit = [](abi::VariantVisitor* base) -> uint32_t {
    const VariantVisitor& visitor = *static_cast<VariantVisitor*>(base);
    bool is_accepted = false;
    const abi::Problem problem = guarded([&] { is_accepted = visitor.test(); });
    if (problem != abi::Problem::None) visitor.turn.fault = abi::fault_at(0, problem);
    return is_accepted || visitor.turn.fault != 0;
  };
  VariantVisitor visitor{{visit}, turn, accept};
  if (turn.fault != 0) return;
  if (const abi::Fault fault = variants(&turn.worker, &activity, static_cast<abi::VariantVisitor*>(&visitor)))
    turn.fault = fault;
}

}  // namespace gai::runtime
