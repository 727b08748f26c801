// The state machine that runs a brain's turn, for goals, choices and work alike. In each iteration it ends a
// goal that is met, then whatever is no longer valid, decides if a decision is due, and advances the action.
//
// An option runs a stack of tasks. A level is a task's place in it, from 0 for the option's own step.
//
// Each Stage has a function that does its part and gives the next Stage. One that cannot run yet, because its
// clause would read a write that has to land first, says what it awaits and gives its own Stage. The turn is
// then suspended, and later goes on there. A stage that meets a fault also gives its own.
#pragma once

#include "runtime/brain/own_writes.h"
#include "runtime/brain/turn.h"

namespace gai::runtime {

class Lifecycle {
 public:
  // It goes on from `at`, and keeps that up to date.
  Lifecycle(Turn& turn, Continuation& at)
      : turn_(turn), mind_(turn.mind), brain_(turn.brain), at_(at), awaited_(at.awaiting) {
    at_.awaiting = Awaiting::Nothing;
  }

  // Runs until the turn is over, is suspended or has faulted. Gives whether anything has changed that others
  // will see.
  bool run();
  // Gives the reason why the next turn will cancel the running option's actions, or null. It changes nothing.
  const char* why_it_will_end();

 private:
  // lifecycle.cpp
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

  // review.cpp
  Stage review();
  const char* why_option_is_invalid() const;
  const char* why_offer_is_invalid();
  const char* why_task_is_invalid(uint32_t level);
  bool has_lost_claimed_cell(uint32_t depth) const;
  Stage review_tasks();
  bool claim_another_variant(uint32_t level);
  Stage give_up_task(uint32_t level, const char* reason);
  bool next_plan_step_is_blocked();
  bool option_when_holds();
  bool when_still_holds();
  Stage abandon_option();

  // options.cpp
  Stage decide();
  const char* why_it_has_lost();
  void schedule_decision();
  void follow_think_interval();
  Stage adopt();
  bool perform_at_once(const Candidate& winner);
  void adopt_plan(const Candidate& winner);
  Stage advance_option();
  bool next_action_has_claims() const;
  void ask_for_first_steps();
  Stage advance_goal();
  Stage end_goal(abi::Outcome outcome);
  Stage work_until();
  Stage arrive();
  Stage option_tick();
  Stage option_step_finished();

  // tasks.cpp
  void push_task(uint32_t action, const void* record);
  Stage enter_level(uint32_t level);
  Stage begin_step();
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

  // endings.cpp. The first four begin an ending, and the rest are its stages.
  Stage fail(uint32_t level, const char* why, bool lacks_claim = false);
  Stage lose_tasks(const char* why, Ending ending = Ending::Cancelled);
  Stage end_option(Ending ending, const char* why);
  Stage cancel_from(uint32_t level, const char* why, Stage then);
  Stage fail_task();
  Stage fail_work();
  Stage cancel_tasks();
  Stage give_up_plan();
  Stage option_hook();
  Stage give_up_option();
  void add_penalty(const abi::Option& option, const abi::Activity& activity);

  const abi::Action& action_at(uint32_t level) const { return brain_.actions[mind_.tasks[level].action]; }
  abi::Activity activity_at(uint32_t level) const { return turn_.task_activity(mind_.tasks[level]); }
  Task& task() const { return mind_.tasks[at_.level]; }
  const abi::Action& action() const { return action_at(at_.level); }
  bool is_running(abi::OptionKind kind) const { return turn_.running_option().kind == kind; }

  Turn& turn_;
  Mind& mind_;
  const abi::Brain& brain_;
  Continuation& at_;
  Awaiting awaited_;  // Nothing unless the turn has been resumed
  bool may_finish_contended_ = awaited_ == Awaiting::SerialFinish;
  // Whether the brain has decided since the turn began or was resumed, and so in the world as it is now.
  bool has_decided_ = false;
  const Candidate* winner_ = nullptr;
  // What `Worker::turn_effects` was at the decision, and when the row was last copied.
  int64_t effects_at_decision_ = 0;
  int64_t effects_in_copy_ = 0;
  bool has_changed_ = false;
};

}  // namespace gai::runtime
