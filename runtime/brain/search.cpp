#include "runtime/brain/search.h"

namespace gai::runtime {
namespace {

class AvailableVariants final : public VariantFilter {
 public:
  // A search may release the scratch memory that is taken while it runs, so what must last is taken here.
  explicit AvailableVariants(Turn& turn) : turn_(turn), trial_(turn.trial_activity(nullptr)) {}

  bool allows(uint32_t action, const void* bindings) override {
    if (turn_.find_cooldown(false, action, bindings) != nullptr) return false;
    const abi::Action& declared = turn_.brain.actions[action];
    if (declared.claims == nullptr) return true;
    return turn_.are_free(
        turn_.claims_of(declared, with_record(trial_, turn_.new_record(*declared.record, bindings))));
  }

 private:
  Turn& turn_;
  abi::Activity trial_;
};

}  // namespace

const PlanOutcome& search_plan(Turn& turn, const abi::Option& goal, const abi::Activity& activity,
                               SearchLog* log) {
  static constexpr PlanOutcome kFaulted{.status = PlanStatus::Faulted};
  if (turn.fault != 0) return kFaulted;
  const Stopwatch stopwatch = turn.state.stopwatch(turn.worker, ProfileArea::Planning, turn.worker.cell_type);
  AvailableVariants available(turn);
  const bool filters = turn.brain.plans_claims != 0 || !turn.mind.cooldowns.empty();
  const PlanOutcome& outcome = turn.brain_scratch.planner.search(
      turn.worker, {.domain = goal.domain,
                    .row = turn.row,
                    .bindings = activity.record,
                    .facts = activity.running != 0 && turn.brain.facts.size != 0 ? activity.facts : nullptr,
                    .running = activity.running != 0,
                    .filter = filters ? &available : nullptr,
                    .log = log});
  if (turn.fault == 0 && outcome.status == PlanStatus::Faulted) turn.fault = outcome.fault;
  return turn.fault == 0 ? outcome : kFaulted;
}

}  // namespace gai::runtime
