// The state machine that runs a brain's turn, for goals, choices and work alike. In each iteration it ends a
// goal that is met, then whatever is no longer valid, decides if a decision is due, and advances the action.
//
// It does so for one channel at a time, and within that is at one Place in the tree of Branches.
//
// Each Stage has a function that does its part and gives the next Stage. One that cannot run yet, because its
// clause would read a write that has to land first, says what it awaits and gives its own Stage. The turn is
// then suspended, and later goes on there. A stage that meets a fault also gives its own.
#pragma once

#include <optional>

#include "runtime/brain/own_writes.h"
#include "runtime/brain/turn.h"

namespace gai::runtime {

class Lifecycle {
 public:
  // It goes on from `at`, whose channel the turn must have selected, and keeps that up to date.
  Lifecycle(Turn& turn, Continuation& at)
      : turn_(turn),
        mind_(turn.mind),
        brain_(turn.brain),
        at_(at),
        channel_(turn.channel),
        branch_(at.branch != nullptr ? at.branch : &channel_->root),
        awaited_(at.awaiting) {
    at_.awaiting = Awaiting::Nothing;
  }

  // Runs until the turn is over, is suspended or has faulted. Gives whether anything has changed that others
  // will see.
  bool run();
  // Gives the reason why the next turn will cancel the running option's actions, or null. It changes nothing.
  const char* why_it_will_end();

 private:
  struct EffectMark {
    EffectLog::Mark logged{};
    size_t staged = 0;
  };
  // Why something that runs cannot go on: the task at the place, or else the block there.
  struct Flaw {
    const char* reason = nullptr;
    Place place{};
    bool is_of_task = false;
  };

  // lifecycle.cpp
  bool run_channel();
  void commit_by_despawns(size_t first_effect);
  Stage run_stage(Stage stage);
  bool excuse_fault();
  void remember_fault();
  // Lets the clause see what the turn has written. Gives true if the turn must be suspended for that.
  bool must_wait(abi::Array<abi::Read> reads, abi::ClauseKind clause) {
    return turn_.worker.turn_effects != 0 && reads.size != 0 &&
           catch_up(find_pending_writes(turn_, reads, clause));
  }
  bool catch_up(PendingWrites pending);
  // Finds the pending writes that the scoring or the search of an option reads. Null stands for all options.
  PendingWrites find_writes_under_decision(const abi::Option* option) const;
  // A hook that faults leaves no effects, even if the fault is then excused.
  abi::Outcome run_hook(abi::Routine hook, const abi::Activity& activity);
  EffectMark mark_effects() const { return {turn_.worker.log.mark(), turn_.worker.undo.entries().size()}; }
  void drop_effects_since(const EffectMark& mark);

  // channels.cpp
  bool is_preempted() const;
  bool enter_first_channel();
  bool enter_next_channel();
  bool enter_channel(uint32_t index, Pass pass);
  Stage preempt();
  bool contain_in_channel();

  // review.cpp
  Stage review();
  bool has_lost_bound_cell() const;
  const char* why_option_is_invalid() const;
  const char* why_offer_is_invalid();
  const char* why_task_is_invalid(Branch& branch, uint32_t level);
  bool has_lost_claimed_cell(const Branch& branch, uint32_t depth) const;
  bool block_lacks_cell(Place place) const;
  Flaw find_flaw_in(Branch& branch);
  Flaw find_flaw_below(Branch& branch);
  Flaw find_flaw_around(Branch& branch);
  Stage review_steps();
  bool claim_another_variant();
  Stage give_up_task(const char* reason);
  bool next_plan_step_is_blocked(const Branch& branch);
  bool option_when_holds();
  bool when_still_holds();
  Stage abandon_option();

  // options.cpp
  Stage decide();
  Stage challenge_preemption();
  Stage replace_option();
  void renew_hold(const Candidate& winner);
  const char* why_it_has_lost();
  Stage adopt();
  bool perform_at_once(const Candidate& winner);
  void adopt_plan(const Candidate& winner, Branch& branch);
  void push_plan_step();
  Stage advance_option();
  bool next_action_has_claims() const;
  void ask_for_first_steps();
  Stage advance_goal();
  Stage end_goal(abi::Outcome outcome);
  Stage work_until();
  Stage arrive();
  Stage option_tick();
  Stage end_plan_step();

  // blocks.cpp
  abi::Activity activity_in(const RunningBlock& block) const;
  void run_in_block(const RunningBlock& block, abi::Routine code, uint32_t site, void* result);
  bool run_defer(Place place);
  Stage advance_block();
  bool must_wait_at(const abi::Node& node);
  Stage start_block(const RunningBlock& block);
  Stage run_block(const RunningBlock& block);
  abi::Outcome pass_node(const RunningBlock& block, const abi::Node& node);
  void commit();
  Stage begin_step(const RunningBlock& block, const abi::Node& step);
  Stage begin_call(const RunningBlock& block, const abi::Node& call);
  Stage resume_call();
  Stage keep_waiting();
  std::optional<bool> test_condition(const RunningBlock& block, const abi::Node& step);
  Stage check_step(const RunningBlock& block, const abi::Node& step);
  Stage end_step();
  Stage end_block(const RunningBlock& block, const abi::Node& end);
  Stage finish_block_early(const RunningBlock& block);

  // achieve.cpp
  Stage begin_achieve(const abi::Node& step);
  Stage achieve();
  bool plan_for_step(const RunningBlock& block, const abi::Node& step, Branch& follower);

  // forks.cpp
  Stage begin_fork(const abi::Node& fork);
  Stage resume_fork();
  Stage enter_branch(uint32_t first);
  uint32_t leave_branch();
  Stage next_branch();
  Stage end_branch(const abi::Block& code, uint32_t start);
  Stage end_fork();
  void leave_for(Place outer);

  // tasks.cpp
  void push_task(uint32_t action, const void* record);
  Stage enter_level(uint32_t level);
  Stage begin_offer();
  Stage begin_action(uint32_t action, const abi::Activity& activity);
  Stage advance_task();
  Stage start();
  Stage approach();
  Stage reach();
  Stage duration();
  Stage reached();
  Stage stay();
  Stage tick();
  Stage leave_level();
  Stage jump(abi::Outcome outcome);
  bool requirements_hold();
  Stage finish();
  Stage effects();
  void ask(const ClaimRequest& wanted);
  void ask(std::span<const abi::Claim> claims);

  // endings.cpp. The first six begin an ending, and the rest are its stages.
  Stage fail(const char* why, bool lacks_claim = false);
  Stage fail_block(const char* why);
  Stage lose_step(const char* why, Ending ending = Ending::Cancelled);
  Stage lose_tasks(const char* why, Ending ending = Ending::Cancelled);
  Stage end_option(Ending ending, const char* why);
  Stage cancel_from(uint32_t level, const char* why, Stage then, uint32_t kept_defers = 0);
  Place find_try() const;
  template <typename Visit>
  void for_each_failing(Place innermost, Place outermost, const Visit& visit);
  Stage fail_task();
  Stage fail_work();
  Stage cancel_tasks();
  bool cancel_innermost(Branch& branch);
  Stage recover();
  Stage give_up_plan();
  Stage option_hook();
  Stage give_up_option();
  void add_penalty(const abi::Option& option, const abi::Activity& activity);

  Place place() const { return {branch_, at_.level}; }
  void go_to(Place place) {
    branch_ = place.branch;
    at_.branch = is_in_root() ? nullptr : branch_;
    at_.level = place.level;
  }
  bool is_in_root() const { return branch_ == &channel_->root; }
  // Whether the place is that of the steps of an `achieve`'s plan.
  bool is_in_achieve(Place place) const {
    return place.level == 0 && place.branch != &channel_->root && !place.branch->plan.empty();
  }
  bool is_at_option() const { return at_.level == 0 && is_in_root(); }
  Task& task() const { return branch_->tasks[at_.level]; }
  const abi::Action& action() const { return brain_.actions[task().action]; }
  abi::Activity activity() const { return turn_.task_activity(*branch_, task()); }
  // The code of an offer cannot run once its object is gone.
  bool has_self(const abi::Action& action, const void* record) const {
    return action.offer == nullptr || turn_.state.cells.is_alive(load<abi::Ref>(record));
  }
  bool is_running(abi::OptionKind kind) const { return turn_.running_option().kind == kind; }

  Turn& turn_;
  Mind& mind_;
  const abi::Brain& brain_;
  Continuation& at_;
  Channel* channel_;
  Branch* branch_;
  Awaiting awaited_;  // Nothing unless the turn has been resumed
  bool may_finish_contended_ = awaited_ == Awaiting::SerialFinish;
  // Whether the brain has decided since the turn began or was resumed, and so in the world as it is now.
  bool has_decided_ = false;
  const Candidate* winner_ = nullptr;
  // What `Worker::turn_effects` was at the decision, and when the row was last copied.
  int64_t effects_at_decision_ = 0;
  int64_t effects_in_copy_ = 0;
  EffectMark channel_start_{};  // where the channel's part of the pass began; set only if there are several
  bool has_changed_ = false;
  bool has_waited_ = false;  // some `wait` goes on, so the brain may be able to sleep
};

}  // namespace gai::runtime
