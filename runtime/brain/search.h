// Runs the planner for a cell, within the cell's turn.
#pragma once

#include <optional>

#include "runtime/brain/offer_search.h"

namespace gai::runtime {

// A request to plan from the present state, without the variants that wait to retry or whose claims are
// taken.
class GoalRequest final : VariantFilter, StepMatcher, PlanningWorld {
 public:
  // `activity` is the goal's.
  GoalRequest(Turn& turn, const abi::Option& goal, const abi::Activity& activity);
  GoalRequest(const GoalRequest&) = delete;
  GoalRequest& operator=(const GoalRequest&) = delete;

  // These use the thread's planner, and the outcome lasts until its next search. A search that is Faulted
  // sets the turn's fault.
  const PlanOutcome& search();
  const PlanOutcome& check(std::span<const PlanStep> plan);

  PlanRequest terms;

 private:
  Exclusion exclusion_of(uint32_t action, const void* bindings) override;
  abi::List offer_objects(uint32_t action) override;
  bool is_step(const PlanStep& step, uint32_t action, const void* bindings) const override;
  float distance_to(abi::Ref cell) const override;
  const Names& names() const override { return turn_.state; }
  size_t site_count() const override { return turn_.state.module.sites.size; }
  template <typename Run>
  const PlanOutcome& run(const Run& run_planner);

  Turn& turn_;
  const abi::Option& goal_;
  abi::Activity activity_;
  abi::Activity trial_;
  std::span<const int32_t> around_;    // of an `achieve`: the actions that it runs in
  std::optional<OfferSearch> offers_;  // made when the first offer is ground
  std::span<const PlanStep> only_;     // if there are any, all other variants are left out
};

// For `plan_for` and `cost_for`: to the end, whatever the budget.
const PlanOutcome& search_at_once(Turn& turn, const abi::Option& goal, const abi::Activity& activity);

// A sentence for each, such as "nothing achieves `has_key`".
void append_obstacle(std::pmr::string& out, const Obstacle& obstacle, const abi::Brain& brain);

}  // namespace gai::runtime
