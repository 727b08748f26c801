// Derives the rows and the columns of operator counting from the linear model, once for each search.
#include <bit>
#include <cmath>

#include "runtime/planner/numeric/counting.h"

namespace gai::runtime::planning {

namespace {

// Rows about more features that are alike, such as one var in many cells, are summed into one.
constexpr size_t kMostAlike = 24;
// Variants that differ only in cost get a column for each of their cheapest costs, and the rest share the
// last.
constexpr uint32_t kMostCostsOfShape = 32;
constexpr size_t kMostColumns = 200;
constexpr size_t kMostRows = 400;

}  // namespace

// The condition that keeps the variant from taking the amount too low.
const abi::Clause* OperatorCounting::guard_clause(uint32_t variant, Addend amount) const {
  const abi::Rule& rule = *problem_->variants()[variant].rule;
  for (const Requirement& requirement : model_->requirements(variant)) {
    const std::span<const Addend> sum = model_->addends(requirement.addends);
    if (sum.size() == 1 && sum[0].feature == amount.feature && sum[0].weight * amount.weight > 0 &&
        requirement.condition >= rule.tests.size) {
      return &rule.conditions[requirement.condition - rule.tests.size];
    }
  }
  return nullptr;
}

// An amount is a feature or its negative, so that a ceiling is a floor too.
void OperatorCounting::survey_traffic() {
  const Features& features = model_->features();
  traffic_.assign(2 * features.size(), {});
  for (const uint32_t variant : order_) {
    for (const Change& change : model_->changes(variant)) {
      for (const double sign : {1.0, -1.0}) {
        Traffic& traffic = traffic_of({change.feature, sign});
        const double most = (change.delta * sign).high;
        traffic.producers += most > 0 ? 1 : 0;
        if (most >= 0) continue;
        ++traffic.consumers;
        if (traffic.guard == nullptr) traffic.guard = guard_clause(variant, {change.feature, sign});
      }
    }
  }
  // Features are alike if they are the same part of the same variable, in whichever cell.
  keys_.clear();
  group_sizes_.clear();
  for (uint32_t number = 0; number < features.size(); ++number) {
    if (!model_->facts(number).is_read) continue;
    const Feature& feature = features[number];
    key_.assign({problem_->places()[feature.place].variable, static_cast<uint64_t>(feature.kind),
                 feature.parent == kNone ? kNone : feature.key});
    const uint32_t group = keys_.add(key_);
    group_sizes_.resize(keys_.size());
    ++group_sizes_[group];
    traffic_of({number, 1}).group = traffic_of({number, -1}).group = group;
  }
}

void OperatorCounting::add_supplies(uint32_t variant) {
  for (const Change& change : model_->changes(variant)) {
    for (const double sign : {1.0, -1.0}) {
      const Addend amount{change.feature, sign};
      const double least = (model_->guard_of(variant, change.feature) * sign).low;
      double use = -(change.delta * sign).high;
      if (traffic_of(amount).producers != 0 || use <= 0 || !std::isfinite(least)) continue;
      // As in `requires pile > 0; effects pile = 0`, which can be done once however large the pile.
      if (change.addends.count == 0 && (change.constant * sign).high < least) use = kInfinity;
      supplies_.push_back({variant, amount, least, use, guard_clause(variant, amount)});
    }
  }
}

// A row of its own, or the one that it shares with those that are like it if there are too many.
uint32_t OperatorCounting::row_for(RowKind kind, Addend first, size_t alike) {
  if (alike > kMostAlike) {
    key_.assign({static_cast<uint64_t>(kind), traffic_of(first).group, first.weight > 0 ? 1U : 0U});
    const uint32_t key = keys_.add(key_);
    if (key < numbers_.size()) return numbers_[key];
    numbers_.push_back(static_cast<uint32_t>(rows_.size()));
  }
  rows_.push_back({kind});
  return static_cast<uint32_t>(rows_.size() - 1);
}

void OperatorCounting::add_member(std::span<const Addend> addends, double threshold, uint32_t row,
                                  const abi::Clause* guard) {
  for (const Addend& addend : addends) {
    uses_.push_back({static_cast<uint32_t>(members_.size()), addend.weight, first_use_[addend.feature]});
    first_use_[addend.feature] = static_cast<uint32_t>(uses_.size() - 1);
    has_numbers_ |= !model_->features()[addend.feature].is_boolean();
  }
  addends_.insert(addends_.end(), addends.begin(), addends.end());
  members_.push_back({Slice::since(addends_.size() - addends.size(), addends_), threshold, row, guard});
  ++rows_[row].members;
}

// Where steps such as `stored += load, load = 0` feed what the goal wants, the goal needs as much of the two
// together. That row counts the steps that fill `load`, which the goal's own row does not see.
void OperatorCounting::add_pooled_goal_row(Addend wanted, double threshold) {
  constexpr size_t kLargestPool = 64;
  Vector<Addend>& pool = pooled_;
  pool.assign(1, wanted);
  for (const uint32_t variant : order_) {
    for (const Change& change : model_->changes(variant)) {
      if (change.feature != wanted.feature) continue;
      for (const Addend& source : model_->addends(change.addends)) {
        if (std::ranges::count(pool, source.feature, &Addend::feature) != 0) continue;
        pool.push_back({source.feature, source.weight * wanted.weight});
        threshold += (model_->facts(source.feature).range * pool.back().weight).low;
        if (pool.size() > kLargestPool) return;
      }
    }
  }
  if (pool.size() > 1 && std::isfinite(threshold))
    add_member(pool, threshold, row_for(RowKind::Goal, wanted, 1), nullptr);
}

void OperatorCounting::add_goal_rows() {
  const std::span<const Requirement> wanted = model_->requirements(problem_->variants().size());
  for (const Requirement& requirement : wanted) {
    const std::span<const Addend> sum = model_->addends(requirement.addends);
    if (sum.empty()) continue;
    const size_t alike = std::min<size_t>(wanted.size(), group_sizes_[traffic_of(sum.front()).group]);
    add_member(sum, requirement.threshold, row_for(RowKind::Goal, sum.front(), alike), nullptr);
    if (sum.size() == 1 && wanted.size() <= kMostAlike)
      add_pooled_goal_row(sum.front(), requirement.threshold);
  }
}

void OperatorCounting::add_floor_rows() {
  for (uint32_t feature = 0; feature < model_->features().size(); ++feature) {
    for (const double sign : {1.0, -1.0}) {
      const Addend amount{feature, sign};
      const Traffic& traffic = traffic_of(amount);
      const double floor = sign > 0 ? model_->facts(feature).floor : -model_->facts(feature).ceiling;
      // What one variant alone uses up is a Supply.
      if (traffic.consumers <= (traffic.producers == 0 ? 1U : 0U) || !std::isfinite(floor)) continue;
      add_member({&amount, 1}, floor, row_for(RowKind::Floor, amount, group_sizes_[traffic.group]),
                 traffic.guard);
    }
  }
}

// kNone for a requirement that is left to the floors and the supplies.
uint32_t OperatorCounting::prerequisite_row(const Requirement& requirement) {
  const std::span<const Addend> sum = model_->addends(requirement.addends);
  const auto is_one_of_many = [&](const Addend& addend) {
    return group_sizes_[traffic_of(addend).group] > kMostAlike;
  };
  if (sum.empty() || (sum.size() == 1 && is_one_of_many(sum.front()))) return kNone;
  key_.assign({static_cast<uint64_t>(RowKind::Prerequisite), std::bit_cast<uint64_t>(requirement.threshold)});
  for (const Addend& addend : sum)
    key_.insert(key_.end(), {addend.feature, std::bit_cast<uint64_t>(addend.weight)});
  if (const uint32_t key = keys_.find(key_); key != kNone) return numbers_[key];
  if (rows_.size() >= kMostRows) return kNone;
  keys_.add(key_);
  numbers_.push_back(row_for(RowKind::Prerequisite, sum.front(), 1));
  add_member(sum, requirement.threshold, numbers_.back(), nullptr);
  return numbers_.back();
}

// Puts its shape in `key_`: each row that it changes with the gain, then kNone and the rows that it requires.
void OperatorCounting::describe_variant(uint32_t variant) {
  scratch_.clear();
  for (const Requirement& requirement : model_->requirements(variant)) {
    if (const uint32_t row = prerequisite_row(requirement); row != kNone) scratch_.push_back(row);
  }
  variant_gains_.clear();
  for (const Change& change : model_->changes(variant)) {
    for (uint32_t use = first_use_[change.feature]; use != kNone; use = uses_[use].next) {
      auto entry = std::ranges::find(variant_gains_, uses_[use].member, &std::pair<uint32_t, double>::first);
      if (entry == variant_gains_.end()) entry = variant_gains_.insert(entry, {uses_[use].member, 0});
      entry->second += (change.delta * uses_[use].weight).high;
    }
  }
  key_.clear();
  for (auto [member, most] : variant_gains_) {
    const std::span<const Addend> sum = members_[member].addends.of(addends_);
    if (sum.size() > 1) {
      most = std::min(most, model_->most_gain(variant, sum));
      problem_->charge(8 * sum.size());
    }
    const uint32_t row = members_[member].row;
    // A sum of goals counts only what each lacks, so a loss in one that is met must not count against it.
    const bool counts_losses =
        rows_[row].kind == RowKind::Floor || (rows_[row].kind == RowKind::Goal && rows_[row].members == 1);
    if (most > 0 || (most < 0 && counts_losses))
      key_.insert(key_.end(), {row, std::bit_cast<uint64_t>(most)});
  }
  key_.push_back(kNone);
  key_.insert(key_.end(), scratch_.begin(), scratch_.end());
  problem_->charge(24 + (6 * (key_.size() + variant_gains_.size())));
}

void OperatorCounting::add_columns() {
  for (const uint32_t variant : order_) {
    for (const Requirement& requirement : model_->requirements(variant)) prerequisite_row(requirement);
  }
  std::ranges::sort(order_, {},
                    [&](uint32_t variant) { return std::pair(model_->least_cost(variant), variant); });
  shapes_.clear();
  shape_of_column_.clear();
  for (const uint32_t variant : order_) {
    describe_variant(variant);
    bool gains = false;
    for (size_t i = 0; key_[i] != kNone; i += 2) gains |= std::bit_cast<double>(key_[i + 1]) > 0;
    if (!gains) continue;
    const uint32_t shape = shapes_.add(key_);
    columns_of_shape_.resize(shapes_.size());
    auto& [count, latest] = columns_of_shape_[shape];
    if (count == 0 || (count < kMostCostsOfShape && costs_[latest] != model_->least_cost(variant))) {
      ++count;
      latest = static_cast<uint32_t>(costs_.size());
      costs_.push_back(model_->least_cost(variant));
      variant_counts_.push_back(0);
      shape_of_column_.push_back(shape);
    }
    column_of_[variant] = latest;
    ++variant_counts_[latest];
    add_supplies(variant);
  }
}

void OperatorCounting::tabulate_columns() {
  is_too_large_ = costs_.size() > kMostColumns || rows_.size() > 2 * kMostRows;
  gains_.assign(is_too_large_ ? 0 : rows_.size() * costs_.size(), 0);
  requires_.assign(gains_.size(), 0);
  problem_->charge(gains_.size() / 2);
  for (size_t column = 0; column < costs_.size(); ++column) {
    const WordSpan shape = shapes_[shape_of_column_[column]];
    size_t i = 0;
    for (; shape[i] != kNone; i += 2) {
      Row& row = rows_[shape[i]];
      const auto most = std::bit_cast<double>(shape[i + 1]);
      row.has_losses |= most < 0;
      row.greatest_gain = std::max(row.greatest_gain, most);
      if (!is_too_large_) gains_[(shape[i] * costs_.size()) + column] += most;
    }
    while (!is_too_large_ && ++i < shape.size()) requires_[(shape[i] * costs_.size()) + column] = 1;
  }
}

void OperatorCounting::build(Problem& problem, const NumericModel& model) {
  constexpr size_t kWorkOfFirstSolution = 250'000;
  problem_ = &problem;
  model_ = &model;
  for (auto* list : {&order_, &numbers_, &variant_counts_, &counts_}) list->clear();
  rows_.clear();
  members_.clear();
  addends_.clear();
  uses_.clear();
  supplies_.clear();
  costs_.clear();
  columns_of_shape_.clear();
  known_.clear();
  known_estimates_.clear();
  has_numbers_ = false;
  most_work_ = kWorkOfFirstSolution;
  first_use_.assign(model.features().size(), kNone);
  column_of_.assign(problem.variants().size(), kNone);
  for (uint32_t variant = 0; variant < column_of_.size(); ++variant) {
    if (model.may_start(variant)) order_.push_back(variant);
  }
  problem.charge(64 + (16 * (order_.size() + first_use_.size())));

  survey_traffic();
  keys_.clear();
  add_goal_rows();
  add_floor_rows();
  add_columns();
  tabulate_columns();
}

}  // namespace gai::runtime::planning
