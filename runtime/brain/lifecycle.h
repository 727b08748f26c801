// The one state machine of goals, choices and work. In each iteration it ends what is met, then what is no
// longer valid, decides if a decision is due, and advances the action.
//
// An option runs a stack of tasks. A level is a task's place in it, from 0 for the option's own step.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

class Lifecycle {
 public:
  explicit Lifecycle(Turn& turn) : turn_(turn), mind_(turn.mind), brain_(turn.brain) {}

  // Whether anything has changed that others will see.
  bool run(bool may_decide);
  // Why the running option's actions will not go on in the next turn, or null. It changes nothing.
  const char* coming_flaw();

 private:
  enum class Progress : uint8_t { Going, Finished, Failed };  // after Failed no task is left
  enum class Ending : uint8_t { Succeeded, Failed, Cancelled };

  // options.cpp
  bool review();  // whether a decision may follow in this iteration
  void review_work();
  void review_plan();
  void decide();
  void schedule_decision();
  bool perform_at_once(const Candidate& winner);
  void adopt(const Candidate& winner);
  void adopt_plan(std::span<const PlanStep> steps);
  void advance();
  void advance_goal();
  bool ends_goal(abi::Routine hook);
  void advance_work();
  void end_option(Ending ending, const char* why);
  void add_penalty(const abi::Option& option, const abi::Activity& activity);
  void fail_work(const char* why);
  void lose_tasks(const char* why);

  // tasks.cpp
  const char* flaw_at(uint32_t level);
  void review_tasks();
  void push_task(uint32_t action, const void* record);
  Progress begin_step(uint32_t action, const abi::Activity& activity);
  Progress advance_steps(abi::Array<abi::Step> steps, uint32_t level);
  Progress advance_task(uint32_t level);
  abi::Outcome start_task(uint32_t level);
  Progress approach(uint32_t level);
  Progress finish_task(uint32_t level);
  Progress fail_task(uint32_t level, const char* why);
  void cancel_tasks(uint32_t from_level, const char* why);
  void ask(const ClaimRequest& wanted);
  void ask(std::span<const abi::Claim> claims);

  const abi::Action& action_at(uint32_t level) const { return brain_.actions[mind_.tasks[level].action]; }
  abi::Activity activity_at(uint32_t level) const { return turn_.task_activity(mind_.tasks[level]); }
  abi::Outcome hook_at(uint32_t level, abi::Routine hook) {
    return hook == nullptr ? abi::Outcome::GoOn : turn_.hook(hook, activity_at(level));
  }

  Turn& turn_;
  Mind& mind_;
  const abi::Brain& brain_;
  bool has_changed_ = false;
  bool has_started_action_ = false;
};

}  // namespace gai::runtime
