#include "runtime/planner/abstraction.h"

#include <cstring>

namespace gai::runtime::planning {

namespace {

constexpr size_t kMostRuns = 2'000'000;
constexpr size_t kMostRunsOfVariant = 2048;
constexpr size_t kMostRunsOfGoal = 20'000;
constexpr size_t kMostOperatorsOfClause = 256;
constexpr size_t kMostOperators = 100'000;
constexpr size_t kWorkPerRun = 28;

}  // namespace

Abstraction::Abstraction(std::pmr::memory_resource& memory)
    : features_(&memory),
      feature_of_(&memory),
      encodings_(memory),
      encoded_propositions_(&memory),
      encoding_(&memory),
      choices_(&memory),
      written_(&memory),
      before_(&memory),
      after_(&memory),
      operators_(&memory),
      propositions_(&memory) {}

void Abstraction::encode(const Feature& feature, const uint64_t* state) {
  encoding_.assign(1, feature.place);
  if (problem_->is_bit(feature.place)) {
    encoding_.push_back(bit_of(state, feature.place) ? 1 : 0);
  } else {
    const Place& place = problem_->places()[feature.place];
    append_bytes(encoding_, reinterpret_cast<const uint8_t*>(state) + place.offset, place.size);
  }
}

void Abstraction::put(const Feature& feature, Value value, uint64_t* state) const {
  const uint64_t* words = encodings_[value.encoding].data() + 1;
  if (problem_->is_bit(feature.place)) {
    set_bit(state, feature.place, *words != 0);
  } else {
    const Place& place = problem_->places()[feature.place];
    std::memcpy(reinterpret_cast<uint8_t*>(state) + place.offset, words, place.size);
  }
}

uint32_t Abstraction::learn_value(Feature& feature, const uint64_t* state) {
  encode(feature, state);
  if (const uint32_t known = encodings_.find(encoding_); known != kNone) return encoded_propositions_[known];
  if (feature.count >= kMostValues) return learn_unknown(feature);
  has_new_values_ = true;
  feature.values[feature.count++] = {encodings_.add(encoding_), proposition_count_};
  encoded_propositions_.push_back(proposition_count_);
  return proposition_count_++;
}

uint32_t Abstraction::learn_unknown(Feature& feature) {
  if (feature.unknown == kNone) {
    has_new_values_ = has_unknowns_ = true;
    feature.unknown = proposition_count_++;
    feature.values[feature.count++] = {kNone, feature.unknown};
  }
  return feature.unknown;
}

void Abstraction::find_features() {
  features_.clear();
  feature_of_.assign(problem_->places().size(), kNone);
  for (uint32_t place = 0; place < feature_of_.size(); ++place) {
    const bool is_bit = problem_->is_bit(place);
    if (!is_bit && problem_->places()[place].offset == kNone) continue;
    feature_of_[place] = static_cast<uint32_t>(features_.size());
    Feature& feature = features_.emplace_back(Feature{.place = place});
    if (!is_bit) {
      learn_value(feature, before_.data());
      continue;
    }
    // Having both from the start saves a round for each step of a chain.
    for (const bool value : {false, true}) {
      set_bit(before_.data(), place, value);
      learn_value(feature, before_.data());
    }
  }
}

void Abstraction::describe(const uint64_t* state, Vector<uint32_t>& holding) {
  holding.assign(1, kTruth);
  for (const Feature& feature : features_) {
    if (problem_->is_bit(feature.place)) {
      holding.push_back(feature.values[bit_of(state, feature.place) ? 1 : 0].proposition);
      continue;
    }
    encode(feature, state);
    const uint32_t known = encodings_.find(encoding_);
    const uint32_t proposition = known == kNone ? feature.unknown : encoded_propositions_[known];
    // With no word for its value, all that is safe to say is that the goal may hold.
    holding.push_back(proposition == kNone ? kGoal : proposition);
  }
}

bool Abstraction::permits(uint32_t place) {
  Feature& feature = features_[feature_of_[place]];
  if (feature.is_ignored) return false;
  if (feature.choice == kNone) {
    if (chosen_ == choices_.size()) choices_.push_back({feature_of_[place], 0});
    feature.choice = choices_[chosen_++].value;
    if (const Value value = feature.values[feature.choice]; value.encoding != kNone) {
      put(feature, value, before_.data());
      if (!feature.is_written) put(feature, value, after_.data());
    }
  }
  return feature.values[feature.choice].encoding != kNone;
}

bool Abstraction::passes(const abi::Literal& test) {
  return !permits(test.bit) || bit_of(before_.data(), test.bit) == (test.value != 0);
}

bool Abstraction::passes(const abi::Clause& condition, const void* record) {
  bool holds = false;
  return problem_->test(condition, record, holds) != 0 || holds;
}

Abstraction::Feature& Abstraction::write(uint32_t place) {
  Feature& feature = features_[feature_of_[place]];
  if (!feature.is_written) written_.push_back(feature_of_[place]);
  feature.is_written = true;
  return feature;
}

void Abstraction::run_effects(const Variant& variant) {
  for (const abi::Literal& flip : variant.rule->flips) {
    set_bit(after_.data(), flip.bit, flip.value != 0);
    write(flip.bit);
  }
  const std::span<const uint32_t> targets = problem_->targets(variant);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] == kNone) continue;
    const abi::Clause& effect = variant.rule->effects[i];
    const bool builds_on_unknown = effect.reads_target != 0 && features_[feature_of_[targets[i]]].is_unknown;
    const bool is_unknown =
        builds_on_unknown || problem_->apply(effect, variant.record, targets[i], after_.data()) != 0;
    write(targets[i]).is_unknown = is_unknown;
  }
}

void Abstraction::begin_operator() {
  const auto first = static_cast<uint32_t>(propositions_.size());
  for (size_t i = 0; i < chosen_; ++i) {
    propositions_.push_back(features_[choices_[i].feature].values[choices_[i].value].proposition);
  }
  if (chosen_ == 0) propositions_.push_back(kTruth);
  operators_.push_back({first, static_cast<uint32_t>(propositions_.size()), 0, kNone, 0});
}

void Abstraction::end_operator(uint32_t variant, double cost) {
  Operator& op = operators_.back();
  op.end = static_cast<uint32_t>(propositions_.size());
  op.variant = variant;
  op.cost = cost;
  if (op.end > op.first_added) return;
  propositions_.resize(op.first);
  operators_.pop_back();
}

void Abstraction::run_variant(uint32_t index) {
  const Variant& variant = problem_->variants()[index];
  const abi::Rule& rule = *variant.rule;
  if (!std::ranges::all_of(rule.tests, [&](const abi::Literal& test) { return passes(test); }) ||
      !std::ranges::all_of(rule.conditions,
                           [&](const abi::Clause& test) { return passes(test, variant.record); })) {
    return;
  }
  float cost = rule.least_cost;
  if (rule.cost != nullptr && problem_->price(*rule.cost, variant.record, cost) != 0) cost = rule.least_cost;
  if (cost == kUnreachable) return;
  run_effects(variant);

  begin_operator();
  for (const uint32_t written : written_) {
    Feature& feature = features_[written];
    const uint32_t added = feature.is_unknown ? learn_unknown(feature) : learn_value(feature, after_.data());
    if (feature.choice == kNone || feature.values[feature.choice].proposition != added)
      propositions_.push_back(added);
    feature.is_written = feature.is_unknown = false;
  }
  written_.clear();
  end_operator(index, cost);
}

// Counts through the ways to fill in what the last run read, the latest read fastest.
bool Abstraction::next_choices() {
  while (!choices_.empty() && ++choices_.back().value >= features_[choices_.back().feature].tried)
    choices_.pop_back();
  return !choices_.empty();
}

// Where there are too many ways, it starts again, and ignores the place that has the most values.
template <typename Run>
void Abstraction::explore(size_t most_runs, const Run& run) {
  const size_t first_operator = operators_.size();
  const size_t first_proposition = propositions_.size();
  bool has_ignored = false;
  choices_.clear();
  for (size_t runs = 1; runs_left_ > 0 && !problem_->is_exhausted(); ++runs) {
    --runs_left_;
    problem_->charge(kWorkPerRun);
    chosen_ = 0;
    problem_->select_state(before_.data());
    run();
    choices_.resize(chosen_);
    for (const Choice choice : choices_) features_[choice.feature].choice = kNone;
    if (!next_choices()) break;
    if (runs < most_runs && operators_.size() - first_operator < kMostOperatorsOfClause) continue;
    const auto values_of = [&](Choice choice) { return features_[choice.feature].tried; };
    features_[std::ranges::max(choices_, {}, values_of).feature].is_ignored = has_ignored = true;
    operators_.resize(first_operator);
    propositions_.resize(first_proposition);
    choices_.clear();
    runs = 0;
  }
  if (!has_ignored) return;
  for (Feature& feature : features_) feature.is_ignored = false;
}

// Each condition of the goal is a proposition of its own, so that their ways do not multiply.
void Abstraction::add_goal() {
  const Variant& goal = problem_->goal();
  const uint32_t first_condition = proposition_count_;
  const auto add_condition = [&](const auto& holds) {
    explore(kMostRunsOfGoal, [&] {
      if (!holds()) return;
      begin_operator();
      propositions_.push_back(proposition_count_);
      end_operator(kNone, 0);
    });
    ++proposition_count_;
  };
  for (const abi::Literal& test : goal.rule->tests) add_condition([&] { return passes(test); });
  for (const abi::Clause& test : goal.rule->conditions)
    add_condition([&] { return passes(test, goal.record); });

  const auto first = static_cast<uint32_t>(propositions_.size());
  for (uint32_t condition = first_condition; condition < proposition_count_; ++condition)
    propositions_.push_back(condition);
  operators_.push_back({first, static_cast<uint32_t>(propositions_.size()), 0, kNone, 0});
  propositions_.push_back(kGoal);
  end_operator(kNone, 0);
}

void Abstraction::begin(Problem& problem, const Reachability& reachability) {
  problem_ = &problem;
  reachability_ = &reachability;
  encodings_.clear();
  encoded_propositions_.clear();
  written_.clear();
  proposition_count_ = kGoal + 1;
  has_unknowns_ = false;
  runs_left_ = kMostRuns;
  // A goal with a low limit asks for a short search, and so for little preparation.
  constexpr PlanningWork kLeastWork = 4'000'000;
  constexpr PlanningWork kWorkPerExpansion = 3000;
  work_left_ = std::max(kLeastWork, problem.domain().limit * kWorkPerExpansion);
  before_.assign(problem.start().begin(), problem.start().end());
  after_.assign(before_.begin(), before_.end());
  find_features();
  begin_round();
}

void Abstraction::begin_round() {
  has_new_values_ = false;
  next_variant_ = 0;
  operators_.clear();
  propositions_.clear();
  for (Feature& feature : features_) feature.tried = feature.count;
  problem_->charge(features_.size());
}

bool Abstraction::is_feasible() const {
  return runs_left_ > 0 && work_left_ > 0 && operators_.size() < kMostOperators && !problem_->is_exhausted();
}

Abstraction::Status Abstraction::build_slice() {
  Status status = Status::Building;
  problem_->watch(this);
  const PlanningWork end = problem_->work() + kWorkPerSlice;
  while (status == Status::Building && is_feasible() && problem_->work() < end) {
    if (next_variant_ < problem_->variants().size()) {
      const uint32_t index = next_variant_++;
      if (reachability_->is_usable(index)) explore(kMostRunsOfVariant, [&] { run_variant(index); });
    } else if (has_new_values_) {
      begin_round();
    } else {
      add_goal();
      status = Status::Built;
    }
  }
  problem_->watch(nullptr);
  work_left_ -= problem_->work() - (end - kWorkPerSlice);
  return is_feasible() ? status : Status::TooLarge;
}

}  // namespace gai::runtime::planning
