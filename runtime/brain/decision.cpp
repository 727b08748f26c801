// The second half of a decision, after scoring.cpp: picks the winner among the candidates of a group.
#include "runtime/brain/decision.h"

#include <cmath>
#include <limits>
#include <tuple>

#include "runtime/brain/failed_jobs.h"
#include "runtime/brain/judging.h"
#include "runtime/brain/log.h"
#include "runtime/brain/offer_search.h"
#include "runtime/brain/plan_finder.h"

namespace gai::runtime {

const Candidate* Decision::make() {
  const Judging judging(turn_);
  const abi::Brain& brain = turn_.brain;
  const abi::Channel& declared = brain.channels[turn_.channel_index];
  if (observer_ == nullptr) {
    for (size_t option = 0; option < brain.options.size; ++option) {
      if (brain.channels.size == 1 || brain.options[option].channel == turn_.channel_index)
        mind_.scores()[option] = 0;
    }
    if (!mind_.extras().cooldowns.empty()) turn_.drop_expired_cooldowns();
  }
  std::span<const abi::Group> groups(brain.groups.begin() + declared.first_group,
                                     brain.groups.begin() + declared.end_group);
  if (channel_.option) running_group_ = turn_.running_option().group - declared.first_group;
  if (brain.picks.size != 0) groups = arrange_groups(groups);
  const uint32_t open_groups = groups_that_may_interrupt();
  for (uint32_t index = 0; index < groups.size() && turn_.fault == 0; ++index) {
    const abi::Group& group = groups[index];
    if (rank_of(group) >= rank_to_beat_) break;
    if (observer_ != nullptr) observer_->opened(group);
    candidates_.clear();
    if (!early_.empty()) admit_early(group);
    if (channel_.is_committed && index == running_group_) {
      score_around_commitment(group);
    } else {
      for (const uint32_t option : group.options)
        score(option, group.pick == abi::Pick::Highest && index < open_groups);
    }
    if (candidates_.empty()) continue;
    if (candidates_.size() > 1) rank();

    if (Candidate* winner = index < open_groups ? pick(group) : pick_preempting()) {
      if (may_have_deferred_checks(*winner) && !passes_deferred_checks(*winner)) {
        for (const uint32_t option : group.options) mind_.scores()[option] = 0;
        checks_fully_ = true;
        --index;  // scores the same group again, with full checks
        continue;
      }
      if (brain.picks.size != 0) winner->group = group.number;
      rule(*winner, {Verdict::Chosen});
      return turn_.fault == 0 ? winner : nullptr;
    }
    if (index < open_groups) continue;
    // No option of this group may interrupt, so no plan or offer is searched for. The later groups are still
    // scored, down to that of the running option.
    is_overruled_ |= !candidates_.front().is_running;
    for (const Candidate& candidate : candidates_) {
      if (candidate.is_running) break;
      rule(candidate, {Verdict::CannotInterrupt});
    }
    if (const Candidate* running = running_candidate()) {
      rule(*running, {Verdict::Chosen});
      return running;
    }
    if (index >= running_group_) break;
  }
  is_overruled_ = open_groups <= groups.size();
  return nullptr;
}

// An instant choice that only passes its bindings on has neither new arguments nor steps within.
[[gnu::always_inline]] inline bool Decision::may_have_deferred_checks(const Candidate& winner) const {
  const abi::Option& option = turn_.brain.options[winner.option];
  return !checks_fully_ && !winner.is_running && option.group_varies == 0 &&
         option.kind == abi::OptionKind::Choice && (option.is_instant == 0 || option.passes_bindings == 0);
}

// Gives how many groups, from the first on, may interrupt the running action. A number above the count of
// groups means that the cell may also become idle.
[[gnu::always_inline]] inline uint32_t Decision::groups_that_may_interrupt() const {
  auto strictest = channel_.is_committed ? abi::Interruptible::Higher : abi::Interruptible::Always;
  for_each_branch(channel_.root, [&](const Branch& branch) {
    for (const Task& task : branch.tasks) {
      if (task.has_started()) strictest = std::max(strictest, turn_.brain.actions[task.action].interruptible);
    }
  });
  if (strictest == abi::Interruptible::Always) return std::numeric_limits<uint32_t>::max();
  return strictest == abi::Interruptible::Never ? 0 : running_group_;
}

void Decision::rank() {
  constexpr int64_t kStepsPerCandidate = 24;
  turn_.worker.steps_allowed -= std::ssize(candidates_) * kStepsPerCandidate;
  std::ranges::sort(candidates_, [&](const Candidate& a, const Candidate& b) {
    if (a.score != b.score) return a.score > b.score;
    const auto claim_to_tie = [&](const Candidate& one) {
      return std::tuple(!one.is_running, channel_.option != MaybeIndex(one.option), one.option, one.order);
    };
    return claim_to_tie(a) < claim_to_tie(b);
  });
}

[[gnu::always_inline]] inline Candidate* Decision::pick(const abi::Group& group) {
  if (group.pick == abi::Pick::Highest) return pick_highest();
  return group.pick == abi::Pick::Weighted ? pick_weighted() : pick_among_best(group);
}

[[gnu::always_inline]] inline Candidate* Decision::pick_highest() {
  const auto found = std::ranges::find_if(candidates_, [&](Candidate& one) { return prove_viable(one); });
  return found == candidates_.end() ? nullptr : &*found;
}

// An option that `preempts` wins over a running one that may not be interrupted.
Candidate* Decision::pick_preempting() {
  for (Candidate& candidate : candidates_) {
    if (candidate.is_running) break;
    if (turn_.brain.options[candidate.option].preempts != 0 && prove_viable(candidate)) return &candidate;
  }
  return nullptr;
}

// An option that has committed is not scored, and stands at the score with which it last won. Of its own
// group, only an option that `preempts` can beat it.
void Decision::score_around_commitment(const abi::Group& group) {
  std::erase_if(candidates_,
                [&](const Candidate& one) { return turn_.brain.options[one.option].preempts == 0; });
  for (const uint32_t option : group.options) {
    if (turn_.brain.options[option].preempts != 0 && option != *channel_.option) score(option, false);
  }
  const Candidate& running = candidates_.emplace_back() = {.score = channel_.held,
                                                           .fresh = channel_.held,
                                                           .option = *channel_.option,
                                                           .order = scored_++,
                                                           .record = channel_.option_record(),
                                                           .is_running = true,
                                                           .is_viable = true};
  if (observer_ != nullptr) observer_->kept(running);
}

Candidate* Decision::running_candidate() {
  const auto found = std::ranges::find(candidates_, true, &Candidate::is_running);
  return found == candidates_.end() ? nullptr : &*found;
}

// Draws one of the first `count` candidates, weighted by score. Infinite scores are equally likely, and leave
// the others no chance.
size_t Decision::draw(size_t count) {
  size_t infinite = 0;
  while (infinite < count && std::isinf(candidates_[infinite].score)) ++infinite;
  if (infinite != 0) return static_cast<size_t>(turn_.draw_fraction() * static_cast<double>(infinite));
  turn_.worker.steps_allowed -= static_cast<int64_t>(count / 2);
  double total = 0;
  for (size_t index = 0; index < count; ++index) total += candidates_[index].score;
  double left = turn_.draw_fraction() * total;
  size_t index = 0;
  while (index + 1 < count && left >= candidates_[index].score) left -= candidates_[index++].score;
  return index;
}

Candidate* Decision::pick_weighted() {
  for (const Candidate& candidate : candidates_) rule(candidate, {Verdict::NotDrawn});
  while (!candidates_.empty()) {
    Candidate* drawn = running_candidate();
    if (drawn == nullptr) drawn = &candidates_[draw(candidates_.size())];
    if (prove_viable(*drawn)) return drawn;
    candidates_.erase(candidates_.begin() + (drawn - candidates_.data()));
  }
  return nullptr;
}

// Only a viable candidate counts among the best, so plans and offers are searched for from the highest score
// down.
Candidate* Decision::pick_among_best(const abi::Group& group) {
  constexpr float kAll = 100;
  const auto has_place = [&](const Candidate& candidate, size_t ahead) {
    if (group.pick == abi::Pick::Top) return static_cast<float>(ahead) < group.amount;
    return ahead == 0 || candidate.score * kAll >= candidates_.front().score * (kAll - group.amount);
  };
  Candidate* running = running_candidate();
  if (running != nullptr && running->is_viable && has_place(*running, running - candidates_.data())) {
    for (size_t index = 0; observer_ != nullptr && index < candidates_.size(); ++index) {
      if (has_place(candidates_[index], index)) rule(candidates_[index], {Verdict::NotDrawn});
    }
    return running;
  }
  size_t placed = 0;
  for (Candidate& candidate : candidates_) {
    if (!has_place(candidate, placed)) break;
    if (!prove_viable(candidate)) continue;
    if (candidate.is_running) return &candidate;
    rule(candidate, {Verdict::NotDrawn});
    candidates_[placed++] = candidate;
  }
  return placed == 0 ? nullptr : &candidates_[draw(placed)];
}

bool Decision::prove_viable(Candidate& candidate) {
  if (candidate.is_viable) return true;
  const bool is_goal = turn_.brain.options[candidate.option].kind == abi::OptionKind::Goal;
  candidate.is_viable = is_goal ? find_plan(candidate) : find_offer(candidate);
  if (const abi::Fault fault = turn_.contain_fault())
    rule(candidate, {.verdict = Verdict::Faulted, .fault = fault});
  return candidate.is_viable;
}

abi::Activity Decision::activity_of(const Candidate& candidate) {
  return candidate.is_running ? turn_.running_activity() : turn_.trial_activity(candidate.record);
}

bool Decision::find_plan(Candidate& candidate) {
  const Ruling ruling = runtime::find_plan(turn_, candidate, activity_of(candidate), observer_ != nullptr);
  if (ruling.verdict != Verdict::Chosen) rule(candidate, ruling);
  return ruling.verdict == Verdict::Chosen;
}

bool Decision::find_offer(Candidate& candidate) {
  const abi::Option& work = turn_.brain.options[candidate.option];
  const abi::Activity activity = activity_of(candidate);
  candidate.offer = OfferSearch(turn_, candidate.option, activity).draw();
  if (candidate.offer.object != 0) return true;
  rule(candidate, {Verdict::NoOffer});
  if (observer_ != nullptr) return false;
  log_option(turn_, "finds no offer for", work, candidate.record);
  const int64_t pause = std::min(turn_.duration(work.retry, activity, kWorkRetry),
                                 time_to_next_retry(mind_, candidate.option, turn_.now));
  turn_.cool_down_combination(candidate.option, candidate.record, pause, Wait::Retry);
  return false;
}

void Decision::rule(const Candidate& candidate, const Ruling& ruling) {
  if (observer_ != nullptr) observer_->ruled(candidate, ruling);
}

}  // namespace gai::runtime
