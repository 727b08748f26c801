// The first half of a decision: runs an option's compiled scoring loop, and turns the combinations that it
// proposes into candidates. decision.cpp then picks among them.
#include <limits>

#include "runtime/brain/decision.h"
#include "runtime/brain/dry_run.h"
#include "runtime/brain/first_steps.h"
#include "runtime/brain/offer_search.h"

namespace gai::runtime {
namespace {

Ruling waiting(Wait why, int64_t until) {
  if (why == Wait::SearchLimit) return {.verdict = Verdict::SearchLimit, .until = until};
  return {.verdict = why == Wait::Rest ? Verdict::Resting : Verdict::Retrying, .until = until};
}

}  // namespace

void Decision::score(uint32_t index, bool picks_highest) {
  const abi::Option& option = turn_.brain.options[index];
  if (rank_to_beat_ != kUnpreempted && option.preempts == 0) return;
  if (mind_.timers(index).waits_until > turn_.now && observer_ == nullptr) return;
  const auto is_of_this = [&](const Cooldown& cooldown) {
    return cooldown.is_of_option && cooldown.index == index;
  };
  if (option.score_best != nullptr && !checks_fully_ &&
      std::ranges::none_of(mind_.extras().cooldowns, is_of_this)) {
    const abi::Frame frame = turn_.worker.frame;
    const size_t earlier = candidates_.size();
    if (run_scoring(index, option.score_best, picks_highest)) return;
    // The best combination cannot start, so all of them have to be scored.
    turn_.worker.frame = frame;
    candidates_.resize(earlier);
  }
  run_scoring(index, observer_ == nullptr && option.score != nullptr ? option.score : option.survey,
              picks_highest);
}

[[gnu::always_inline]] inline bool Decision::run_scoring(uint32_t index, abi::Routine scoring,
                                                         bool picks_highest) {
  const abi::Option& option = turn_.brain.options[index];
  const bool is_running = channel_.option == MaybeIndex(index);
  OptionSink sink{{}, this, index, picks_highest && option.kind == abi::OptionKind::Choice};
  sink.propose = on_proposal;
  sink.record = turn_.new_record(*option.record);
  if (is_running) sink.running = option.record->size != 0 ? channel_.option_record() : sink.record;
  sink.penalty = is_running ? 0 : turn_.penalty_of(index);
  sink.is_unopposed = scoring == option.score_best && option.score == nullptr;
  if ((option.is_rated | option.group_varies) != 0) {
    sink.reads_more = true;
    sink.bar = -std::numeric_limits<float>::infinity();  // a job's score may yet outweigh the penalty
  }
  if (scoring == option.survey)
    sink.readings = turn_.worker.scratch.take_array<abi::Reading>(option.considerations.size);
  if (observer_ != nullptr) observer_->prepare(option, sink);
  turn_.run(scoring, turn_.trial_activity(nullptr), static_cast<abi::ScoreSink*>(&sink));
  // An option without bindings leaves the fault of its one combination to the runtime.
  if (turn_.fault != 0) take_fault(sink, is_running);
  return !sink.has_refused || turn_.fault != 0;
}

[[gnu::flatten]] abi::Fault Decision::on_proposal(abi::Context* /*context*/, abi::ScoreSink* sink,
                                                  float fresh, uint32_t is_running) {
  OptionSink& open = *static_cast<OptionSink*>(sink);
  return guarded([&] {
    if (open.fault == 0) {
      open.decision->take_proposal(open, fresh, is_running != 0);
    } else {
      open.decision->turn_.fault = std::exchange(open.fault, 0);
      open.decision->take_fault(open, is_running != 0);
    }
    return open.decision->turn_.fault;
  });
}

void Decision::take_proposal(OptionSink& sink, float fresh, bool is_running) {
  const abi::Option& option = turn_.brain.options[sink.option];
  // The candidate is built in place, since copying fields that were only just stored stalls the CPU.
  Candidate& candidate = candidates_.emplace_back() = {.score = fresh - sink.penalty,
                                                       .fresh = fresh,
                                                       .option = sink.option,
                                                       .order = scored_++,
                                                       .record = sink.record};
  Momentum momentum;
  Ruling ruling{Verdict::WhenFalse};
  if (sink.failed == 0) {
    if (sink.reads_more) {
      ruling = check_further(candidate, sink, is_running, momentum);
    } else {
      if (is_running) momentum = add_momentum(candidate, sink);
      ruling = sink.is_unopposed && !is_running ? Ruling{} : check_candidate(candidate);
    }
    if (turn_.fault != 0) ruling = {.verdict = Verdict::Faulted, .fault = turn_.contain_fault()};
  }
  if (!candidate.is_running && !sink.is_unopposed)
    candidate.record = turn_.new_record(*option.record, candidate.record);
  if (observer_ != nullptr) {
    constexpr int64_t kStepsPerReport = 32;
    turn_.worker.steps_allowed -= kStepsPerReport;
    observer_->scored(candidate, sink, momentum, ruling);
  }
  if (ruling.verdict != Verdict::Outscored) {
    sink.has_refused |= !is_running;
    return candidates_.pop_back();
  }

  const bool lacks_plan = option.kind == abi::OptionKind::Goal && channel_.root.plan.empty();
  candidate.is_viable |= is_running ? !lacks_plan : option.kind == abi::OptionKind::Choice;
  if (sink.keeps_only_best) sink.bar = std::max(sink.bar, candidate.score);
  if (observer_ != nullptr) return;
  float& best = mind_.scores()[candidate.option];
  best = std::max(best, candidate.score);
}

// Rules out the combination whose scoring has met the turn's fault.
[[gnu::noinline]] void Decision::take_fault(OptionSink& sink, bool is_running) {
  const abi::Fault fault = turn_.contain_fault();
  if (fault == 0 || observer_ == nullptr) return;
  const abi::Type& type = *turn_.brain.options[sink.option].record;
  observer_->faulted({.option = sink.option,
                      .order = scored_++,
                      .record = turn_.new_record(type, sink.record),
                      .is_running = is_running && sink.bound == type.fields.size},
                     sink.bound, fault);
}

[[gnu::noinline]] Momentum Decision::add_momentum(Candidate& running, const abi::ScoreSink& sink) {
  const int64_t hold = sink.hold > 0 ? turn_.brain_scratch.microseconds(sink.hold) : 0;
  const float held = decayed(channel_.held, turn_.now - channel_.held_since, hold);
  const float base = std::max(running.fresh, held);
  const float inertia = base > 0 ? sink.inertia : 0;
  running.is_running = true;
  running.record = channel_.option_record();
  running.renews_held = running.fresh >= held;
  running.score = base + inertia;
  return {held, inertia};
}

// Checks whether a combination can be a candidate. If it can, the verdict is Outscored until it is picked.
[[gnu::noinline]] Ruling Decision::check_candidate(const Candidate& candidate) {
  const abi::Option& option = turn_.brain.options[candidate.option];
  if (candidate.is_running) {
    // A real turn ends a met goal before it decides. A dry run has not, so it checks here.
    const bool is_met = observer_ != nullptr && option.wants != nullptr &&
                        turn_.holds(option.wants, turn_.running_activity());
    if (is_met) return {Verdict::AlreadyMet};
    return {candidate.score > 0 ? Verdict::Outscored : Verdict::ZeroScore};
  }
  const OptionTimers& timers = mind_.timers(candidate.option);
  if (timers.waits_until > turn_.now) return waiting(timers.why, timers.waits_until);
  if (!(candidate.score > 0)) return {Verdict::ZeroScore};
  if (const Cooldown* cooldown = mind_.extras().cooldowns.empty()
                                     ? nullptr
                                     : turn_.find_cooldown(true, candidate.option, candidate.record))
    return waiting(cooldown->why, cooldown->until);

  const abi::Activity activity = turn_.trial_activity(candidate.record);
  if (option.wants != nullptr && turn_.holds(option.wants, activity)) return {Verdict::AlreadyMet};
  if (const Blocker blocker = turn_.find_claim_blocker(turn_.claims_of(option, activity));
      blocker != Blocker::None)
    return {.verdict = Verdict::ClaimTaken, .blocker = blocker};
  const bool is_choice = option.kind == abi::OptionKind::Choice;
  return option.is_guarded != 0 || (is_choice && checks_fully_) ? check_first_action(candidate) : Ruling{};
}

// Does what `add_momentum` and `check_candidate` do, for a combination that also has a job to rate or a group
// to read.
[[gnu::noinline]] Ruling Decision::check_further(Candidate& candidate, const OptionSink& sink,
                                                 bool is_running, Momentum& momentum) {
  const abi::Option& option = turn_.brain.options[candidate.option];
  if (option.group_varies != 0) {
    candidate.group = turn_.evaluate(
        option.computed_group, is_running ? turn_.running_activity() : turn_.trial_activity(candidate.record),
        int32_t{0});
  }
  if (!is_running)
    return option.is_rated != 0 ? find_best_job(candidate, sink.penalty) : check_candidate(candidate);
  if (option.is_rated != 0) {
    if (const Ruling ruling = rate_running_job(candidate); ruling.verdict != Verdict::Outscored)
      return ruling;
  }
  momentum = add_momentum(candidate, sink);
  return check_candidate(candidate);
}

// A running work keeps to its job, and has that job's score.
Ruling Decision::rate_running_job(Candidate& work) {
  if (!turn_.state.cells.is_alive(channel_.object)) return {};
  OfferSearch search(turn_, work.option, turn_.running_activity());
  if (search.rate(*channel_.offer, channel_.object) == OfferVerdict::WorkWhenFalse) {
    const JobRating& rating = search.ratings().front();
    const abi::Phrase& condition = rating.declared->conditions[rating.result.failed - 1];
    return {.verdict = Verdict::WhenFalse, .obstacle = {.condition = {condition.text, condition.site}}};
  }
  work.offer = {channel_.object, *channel_.offer, 0, search.score()};
  work.fresh = search.score() > 0 ? work.fresh * search.score() : 0;
  return {};
}

// If no scored job is open, the work keeps its own score, and draws an offer once that would win.
Ruling Decision::find_best_job(Candidate& work, float penalty) {
  work.score = work.fresh;
  const Ruling ruling = check_candidate(work);
  if (ruling.verdict == Verdict::Outscored)
    work.offer = OfferSearch(turn_, work.option, turn_.trial_activity(work.record)).find_best();
  work.is_viable = work.offer.object != 0;
  work.fresh *= work.offer.score;
  work.score = work.fresh - penalty;
  return ruling.verdict != Verdict::Outscored || work.score > 0 ? ruling : Ruling{Verdict::ZeroScore};
}

Ruling Decision::check_first_action(const Candidate& candidate) {
  const abi::Option& choice = turn_.brain.options[candidate.option];
  const abi::Node* call = choice.block.opening_call();
  if (call == nullptr) return {};
  const abi::Action& first = turn_.brain.actions[call->subject];
  const abi::Frame frame = turn_.worker.frame;
  const abi::Activity of_choice = turn_.trial_activity(candidate.record);
  const abi::Activity activity = with_record(of_choice, turn_.new_record(*first.record));
  turn_.run(call->code, of_choice, activity.record);
  Blocker blocker = turn_.choose_variant(first, activity);
  if (choice.is_guarded == 0) turn_.worker.frame = frame;  // its random numbers are drawn when it starts
  if (blocker == Blocker::None && checks_fully_ && first_step_claims(turn_.brain, first))
    blocker = turn_.find_claim_blocker(predict_first_claims(turn_, first, activity));
  return blocker == Blocker::None ? Ruling{} : Ruling{.verdict = Verdict::ActionBarred, .blocker = blocker};
}

// Runs on the winning choice the checks that scoring skipped. If it fails, its rivals need them too.
bool Decision::passes_deferred_checks(const Candidate& winner) {
  const abi::Option& option = turn_.brain.options[winner.option];
  const abi::Node* call = option.block.opening_call();
  if (call == nullptr) return true;
  const bool has_claims_within = first_step_claims(turn_.brain, turn_.brain.actions[call->subject]);
  const bool has_new_arguments =
      option.is_guarded == 0 && option.passes_bindings == 0 && call->code != nullptr;
  if (!has_claims_within && !has_new_arguments) return true;

  const DryRun dry_run(turn_);
  checks_fully_ = true;
  const Ruling ruling = check_first_action(winner);
  checks_fully_ = false;
  const bool is_taken = has_claims_within && ruling.blocker == Blocker::Claim;
  return !is_recoverable(turn_.fault) && !is_taken;
}

}  // namespace gai::runtime
