#include "runtime/planner/solver.h"

#include "runtime/planner/diagnosis.h"

namespace gai::runtime::planning {

namespace {

// A search that is no longer than this costs less than to prove it hopeless.
constexpr uint32_t kShortBitSearch = 48;
constexpr PlanningWork kGlanceWork = 4'000;
// After so many expansions, or a quarter of the limit, a strong estimate is likely to repay its cost.
constexpr uint32_t kHardSearch = 1024;
constexpr uint32_t kHardBitSearch = 16'384;
// Counting repays it much sooner.
constexpr PlanningWork kBlindWorkWithNumbers = 60'000;

constexpr PlanningWork kHeadStart = 8'000'000;
constexpr PlanningWork kAnytimeWorkPerExpansion = 400;  // of the limit
// The same for the last resort: until there is a plan, for cheaper ones, and for local search.
constexpr PlanningWork kGreedyWorkPerExpansion = 480;
constexpr PlanningWork kSweepingWorkPerExpansion = 120;
constexpr PlanningWork kPolishingWorkPerExpansion = 60;

}  // namespace

Solver::Solver(std::pmr::memory_resource& memory)
    : memory_(memory),
      tree_(memory),
      reachability_(memory),
      bit_search_(tree_, memory),
      search_(tree_, memory),
      successors_(memory),
      landmarks_(memory),
      model_(memory),
      counting_(memory),
      anytime_(memory),
      greedy_(tree_, memory),
      local_search_(tree_, memory),
      steps_(&memory),
      plans_(&memory),
      improvements_(&memory) {}

void Solver::begin(Problem& problem, const DomainTables& tables, const PlanRequest& request) {
  problem_ = &problem;
  tables_ = &tables;
  log_ = request.log;
  most_bytes_ = request.most_bytes;
  stops_at_fault_ = request.stops_at_fault;
  expects_failure_ = request.expects_failure;
  phase_ = Phase::Start;
  has_analysed_ = favours_anytime_ = false;
  modelling_ = Stage::Unprepared;
  exact_ = approximate_ = {};
  plans_.clear();
  improvements_.clear();
}

void Solver::run_until(PlanningWork work) {
  while (phase_ != Phase::Done && problem_->work() < work) {
    run_slice();
    if (stops_at_fault_ && problem_->first_fault() != 0) fail(problem_->first_fault());
    if (phase_ != Phase::Done && problem_->is_exhausted()) meet_limit();
  }
}

void Solver::run_slice() {
  switch (phase_) {
    case Phase::Start: return start();
    case Phase::Bits: return search_bits();
    case Phase::Glance:
    case Phase::Blind: return search_blindly();
    case Phase::Modelling:
      if (model_slice() && phase_ != Phase::Done) phase_ = Phase::Blind;
      return;
    case Phase::Contest: {
      const bool is_anytime = is_turn_of_anytime();
      const PlanningWork before = problem_->work();
      is_anytime ? run_anytime_contender() : run_exact_contender();
      (is_anytime ? approximate_ : exact_).work += problem_->work() - before;
      if (phase_ != Phase::Done && exact_.stage == Stage::Stopped && approximate_.stage == Stage::Stopped)
        meet_limit();
      return;
    }
    case Phase::Greedy: return search_greedily();
    case Phase::Polishing: return polish();
    case Phase::Done: return;
  }
}

void Solver::start() {
  constexpr size_t kWorkPerSearch = 24;
  problem_->charge(kWorkPerSearch);
  if (tables_->masks.is_small()) {
    tree_.begin(*problem_, log_);
    phase_ = Phase::Bits;
    if (bit_search_.begin(*problem_, tables_->masks, tables_->pattern)) return search_bits();
  }
  problem_->lay_out();
  problem_->mark_scratch();
  tree_.begin(*problem_, log_);
  successors_.begin(*problem_, tables_->masks);
  bool is_met = false;
  if (const abi::Fault fault = successors_.test_goal(problem_->start().data(), is_met)) return fail(fault);
  if (is_met) {
    steps_.clear();
    improve();
    return finish(true);
  }
  if (!may_be_reachable()) return finish(true);
  begin_general_search();
  phase_ = expects_failure_ && problem_->domain().terms.size > 1 ? Phase::Modelling : Phase::Glance;
}

bool Solver::may_be_reachable() {
  has_analysed_ = true;
  problem_->lay_out();
  problem_->mark_scratch();
  return reachability_.analyse(*problem_);
}

void Solver::search_bits() {
  // With few bits, every state is visited in less time than landmarks would take.
  const uint32_t bits = problem_->domain().bits;
  const bool goes_to_limit = (bits <= 16 && (1U << bits) <= limit()) || limit() < kHardSearch;
  const uint32_t patience = goes_to_limit ? limit() : std::min(limit() / 4, kHardBitSearch);
  const Progress progress =
      bit_search_.run(has_analysed_ ? patience : std::min(limit(), kShortBitSearch), most_bytes_);
  if (progress == Progress::Found) return finish_with(bit_search_.found());
  if (progress == Progress::Exhausted) return finish(true);
  if (progress == Progress::Paused) return;
  if (!has_analysed_) {
    if (!may_be_reachable()) finish(true);
    return;
  }
  begin_general_search();
  phase_ = Phase::Blind;
  if (progress == Progress::OutOfRoom || tree_.expanded() == limit()) exact_.stage = Stage::Stopped;
}

void Solver::begin_general_search() {
  search_.begin(*problem_, tables_->masks, tables_->pattern, reachability_);
  general_began_ = problem_->work();
}

// Ends the solver if that settles the problem.
Progress Solver::run_exact(uint32_t expansions) {
  const Progress progress = search_.run(expansions, most_bytes_ / 4 * 3, best_cost());
  if (progress == Progress::Found) finish_with(search_.found());
  if (progress == Progress::Exhausted) finish(true);
  if (progress == Progress::Faulted) fail(search_.fault());
  return progress;
}

void Solver::search_blindly() {
  const Progress progress = run_exact(std::min(limit() / 4, kHardSearch));
  if (phase_ == Phase::Done) return;
  const PlanningWork spent = problem_->work() - general_began_;
  if (phase_ == Phase::Glance) {
    const bool has_terms = problem_->domain().terms.size > 1;
    if (progress != Progress::Paused || spent >= kGlanceWork)
      phase_ = has_terms ? Phase::Modelling : Phase::Blind;
  } else if (progress != Progress::Paused || (favours_anytime_ && spent >= kBlindWorkWithNumbers)) {
    phase_ = Phase::Contest;
  }
}

// Whether modelling has come to an end.
bool Solver::model_slice() {
  if (modelling_ == Stage::Searching || modelling_ == Stage::Stopped) return true;
  if (std::exchange(modelling_, Stage::Preparing) == Stage::Unprepared)
    model_.begin(*problem_, reachability_);
  const NumericModel::Status status = model_.build_slice();
  if (status == NumericModel::Status::Building) return false;
  modelling_ = Stage::Stopped;
  if (status == NumericModel::Status::Unusable) return true;
  first_estimate_ = {.cost = kUnreachable};
  if (model_.may_start(problem_->variants().size())) {
    counting_.build(*problem_, model_);
    first_estimate_ = counting_.estimate(problem_->start().data());
  }
  if (first_estimate_.cost == kUnreachable) finish(true);
  if (first_estimate_.steps == 0) return true;
  modelling_ = Stage::Searching;
  favours_anytime_ = counting_.has_numbers() && phase_ == Phase::Modelling;
  return true;
}

bool Solver::is_turn_of_anytime() const {
  if (exact_.stage == Stage::Stopped || approximate_.stage == Stage::Stopped)
    return exact_.stage == Stage::Stopped;
  if (favours_anytime_) return approximate_.work <= kHeadStart + exact_.work;
  // Here it is only a fallback, in case the limit comes first.
  const PlanningWork share = improvements_.empty() ? 4 : 32;
  return kHeadStart + (share * approximate_.work) < exact_.work;
}

void Solver::run_exact_contender() {
  if (exact_.stage == Stage::Searching) {
    if (run_exact(limit()) != Progress::Paused) exact_.stage = Stage::Stopped;
    return;
  }
  if (std::exchange(exact_.stage, Stage::Preparing) == Stage::Unprepared)
    landmarks_.begin(*problem_, reachability_);
  const Abstraction::Status status = landmarks_.build_slice();
  if (status == Abstraction::Status::Built) search_.use_landmarks(landmarks_);
  if (status != Abstraction::Status::Building) exact_.stage = Stage::Searching;
}

void Solver::run_anytime_contender() {
  if (approximate_.stage != Stage::Searching) {
    if (!model_slice() || phase_ == Phase::Done) return;
    approximate_.stage = modelling_;
    if (modelling_ == Stage::Searching)
      anytime_.begin(*problem_, tables_->masks, model_, counting_, first_estimate_, log_, tree_.expansions());
    return;
  }
  const Progress progress = anytime_.run(limit(), most_bytes_ / 4);
  approximate_.expanded = anytime_.expanded();
  if (progress == Progress::Exhausted) return finish(true);
  if (progress == Progress::Faulted) return fail(anytime_.fault());
  if (progress == Progress::Found) {
    anytime_.best_steps(steps_);
    improve();
  } else if (progress != Progress::Paused ||
             approximate_.work > kHeadStart + (limit() * kAnytimeWorkPerExpansion)) {
    approximate_.stage = Stage::Stopped;
  }
}

// A goal with a low limit is to be cheap, but one with a high limit gets no more than the default.
void Solver::allow_work(PlanningWork per_expansion) {
  constexpr uint32_t kLeastLimit = 2'000;
  constexpr uint32_t kGreatestLimit = 100'000;
  problem_->renew_limits(per_expansion * std::clamp(limit(), kLeastLimit, kGreatestLimit));
}

// The method at hand can go no further, so the next takes over.
void Solver::meet_limit() {
  if (phase_ < Phase::Greedy) {
    phase_ = Phase::Greedy;
    allow_work(improvements_.empty() ? kGreedyWorkPerExpansion : kSweepingWorkPerExpansion);
    if (!has_analysed_ && !may_be_reachable()) return finish(true);
    greedy_.begin(*problem_, tables_->masks, reachability_);
  } else if (phase_ == Phase::Greedy && !improvements_.empty()) {
    phase_ = Phase::Polishing;
    allow_work(kPolishingWorkPerExpansion);
    local_search_.begin(*problem_, tables_->masks, improvements_.back().steps.of(plans_));
  } else {
    finish(false);
  }
}

void Solver::search_greedily() {
  const Progress progress = greedy_.run(limit(), most_bytes_ / 4, best_cost());
  if (progress == Progress::Paused) return;
  if (progress != Progress::Found) return meet_limit();
  if (improvements_.empty()) allow_work(kSweepingWorkPerExpansion);
  tree_.steps_to(greedy_.found(), steps_);
  improve();
}

void Solver::polish() {
  const Progress progress = local_search_.run(most_bytes_ / 4);
  if (progress == Progress::Paused) return;
  if (progress != Progress::Found) return meet_limit();
  tree_.steps_to(local_search_.found(), steps_);
  improve();
}

// With the plan in `steps_`.
void Solver::improve() {
  double cost = 0;
  for (const Step step : steps_) cost += step.cost;
  plans_.insert(plans_.end(), steps_.begin(), steps_.end());
  improvements_.push_back({problem_->work(), Slice::since(plans_.size() - steps_.size(), plans_), cost});
}

void Solver::finish_with(uint32_t node) {
  tree_.steps_to(node, steps_);
  improve();
  finish(true);
}

// If it `is_proved`, the best plan is a cheapest one, or there is none.
void Solver::finish(bool is_proved) {
  phase_ = Phase::Done;
  end_ = {.status = is_proved ? PlanStatus::NoPlan : PlanStatus::LimitReached,
          .is_cheapest = is_proved,
          .expanded = tree_.expanded() + approximate_.expanded,
          .work = problem_->work(),
          .fault = problem_->first_fault()};
  if (!improvements_.empty())
    end_.status = improvements_.back().steps.count == 0 ? PlanStatus::AlreadyMet : PlanStatus::Found;
}

void Solver::fail(abi::Fault fault) {
  finish(false);
  end_.status = PlanStatus::Faulted;
  end_.fault = fault;
}

PlanOutcome Solver::outcome_after(PlanningWork work, Vector<Step>& steps) const {
  steps.clear();
  const auto later = std::ranges::upper_bound(improvements_, work, {}, &Improvement::work);
  if (later != improvements_.begin()) {
    const std::span<const Step> best = std::prev(later)->steps.of(plans_);
    steps.assign(best.begin(), best.end());
  }
  if (phase_ == Phase::Done && end_.work <= work) return end_;
  return {.status = PlanStatus::Unfinished, .is_cheapest = false, .work = work};
}

Obstacle Solver::find_obstacle() {
  if (!has_analysed_) may_be_reachable();
  return diagnose(*problem_, tables_->masks, reachability_, memory_);
}

}  // namespace gai::runtime::planning
