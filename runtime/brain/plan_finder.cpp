#include "runtime/brain/plan_finder.h"

#include "runtime/brain/log.h"
#include "runtime/brain/search.h"
#include "runtime/values/equal.h"

namespace gai::runtime {
namespace {

constexpr uint32_t kMostRemembered = 256;  // searches of one cell
// A running goal waits so many iterations for a new plan, and then gives way until it has one.
constexpr uint32_t kLongestIdleWait = 40;

// Between three quarters and five quarters of the time, so that cells that failed together part ways.
int64_t staggered(const Turn& turn, int64_t time) {
  constexpr int64_t kParts = 1024;
  const uint64_t bits = abi::random_bits(turn.serial(), static_cast<uint64_t>(turn.now), abi::as_word);
  return time / kParts * ((3 * kParts / 4) + static_cast<int64_t>(bits % (kParts / 2)));
}

// How long to wait after spending `work` in vain, so that all the cells together waste at most a quarter of
// the budget. It is 0 for a small search in a small world, and never much more than a second.
int64_t pause_after(const Turn& turn, PlanningWork work) {
  constexpr size_t kFewestPlanners = 32;
  const SearchQueue& queue = brains_of(turn.state).searches();
  const auto planners = static_cast<PlanningWork>(std::max(queue.planners(), kFewestPlanners));
  const int64_t iterations = std::min<PlanningWork>(4 * work * planners / queue.budget(), 1000);
  return staggered(turn,
                   std::min(iterations * std::min(turn.state.view.dt_microseconds, kOneSecond), kOneSecond));
}

SearchStatus failure_of(PlanStatus status) {
  if (status == PlanStatus::Faulted) return SearchStatus::Faulted;
  return status == PlanStatus::NoPlan ? SearchStatus::NoPlan : SearchStatus::LimitReached;
}

class PlanFinder {
 public:
  PlanFinder(Turn& turn, Candidate& candidate, const abi::Activity& activity, bool is_dry_run)
      : turn_(turn),
        mind_(turn.mind),
        candidate_(candidate),
        goal_(turn.brain.searched(candidate.option)),
        activity_(activity),
        is_dry_run_(is_dry_run) {}

  Ruling run() {
    bool is_other_pending = false;
    for (GoalSearch& search : mind_.extras().searches) {
      if (search.option != candidate_.option) continue;
      if (equal(*goal_.record, search.records.at(0), candidate_.record)) {
        known_ = &search;
      } else {
        is_other_pending |= search.is_pending();
      }
    }
    if (known_ != nullptr && known_->status == SearchStatus::Planned && take_answer())
      return {Verdict::Chosen};
    if (known_ != nullptr && known_->is_pending()) return while_pending();
    // The goal's combinations take turns, or one cell could fill the queue.
    may_queue_ = !is_other_pending;
    if (known_ != nullptr && known_->has_failed()) return after_failure();
    return is_other_pending && !candidate_.is_running ? Ruling{Verdict::Thinking}
                                                      : settle(search(purse().allowance()));
  }

 private:
  PlanningPurse& purse() const { return turn_.brain_scratch.purse; }
  SearchQueue& queue() const { return brains_of(turn_.state).searches(); }
  uint32_t iteration() const { return static_cast<uint32_t>(turn_.state.view.iteration); }

  void pay(PlanningWork work) {
    if (!is_dry_run_) purse().left -= std::min(work, purse().left);
  }

  const PlanOutcome& search(PlanningWork allowance) {
    GoalRequest request(turn_, goal_, activity_);
    request.terms.allowance = allowance;
    request.terms.wants_obstacle = is_dry_run_;
    if (known_ != nullptr && known_->has_failed()) {
      request.terms.expects_failure = true;
      if (!is_dry_run_ || known_->status != SearchStatus::NoPlan)
        request.terms.known_failure = known_->fingerprint;
    }
    const bool is_logged = !is_dry_run_ && brains_of(turn_.state).logs(LogChannel::Planner);
    const PlanOutcome& outcome = is_logged ? search_aloud(turn_, goal_, request) : request.search();
    pay(outcome.work);
    return outcome;
  }

  // Another search may come before this plan is taken up, so it is copied.
  Ruling take(const PlanOutcome& outcome) {
    auto* steps = turn_.worker.scratch.take_array<PlanStep>(outcome.steps.size());
    std::ranges::transform(outcome.steps, steps, [&](PlanStep step) {
      step.bindings = turn_.new_record(*turn_.brain.actions[step.action].record, step.bindings);
      return step;
    });
    candidate_.plan = {steps, outcome.steps.size()};
    candidate_.is_cheapest = outcome.is_cheapest;
    forget();
    return {Verdict::Chosen};
  }

  void forget() {
    if (known_ == nullptr || is_dry_run_) return;
    free_search(*known_, turn_.brain, turn_.blocks());
    mind_.extras().searches.erase_if([&](const GoalSearch& search) { return &search == known_; });
    known_ = nullptr;
  }

  // Whether the queue's plan still reaches the goal. In a world that changes faster than plans are made, the
  // second plan is followed for as far as it is valid.
  bool take_answer() {
    auto* steps = turn_.worker.scratch.take_array<PlanStep>(known_->plan.size());
    std::ranges::transform(known_->plan, steps, [&](const PlannedStep& step) {
      return PlanStep{step.action, known_->records.at(step.record), step.cost};
    });
    if (known_->plan.empty()) return false;
    PlanOutcome outcome = GoalRequest(turn_, goal_, activity_).check({steps, known_->plan.size()});
    pay(outcome.work);
    if (outcome.steps.empty() || (outcome.status != PlanStatus::Found && known_->setbacks == 0)) return false;
    // Over several iterations, a search that asks the world may have had answers from different states of it.
    const bool may_be_mixed =
        (goal_.domain->flags & abi::Domain::kOpaque) != 0 && iteration() - known_->asked_in > 1;
    outcome.is_cheapest = known_->is_cheapest && outcome.status == PlanStatus::Found && !may_be_mixed;
    take(outcome);
    return true;
  }

  Ruling thinking() const {
    const bool has_waited_long =
        known_ != nullptr && known_->is_pending() && iteration() - known_->asked_in > kLongestIdleWait;
    return {candidate_.is_running && !has_waited_long ? Verdict::Chosen : Verdict::Thinking};
  }

  // A quick look, to notice a plan that has become easy. It may use only the first half of the purse.
  PlanningWork glance_allowance() const {
    return purse().left < purse().share / 2 ? 0 : purse().allowance() / 2;
  }
  int64_t time_of_next_glance() const {
    const auto ranges = static_cast<size_t>(std::max(queue().planning_ranges(), 1));
    const auto iterations = static_cast<int64_t>(queue().waiting() / (2 * ranges));
    return turn_.now +
           staggered(turn_, std::max(kOneSecond,
                                     iterations * std::min(turn_.state.view.dt_microseconds, kOneSecond)));
  }

  // A long search knows nothing of what has happened since it began.
  Ruling while_pending() {
    if (known_->lane == 0 || turn_.now < known_->looks_at || glance_allowance() == 0) return thinking();
    const PlanOutcome& outcome = search(glance_allowance());
    if (outcome.status != PlanStatus::Unfinished) return settle(outcome);
    if (!is_dry_run_) known_->looks_at = time_of_next_glance();
    return thinking();
  }

  Ruling remembered_failure() const {
    if (known_->status == SearchStatus::Faulted)
      return {.verdict = Verdict::Retrying, .until = known_->looks_at};
    return {.verdict = known_->status == SearchStatus::NoPlan ? Verdict::NoPlan : Verdict::SearchLimit,
            .until = known_->looks_at};
  }

  Ruling after_failure() {
    if (is_dry_run_ && known_->status == SearchStatus::NoPlan) {
      // The reason is not kept, so it is found again.
      const PlanOutcome& outcome = search(turn_.state.probe != nullptr ? purse().allowance() : kEndlessWork);
      const bool is_searched_now = outcome.status == PlanStatus::NoPlan || turn_.now >= known_->looks_at;
      return is_searched_now && outcome.status != PlanStatus::Unfinished ? settle(outcome)
                                                                         : remembered_failure();
    }
    if (turn_.now < known_->looks_at) return remembered_failure();
    may_queue_ &= turn_.now >= known_->queues_at;
    const PlanningWork allowance = may_queue_ ? purse().allowance() : glance_allowance();
    if (allowance == 0 && !may_queue_) return remembered_failure();
    const PlanOutcome& outcome = search(allowance);
    const bool is_unchanged = outcome.status == PlanStatus::Unchanged;
    if (!is_unchanged && (outcome.status != PlanStatus::Unfinished || may_queue_)) return settle(outcome);
    if (is_dry_run_) return remembered_failure();
    known_->looks_at = is_unchanged ? turn_.now + pause_after(turn_, outcome.work) : time_of_next_glance();
    if (is_unchanged) known_->failures = 0;
    return remembered_failure();
  }

  void remember() {
    if (known_ != nullptr) return clear_plan(*known_, turn_.brain, turn_.blocks());
    // What is about cells that are gone is of no more use, and nor are plans that were never taken up, but
    // for the goal's latest. Beyond the limit, the oldest goes too.
    const auto is_unused_plan = [&](const GoalSearch& old) {
      return old.option == candidate_.option && old.status == SearchStatus::Planned;
    };
    auto unused_plans = std::ranges::count_if(mind_.extras().searches, is_unused_plan);
    bool must_evict = mind_.extras().searches.size() >= kMostRemembered;
    mind_.extras().searches.erase_if([&](GoalSearch& old) {
      const abi::Type& type = *turn_.brain.searched(old.option).record;
      const bool is_stale =
          (is_unused_plan(old) && unused_plans-- > 1) || turn_.refers_to_gone(type, old.records.at(0));
      if (old.is_pending() || !(is_stale || must_evict)) return false;
      must_evict = false;
      free_search(old, turn_.brain, turn_.blocks());
      return true;
    });
    GoalSearch search{.option = candidate_.option};
    mind_.make_extras(turn_.blocks()).searches.reserve(1, turn_.blocks());
    search.records.push(*goal_.record, candidate_.record, turn_.blocks());
    mind_.extras().searches.push(search);
    known_ = &mind_.extras().searches.back();
  }

  Ruling join_queue() {
    if (is_dry_run_ || !may_queue_) return thinking();
    const bool was_outdated = known_ != nullptr && known_->status == SearchStatus::Planned;
    remember();
    known_->status = SearchStatus::Queued;
    known_->setbacks = was_outdated ? 1 : 0;
    known_->lane = 0;
    known_->asked_in = iteration();
    known_->looks_at = time_of_next_glance();
    queue().notify();
    return thinking();
  }

  // For a search within the turn.
  Ruling settle(const PlanOutcome& outcome) {
    if (outcome.status == PlanStatus::Found) return take(outcome);
    if (outcome.status == PlanStatus::Unfinished) return join_queue();
    if (outcome.status == PlanStatus::AlreadyMet || outcome.status == PlanStatus::Faulted) {
      forget();
      return {outcome.status == PlanStatus::Faulted ? Verdict::Faulted : Verdict::AlreadyMet};
    }
    const bool has_no_plan = outcome.status == PlanStatus::NoPlan;
    if (!is_dry_run_) {
      remember();
      known_->status = failure_of(outcome.status);
      known_->fingerprint = outcome.fingerprint;
      known_->queues_at = 0;
      // The first change is noticed at once. A problem that keeps changing is searched less often.
      const int64_t pause = known_->failures == 0 ? 0 : pause_after(turn_, outcome.work);
      known_->looks_at = turn_.now + (has_no_plan ? pause : kOneSecond);
      known_->failures = 1;
    }
    return {.verdict = has_no_plan ? Verdict::NoPlan : Verdict::SearchLimit, .obstacle = outcome.obstacle};
  }

  Turn& turn_;
  Mind& mind_;
  Candidate& candidate_;
  const abi::Option& goal_;
  const abi::Activity& activity_;
  const bool is_dry_run_;
  GoalSearch* known_ = nullptr;  // of this combination
  bool may_queue_ = true;
};

}  // namespace

Ruling find_plan(Turn& turn, Candidate& candidate, const abi::Activity& activity, bool is_dry_run) {
  return PlanFinder(turn, candidate, activity, is_dry_run).run();
}

bool is_running(const Channel& channel, const abi::Brain& brain, const GoalSearch& search) {
  return channel.option == MaybeIndex(search.option) &&
         equal(*brain.options[search.option].record, channel.option_record(), search.records.at(0));
}

bool is_thinking(const Mind& mind, const abi::Brain& brain, const Channel& channel) {
  return channel.root.plan.empty() &&
         std::ranges::any_of(mind.extras().searches, [&](const GoalSearch& search) {
           return search.is_pending() && is_running(channel, brain, search);
         });
}

void keep_plan(Turn& turn, GoalSearch& search, const PlanOutcome& outcome) {
  clear_plan(search, turn.brain, turn.blocks());
  search.is_cheapest = outcome.is_cheapest;
  search.plan.reserve(static_cast<uint32_t>(outcome.steps.size()), turn.blocks());
  for (const PlanStep& step : outcome.steps) {
    const uint32_t record =
        search.records.push(*turn.brain.actions[step.action].record, step.bindings, turn.blocks());
    search.plan.push({step.action, record, step.cost});
  }
}

void record_answer(Turn& turn, GoalSearch& search, const PlanOutcome& outcome) {
  constexpr uint32_t kMostDoublings = 4;
  if (outcome.status == PlanStatus::Found || outcome.status == PlanStatus::AlreadyMet) {
    keep_plan(turn, search, outcome);
    search.status = SearchStatus::Planned;
    return;
  }
  clear_plan(search, turn.brain, turn.blocks());
  search.status = failure_of(outcome.status);
  search.fingerprint = outcome.fingerprint;
  // The world may have changed during the search, so the cell takes a quick look before it believes this.
  const int64_t next_search = turn.now + staggered(turn, kOneSecond);
  search.looks_at = outcome.status == PlanStatus::Faulted ? next_search : turn.now;
  // A search that was queued only because many others came with it need not back off any further.
  const bool is_costly = outcome.work > kDefaultPlanningBudget / 8;
  search.failures = std::min(search.failures, kMostDoublings - 1) + 1;
  search.queues_at = is_costly ? turn.now + staggered(turn, kOneSecond << search.failures) : next_search;
}

}  // namespace gai::runtime
