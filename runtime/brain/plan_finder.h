// How a goal that would win comes by its plan. It takes the answer that the queue has left for it, or
// searches within the turn if that fits the budget, or else joins the queue. After a failure it searches
// again only once the problem has changed, and not so often that hopeless goals use up the budget.
#pragma once

#include "runtime/brain/decision.h"

namespace gai::runtime {

// Puts the plan in the candidate, and then gives Chosen. A dry run changes nothing, and finds out why there
// is no plan.
Ruling find_plan(Turn& turn, Candidate& candidate, const abi::Activity& activity, bool is_dry_run);

// Whether the search is for the combination that runs.
bool is_running(const Channel& channel, const abi::Brain& brain, const GoalSearch& search);
// The running goal has no plan, and waits for the queue.
bool is_thinking(const Mind& mind, const abi::Brain& brain, const Channel& channel);

// For the queue.
void keep_plan(Turn& turn, GoalSearch& search, const PlanOutcome& outcome);
void record_answer(Turn& turn, GoalSearch& search, const PlanOutcome& outcome);

}  // namespace gai::runtime
