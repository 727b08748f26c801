// The brains' part of a world's digest. Tokens do not count: they only name calls for the host.
#include "runtime/brain/brains.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

class MindHasher {
 public:
  MindHasher(Hasher& hasher, const State& state) : hasher_(hasher), state_(state) {}

  void add_mind(Mind& mind, const abi::Brain& brain) {
    add(mind.next_decision, *mind.option, mind.has_decided, mind.must_decide, mind.is_paused, mind.has_begun);
    add(mind.began, mind.step, mind.held_since, *mind.previous, *mind.last_action, mind.iterations_waited,
        mind.queue_place);
    add(state_.identify(mind.object).serial, *mind.offer, mind.has_arrived, mind.request, mind.call);
    add(mind.tasks.size(), mind.plan.size(), mind.holds.size(), mind.cooldowns.size());
    hasher_.add_float(mind.held);
    if (mind.option) hasher_.add_value(*brain.options[*mind.option].record, mind.records.at(0), state_);
    for (const Task& task : mind.tasks) {
      add(task.action, task.step, *task.previous, task.began, task.finishes, task.phase, task.is_hosted);
      hasher_.add_value(*brain.actions[task.action].record, mind.records.at(task.record), state_);
    }
    for (const PlannedStep& step : mind.plan) {
      add(step.action);
      hasher_.add_value(*brain.actions[step.action].record, mind.records.at(step.record), state_);
    }
    for (const Hold& hold : mind.holds) add_hold(hold);
    for (const Cooldown& cooldown : mind.cooldowns) {
      add(cooldown.until, cooldown.index, cooldown.is_of_option, cooldown.why);
      hasher_.add_value(record_type(brain, cooldown), mind.cooldown_records.at(cooldown.record), state_);
    }
    for (const OptionState& option_state : std::span(mind.option_states(), brain.options.size)) {
      add(option_state.waits_until, option_state.penalty_began, option_state.why);
      for (const float number : {option_state.penalty, option_state.penalty_seconds, option_state.score})
        hasher_.add_float(number);
    }
    for (const uint64_t word : std::span(mind.facts(brain), brain.fact_words())) add(word);
  }

 private:
  template <typename... Words>
  void add(Words... words) {
    (hasher_.add(static_cast<uint64_t>(words)), ...);
  }

  void add_hold(const Hold& hold) {
    add(state_.identify(hold.key.cell).serial, hold.depth);
    if ((hold.key.pool & ClaimKey::kOffer) != 0) {
      add(hold.key.pool);
    } else {
      hasher_.add_text(state_.text_of(hold.key.pool));
    }
  }

  Hasher& hasher_;
  const State& state_;
};

}  // namespace

void Brains::add_to(Hasher& hasher) const {
  for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    MindHasher(hasher, state_).add_mind(mind, brain);
  });
}

}  // namespace gai::runtime
