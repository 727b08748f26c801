// Grounds a request, asks the cache, runs the solver, and turns its steps into a plan.
#include "runtime/planner/planner.h"

#include "runtime/planner/cache.h"
#include "runtime/planner/narrowing.h"
#include "runtime/planner/solver.h"
#include "runtime/world/guard.h"

namespace gai::runtime {

class Planner::Engine {
 public:
  explicit Engine(std::pmr::memory_resource& memory)
      : memory_(memory),
        domains_(&memory),
        domain_index_(memory),
        problem_(memory),
        successors_(memory),
        steps_(&memory),
        plan_(&memory) {}

  PlanOutcome search(abi::Context& context, const PlanRequest& request) {
    const uint32_t number = number_of(*request.domain);
    if (const std::optional<PlanOutcome> failure = ground(context, request, number)) return *failure;
    problem_.complete_key();
    if (request.known_failure != 0 && problem_.fingerprint() == request.known_failure) {
      const PlanningWork work = std::min(2 * problem_.grounding_work(), request.allowance);
      return {.status = PlanStatus::Unchanged, .work = work, .fingerprint = request.known_failure};
    }
    const PlanningWork allowance = request.allowance - problem_.grounding_work();
    constexpr size_t kLeastBytesForCache = size_t{4} << 20;
    if (cache_ == nullptr && request.most_bytes >= kLeastBytesForCache)
      cache_ = make_owned<planning::OutcomeCache>(memory_, memory_);
    const bool may_cache = cache_ != nullptr && (request.domain->flags & abi::Domain::kOpaque) == 0 &&
                           problem_.first_fault() == 0;
    std::optional<planning::OutcomeCache::Hit> result;
    steps_.clear();
    if (may_cache && request.log == nullptr && !request.wants_obstacle)
      result = cache_->recall(problem_, steps_);
    if (!result) {
      solver().begin(problem_, *domains_[number], request);
      solver_->run_until(allowance);
      result = {solver_->outcome_after(allowance, steps_), !problem_.observations().empty()};
      if (may_cache && is_worth_keeping(result->outcome)) cache_->keep(problem_, result->outcome, steps_);
    }
    if (result->outcome.status == PlanStatus::Unfinished || result->outcome.work > allowance)
      return {.status = PlanStatus::Unfinished, .work = request.allowance};
    context.frame.draws = problem_.frame.draws;
    PlanOutcome outcome = completed(result->outcome, result->has_observations);
    if (request.wants_obstacle && outcome.status == PlanStatus::NoPlan)
      outcome.obstacle = solver_->find_obstacle();
    return outcome;
  }

  PlanOutcome check(abi::Context& context, const PlanRequest& request, std::span<const PlanStep> plan,
                    const StepMatcher& matcher) {
    const uint32_t number = number_of(*request.domain);
    if (const std::optional<PlanOutcome> failure = ground(context, request, number)) return *failure;
    start_without_search(number);
    steps_.clear();
    bool is_met = false;
    for (const PlanStep& step : plan) {
      const auto variant = std::ranges::find_if(problem_.variants(), [&](const planning::Variant& one) {
        return matcher.is_step(step, one.rule->action, one.record != nullptr ? one.record : one.rule);
      });
      if (variant == problem_.variants().end()) continue;  // the rest may do without it
      const float cost = successors_.cost_of(*variant);
      if (cost == planning::kUnreachable || !successors_.apply(*variant)) break;
      steps_.push_back({static_cast<uint32_t>(variant - problem_.variants().begin()), cost});
      successors_.start_from(successors_.after());
      if (const abi::Fault fault = successors_.test_goal(successors_.before().data(), is_met))
        return {.status = PlanStatus::Faulted, .fault = fault};
      if (is_met) break;
    }
    const PlanStatus status = is_met ? PlanStatus::Found : PlanStatus::Unfinished;
    return completed({.status = status, .work = problem_.work(), .fault = problem_.first_fault()}, true);
  }

  PlanOutcome capture(abi::Context& context, const PlanRequest& request, Transcript& transcript) {
    const uint32_t number = number_of(*request.domain);
    if (const std::optional<PlanOutcome> failure = ground(context, request, number)) return *failure;
    problem_.write_start(transcript);
    if (request.narrowing != 0) start_without_search(number);
    problem_.write_variants(
        transcript,
        request.narrowing != 0 && planning::narrow(problem_, successors_, request.narrowing, memory_));
    return {.status = PlanStatus::Unfinished};
  }

  PlanOutcome advance(abi::Context& context, const PlanRequest& request, Transcript& transcript) {
    if (std::exchange(transcript_, &transcript) != &transcript) {
      problem_.replay(context, request, transcript);
      problem_.complete_key();
      solver().begin(problem_, *domains_[number_of(*request.domain)], request);
    }
    problem_.resume(context, request);
    problem_.mark_scratch();
    const PlanningWork allowance = request.allowance - problem_.grounding_work();
    if (!problem_.has_broken_transcript()) solver_->run_until(allowance);
    if (problem_.has_broken_transcript())
      return {.status = PlanStatus::LimitReached, .work = request.allowance};
    PlanOutcome outcome = solver_->outcome_after(allowance, steps_);
    if (problem_.is_narrowed()) {
      outcome.is_cheapest = false;
      if (outcome.status == PlanStatus::NoPlan) outcome.status = PlanStatus::LimitReached;
    }
    return completed(outcome, problem_.is_narrowed() || !problem_.observations().empty());
  }

  bool has_transcript() const { return transcript_ != nullptr; }
  void drop_search() { transcript_ = nullptr; }
  // The plan and the cache stay.
  void release_solver() { solver_.reset(); }

 private:
  planning::Solver& solver() {
    if (solver_ == nullptr) solver_ = make_owned<planning::Solver>(memory_, memory_);
    return *solver_;
  }

  // Selects the start state of a problem that has been ground.
  void start_without_search(uint32_t domain_number) {
    problem_.lay_out();
    problem_.mark_scratch();
    successors_.begin(problem_, domains_[domain_number]->masks);
    successors_.start_from(problem_.start());
  }

  uint32_t number_of(const abi::Domain& domain) {
    const uint32_t hash = planning::hash_words(std::array<uint64_t, 1>{reinterpret_cast<uintptr_t>(&domain)});
    const auto is_it = [&](uint32_t known) { return domains_[known]->domain == &domain; };
    if (const uint32_t known = domain_index_.find(hash, is_it); known != planning::kNone) return known;
    domains_.push_back(make_owned<planning::DomainTables>(memory_, domain, memory_));
    return domain_index_.find_or_add(hash, domains_.size() - 1, is_it);
  }

  // Gives the outcome if the search ends here.
  std::optional<PlanOutcome> ground(abi::Context& context, const PlanRequest& request, uint32_t number) {
    drop_search();
    const abi::Fault fault = problem_.ground(context, request, number);
    const PlanningWork work = problem_.grounding_work();
    if (work > request.allowance)
      return PlanOutcome{.status = PlanStatus::Unfinished, .work = request.allowance};
    if (fault == 0) return std::nullopt;
    if (abi::problem_of(fault) == abi::Problem::OutOfMemory)
      return PlanOutcome{.status = PlanStatus::LimitReached, .work = work};
    return PlanOutcome{.status = PlanStatus::Faulted, .work = work, .fault = fault};
  }

  bool is_worth_keeping(const PlanOutcome& outcome) const {
    constexpr uint32_t kShortSearch = 48;  // over bits, which takes less time than to keep it
    if (outcome.fault != 0 || problem_.has_asked_distances()) return false;
    if (outcome.status == PlanStatus::AlreadyMet || outcome.status == PlanStatus::Unfinished) return false;
    return outcome.status != PlanStatus::Found || problem_.domain().terms.size > 1 ||
           outcome.expanded > kShortSearch;
  }

  // Adds the plan in `steps_`, the work of grounding, and for a failure its fingerprint.
  PlanOutcome completed(PlanOutcome outcome, bool has_observations) {
    plan_.clear();
    for (const planning::Step step : steps_) {
      plan_.push_back(planning::plan_step(problem_, step));
      outcome.cost += step.cost;
    }
    outcome.steps = plan_;
    outcome.work += problem_.grounding_work();
    const bool has_failed =
        outcome.status == PlanStatus::NoPlan || outcome.status == PlanStatus::LimitReached;
    if (has_failed && !has_observations && (problem_.domain().flags & abi::Domain::kOpaque) == 0)
      outcome.fingerprint = problem_.fingerprint();
    return outcome;
  }

  std::pmr::memory_resource& memory_;
  planning::Vector<Owned<planning::DomainTables>> domains_;
  planning::HashIndex domain_index_;
  planning::Problem problem_;
  planning::Successors successors_;
  Owned<planning::OutcomeCache> cache_;
  Owned<planning::Solver> solver_;
  const Transcript* transcript_ = nullptr;  // of the search that is suspended
  planning::Vector<planning::Step> steps_;
  planning::Vector<PlanStep> plan_;
};

void* Planner::SearchMemory::do_allocate(size_t size, size_t alignment) {
  // The limits of a search stop it long before this, which is for a script that finds a way round them.
  constexpr size_t kLeastBound = size_t{64} << 20;
  const size_t most = std::max(world_limit() / 2, kLeastBound);
  if (size > most || in_use_ > most - size) throw std::bad_alloc();
  void* block = memory_.allocate_exempt(size, alignment);
  in_use_ += size;
  return block;
}

void Planner::SearchMemory::do_deallocate(void* block, size_t size, size_t alignment) {
  in_use_ -= size;
  memory_.deallocate_exempt(block, size, alignment);
}

Planner::Planner(Memory& memory) : memory_(memory) {}

Planner::~Planner() = default;

template <typename Work>
const PlanOutcome& Planner::run(const PlanRequest& request, const Work& work) {
  // The buffers of usual searches are kept, so that a steady world allocates nothing.
  constexpr size_t kKeptBytes = size_t{12} << 20;
  const abi::Problem problem = guarded([&] {
    if (!engine_) engine_ = make_owned<Engine>(memory_, memory_);
    outcome_ = work(*engine_);
  });
  if (problem == abi::Problem::None) {
    const bool is_suspended = outcome_.status == PlanStatus::Unfinished && engine_->has_transcript();
    if (!is_suspended && memory_.bytes_in_use() > std::min(kKeptBytes, memory_.world_limit() / 8)) {
      engine_->drop_search();
      engine_->release_solver();
    }
    return outcome_;
  }
  forget();
  outcome_ = {.status = PlanStatus::LimitReached,
              .work = std::min<PlanningWork>(request.allowance, INT32_MAX)};
  if (problem != abi::Problem::OutOfMemory) {
    outcome_.status = PlanStatus::Faulted;
    outcome_.fault = abi::fault_at(request.domain->site, problem);
  }
  return outcome_;
}

const PlanOutcome& Planner::search(abi::Context& context, const PlanRequest& request) {
  return run(request, [&](Engine& engine) { return engine.search(context, request); });
}

const PlanOutcome& Planner::check(abi::Context& context, const PlanRequest& request,
                                  std::span<const PlanStep> plan, const StepMatcher& matcher) {
  return run(request, [&](Engine& engine) { return engine.check(context, request, plan, matcher); });
}

const PlanOutcome& Planner::capture(abi::Context& context, const PlanRequest& request,
                                    Transcript& transcript) {
  return run(request, [&](Engine& engine) { return engine.capture(context, request, transcript); });
}

const PlanOutcome& Planner::advance(abi::Context& context, const PlanRequest& request,
                                    Transcript& transcript) {
  return run(request, [&](Engine& engine) { return engine.advance(context, request, transcript); });
}

void Planner::drop_search() {
  if (engine_) engine_->drop_search();
}

void Planner::forget() { engine_.reset(); }

}  // namespace gai::runtime
