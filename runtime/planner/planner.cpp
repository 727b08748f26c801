// The order of attempts: the cache, a cheap search, and a strong estimate once the search has proved hard.
// What comes when depends only on the problem, so its outcome does too.
#include "runtime/planner/planner.h"

#include "runtime/planner/bit_search.h"
#include "runtime/planner/cache.h"
#include "runtime/planner/search.h"
#include "runtime/world/guard.h"

namespace gai::runtime {

class Planner::Engine {
 public:
  explicit Engine(std::pmr::memory_resource& memory)
      : memory_(memory),
        domains_(&memory),
        domain_index_(memory),
        problem_(memory),
        cache_(memory),
        tree_(memory),
        reach_(memory),
        bit_search_(tree_, memory),
        search_(tree_, memory),
        landmarks_(memory),
        steps_(&memory),
        plan_(&memory) {}

  void run(abi::Context& context, const PlanRequest& request, PlanOutcome& outcome) {
    const uint32_t number = number_of(*request.domain);
    steps_.clear();
    outcome = faulted(problem_.ground(context, request, number));
    context.frame.draws = problem_.frame.draws;
    context.steps_allowed -= context.frame.steps_left - problem_.frame.steps_left;
    if (outcome.fault != 0) return;

    const bool may_cache = (request.domain->flags & abi::Domain::kOpaque) == 0;
    if (!may_cache || request.log != nullptr || !cache_.recall(problem_, outcome, steps_)) {
      tables_ = domains_[number].get();
      tree_.begin(problem_, request.log);
      outcome = solve();
      outcome.expanded = tree_.expanded();
      context.steps_allowed -= static_cast<int64_t>(problem_.work() + (tree_.size() * steps_per_state()));
      context.steps_allowed -= search_.take_successors() * kStepsPerSuccessor;
      context.steps_allowed -= landmarks_.take_work() / kLandmarkWorkPerStep;
      context.frame.draws = problem_.frame.draws;
      if (may_cache && is_worth_keeping(outcome)) cache_.keep(problem_, outcome, steps_);
    }
    plan_.clear();
    for (const planning::Step step : steps_) {
      plan_.push_back(planning::plan_step(problem_, step));
      outcome.cost += step.cost;
    }
    outcome.steps = plan_;
  }

 private:
  using Progress = planning::Progress;

  // A search over bits that is no longer than this costs less than to keep it, or to prove it hopeless.
  static constexpr uint32_t kShortSearch = 48;
  // After so many expansions, or a quarter of the limit, landmarks are likely to repay their cost.
  static constexpr uint32_t kHardSearch = 1024;
  static constexpr uint32_t kHardBitSearch = 16'384;

  static constexpr int64_t kStepsPerSuccessor = 8;  // besides its work
  static constexpr int64_t kLandmarkWorkPerStep = 3;

  struct Tables {
    Tables(const abi::Domain& source, std::pmr::memory_resource& memory)
        : domain(&source), masks(source, memory), pattern(source, masks, memory) {}

    const abi::Domain* domain;
    planning::Masks masks;
    planning::Pattern pattern;
  };

  static PlanOutcome faulted(abi::Fault fault) { return {.status = PlanStatus::Faulted, .fault = fault}; }

  uint32_t number_of(const abi::Domain& domain) {
    const uint32_t hash = planning::hash_words(std::array<uint64_t, 1>{reinterpret_cast<uintptr_t>(&domain)});
    const auto is_it = [&](uint32_t known) { return domains_[known]->domain == &domain; };
    if (const uint32_t known = domain_index_.find(hash, is_it); known != planning::kNone) return known;
    domains_.push_back(make_owned<Tables>(memory_, domain, memory_));
    return domain_index_.find_or_add(hash, domains_.size() - 1, is_it);
  }

  // Roughly what meeting one takes, in loop steps. That depends most on whether they fit in the cache.
  uint64_t steps_per_state() const {
    constexpr size_t kCachedBytes = size_t{24} << 20;
    if (tables_->masks.is_small()) return 16;
    return tree_.bytes() <= kCachedBytes ? 8 : 84;
  }

  bool is_worth_keeping(const PlanOutcome& outcome) const {
    if (outcome.status == PlanStatus::Faulted || outcome.status == PlanStatus::AlreadyMet) return false;
    return outcome.status != PlanStatus::Found || !tables_->masks.is_small() ||
           outcome.expanded > kShortSearch;
  }

  bool may_be_reachable() {
    problem_.lay_out();
    problem_.mark_scratch();
    return reach_.spread(problem_);
  }

  PlanOutcome solve() {
    const uint32_t limit = problem_.domain().limit;
    if (tables_->masks.is_small() && bit_search_.begin(problem_, tables_->masks, tables_->pattern)) {
      Progress progress = bit_search_.run(std::min(limit, kShortSearch));
      if (progress == Progress::Found) return found(bit_search_.found());
      if (!may_be_reachable()) return conclude(Progress::Exhausted);
      // With few bits, every state is visited in less time than landmarks would take.
      const bool is_tiny = problem_.domain().bits <= 16 && (1U << problem_.domain().bits) <= limit;
      const uint32_t patience = is_tiny ? limit : std::min(limit / 4, kHardBitSearch);
      if (progress == Progress::Paused) progress = bit_search_.run(patience);
      if (progress == Progress::Paused && (limit < kHardSearch || is_tiny)) progress = bit_search_.run(limit);
      if (progress == Progress::Found) return found(bit_search_.found());
      if (progress != Progress::Paused || tree_.expanded() == limit) return conclude(progress);
      return solve_in_general();
    }

    problem_.lay_out();
    problem_.mark_scratch();
    bool is_met = false;
    if (const abi::Fault fault =
            planning::Search::is_met(problem_, tables_->masks, problem_.start().data(), is_met)) {
      return faulted(fault);
    }
    if (is_met) return {.status = PlanStatus::AlreadyMet};
    return may_be_reachable() ? solve_in_general() : conclude(Progress::Exhausted);
  }

  PlanOutcome solve_in_general() {
    const uint32_t limit = problem_.domain().limit;
    search_.begin(problem_, tables_->masks, tables_->pattern, reach_);
    Progress progress = search_.run(std::min(limit / 4, kHardSearch));
    if (progress == Progress::Paused) {
      if (landmarks_.build(problem_, reach_)) search_.use_landmarks(landmarks_);
      progress = search_.run(limit);
    }
    if (progress == Progress::Faulted) return faulted(search_.fault());
    return progress == Progress::Found ? found(search_.found()) : conclude(progress);
  }

  PlanOutcome found(uint32_t node) {
    tree_.steps_to(node, steps_);
    return {.status = steps_.empty() ? PlanStatus::AlreadyMet : PlanStatus::Found};
  }

  PlanOutcome conclude(Progress progress) {
    if (progress != Progress::Exhausted) return {.status = PlanStatus::LimitReached};
    return {.status = PlanStatus::NoPlan, .obstacle = reach_.blame()};
  }

  std::pmr::memory_resource& memory_;
  planning::Vector<Owned<Tables>> domains_;
  planning::HashIndex domain_index_;
  const Tables* tables_ = nullptr;
  planning::Problem problem_;
  planning::OutcomeCache cache_;
  planning::Tree tree_;
  planning::Reach reach_;
  planning::BitSearch bit_search_;
  planning::Search search_;
  planning::Landmarks landmarks_;
  planning::Vector<planning::Step> steps_;
  planning::Vector<PlanStep> plan_;
};

Planner::Planner(std::pmr::memory_resource& memory) : memory_(&memory) {}

Planner::~Planner() = default;

const PlanOutcome& Planner::search(abi::Context& context, const PlanRequest& request) {
  const abi::Problem problem = guarded([&] {
    if (context.steps_allowed <= 0) return abi::Problem::TooMuchWork;
    if (!engine_) engine_ = make_owned<Engine>(*memory_, *memory_);
    engine_->run(context, request, outcome_);
    return abi::Problem::None;
  });
  if (problem != abi::Problem::None) {
    forget();  // which gives its memory back
    outcome_ = {.status = PlanStatus::Faulted, .fault = abi::fault_at(request.domain->site, problem)};
  }
  return outcome_;
}

void Planner::forget() { engine_.reset(); }

}  // namespace gai::runtime
