// The stages of Lifecycle for `achieve`. Its plan runs in one child Branch, as a goal's does in the channel's
// own. A step of the plan that fails only ends the plan, and the `achieve` looks for another in its next
// turn.
#include "runtime/brain/dry_run.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/plan_finder.h"
#include "runtime/brain/search.h"
#include "runtime/brain/surroundings.h"

namespace gai::runtime {
namespace {

// A real search does not look for the obstacle, so a dry run does.
void log_failed_search(Turn& turn, const abi::Node& step, Candidate candidate, const abi::Activity& activity,
                       Verdict verdict) {
  std::pmr::string reason(verdict == Verdict::SearchLimit ? "search limit reached" : "", &turn.state.memory);
  if (verdict == Verdict::NoPlan) {
    const DryRun dry_run(turn);
    append_obstacle(reason, find_plan(turn, candidate, activity, true).obstacle, turn.brain);
  }
  log_step(turn, "finds no plan for", step, reason);
}

}  // namespace

// That there was no plan when the block last came here says nothing about now, so the next look is due.
Stage Lifecycle::begin_achieve(const abi::Node& step) {
  open_children(*branch_, is_in_root(), 1, turn_.blocks());
  for (GoalSearch& search : mind_.extras().searches) {
    if (search.option == brain_.options.size + step.subject && search.has_failed())
      search.looks_at = search.queues_at = 0;
  }
  // The condition may hold at once, and even then the code after it must wait for the next iteration.
  branch_->has_acted = true;
  return Stage::Achieve;
}

Stage Lifecycle::achieve() {
  const RunningBlock block = block_at(*channel_, brain_, place());
  const abi::Node& step = block.code.nodes[place().cursor().node];
  const std::optional<bool> holds = test_condition(block, step);
  if (!holds) return Stage::Achieve;
  if (*holds) return cancel_from(at_.level, "its `achieve` holds", Stage::EndFork, place().cursor().defers);

  Branch& follower = branch_->children[0];
  if (follower.request != Request::None) return leave_level();
  follower.has_acted = false;
  if (!follower.plan.empty() && follower.tasks.empty() && next_plan_step_is_blocked(follower)) {
    log_step(turn_, "drops the plan of", step, "its next step cannot start");
    drop_plan(follower, brain_, turn_.blocks());
  }
  const bool is_hopeless = follower.plan.empty() && !plan_for_step(block, step, follower);
  if (turn_.fault != 0) return Stage::Achieve;
  if (is_hopeless) return fail_block("an `achieve` has no plan");
  if (follower.plan.empty()) return leave_level();
  go_to({&follower, 0});
  if (follower.tasks.empty()) push_plan_step();
  return Stage::AdvanceTask;
}

// Gives false if there is no plan. While the search goes on, it gives true and leaves the Branch without one.
bool Lifecycle::plan_for_step(const RunningBlock& block, const abi::Node& step, Branch& follower) {
  std::pmr::vector<int32_t> surroundings(1, static_cast<int32_t>(turn_.channel_index), &turn_.worker.scratch);
  int depth = 0;
  for (const Branch* branch = branch_;; branch = &channel_->parent_of(*branch), ++depth) {
    for (const Task& task : branch->tasks) surroundings.push_back(static_cast<int32_t>(task.action));
    if (branch == &channel_->root) break;
  }
  if (depth >= abi::kDeepestBranch) return false;

  const auto index = static_cast<uint32_t>(brain_.options.size) + step.subject;
  const abi::Option& goal = brain_.searched(index);
  Candidate candidate{.option = index, .record = turn_.new_record(*goal.record), .is_running = true};
  turn_.run(step.arguments, activity_in(block), candidate.record);
  store(offset_by(candidate.record, surroundings_offset(goal)), view_of<int32_t>(surroundings));
  if (turn_.fault != 0) return true;
  const abi::Activity activity = with_record(turn_.running_activity(), candidate.record);
  const Verdict verdict = find_plan(turn_, candidate, activity, false).verdict;
  adopt_plan(candidate, follower);
  if (verdict == Verdict::Chosen || verdict == Verdict::Thinking || verdict == Verdict::AlreadyMet)
    return true;
  if (is_logged(turn_)) log_failed_search(turn_, step, candidate, activity, verdict);
  return false;
}

}  // namespace gai::runtime
