// Builds the linear model. Its interval analysis is in ranges.cpp.
#include "runtime/planner/numeric/model.h"

#include <cmath>

#include "runtime/planner/search_tree.h"
#include "runtime/values/equal.h"

namespace gai::runtime::planning {

namespace {

// The passes over the whole model cannot be suspended, so this keeps each to a few milliseconds.
constexpr size_t kLargestModel = 120'000;

bool is_small_integer(double value) {
  constexpr double kExactInFloats = 1 << 20;
  return std::abs(value) < kExactInFloats && value == std::floor(value);
}

}  // namespace

NumericModel::NumericModel(std::pmr::memory_resource& memory)
    : features_(memory),
      algebra_(memory),
      interpreter_(features_, algebra_, memory),
      variants_(&memory),
      requirements_(&memory),
      writes_(&memory),
      changes_(&memory),
      facts_(&memory) {}

void NumericModel::begin(Problem& problem, const Reachability& reachability) {
  problem_ = &problem;
  reachability_ = &reachability;
  features_.begin(problem);
  algebra_.clear();
  interpreter_.begin(problem);
  variants_.clear();
  requirements_.clear();
  writes_.clear();
  changes_.clear();
}

void NumericModel::require(const Symbolic& truth, uint32_t condition) {
  for (const Inequality& inequality : algebra_.necessary_for(truth))
    requirements_.push_back({inequality.addends, inequality.threshold, condition, inequality.is_strict});
}

void NumericModel::add_variant(size_t index) {
  const Variant& variant = problem_->variant_or_goal(index);
  const abi::Rule& rule = *variant.rule;
  const bool is_goal = index == problem_->variants().size();
  VariantModel model{.least_cost = rule.least_cost, .is_usable = is_goal || reachability_->is_usable(index)};
  if (float cost = 0; rule.cost != nullptr && rule.cost->run == nullptr) {
    model.is_usable &= problem_->price(*rule.cost, variant.record, cost) == 0 && cost != kInfinity;
    if (model.is_usable) model.least_cost = cost;
  }

  interpreter_.select_variant(variant);
  const size_t first_requirement = requirements_.size();
  uint32_t number = 0;
  for (const abi::Literal& test : rule.tests) {
    const Symbolic bit = algebra_.variable(features_.of_place(test.bit));
    require(test.value != 0 ? bit : algebra_.negation(bit), number++);
  }
  for (const abi::Clause& condition : rule.conditions) require(interpreter_.condition(condition), number++);
  model.requirements = Slice::since(first_requirement, requirements_);

  const size_t first_write = writes_.size();
  if (!is_goal) {
    const std::span<const SymbolicWrite> effects = interpreter_.effects();
    writes_.insert(writes_.end(), effects.begin(), effects.end());
  }
  model.writes = Slice::since(first_write, writes_);
  variants_.push_back(model);
  problem_->charge(8 * (size_t{1} + model.requirements.count + model.writes.count));
}

// False if one of them is not a finite number.
bool NumericModel::find_read_features() {
  facts_.assign(features_.size(), {});
  const auto mark = [&](Slice slice) {
    for (const Addend& addend : addends(slice)) facts_[addend.feature].is_read = true;
  };
  for (const Requirement& requirement : requirements_) mark(requirement.addends);
  for (const SymbolicWrite& write : writes_) {
    if (write.value.kind == Symbolic::Kind::Number) mark(write.value.items);
  }
  for (uint32_t feature = 0; feature < facts_.size(); ++feature) {
    FeatureFacts& facts = facts_[feature];
    if (!facts.is_read) continue;
    facts.start = features_.value_in(problem_->start().data(), feature);
    facts.range = {facts.start, facts.start};
    facts.magnitude = std::abs(facts.start);
    if (!std::isfinite(facts.start)) return false;
  }
  return true;
}

// For the feature and its parts. The variant's changes begin at `first`, and a later one replaces an earlier.
void NumericModel::add_changes(size_t first, uint32_t number, const SymbolicWrite& write) {
  const Feature& feature = features_[number];
  for (uint32_t part = feature.first_child; part != kNone; part = features_[part].next_sibling)
    add_changes(first, part, write);
  if (!facts_[number].is_read) return;

  Symbolic value = Algebra::as_number(number == write.feature ? write.value : Symbolic{});
  if (feature.kind == Feature::Kind::Equals && feature.parent == write.feature) {
    if (const std::optional<uint64_t> bytes = TermInterpreter::bytes_of(write.value, *feature.type))
      value = Symbolic::number(equal(*feature.type, &*bytes, &feature.key) ? 1 : 0);
  }
  // An int that takes such strides soon wraps around.
  constexpr double kLongestStride = 1 << 28;
  if (value.items.count != 0 &&
      (value.constant.low > kLongestStride || value.constant.high < -kLongestStride))
    value = Algebra::as_number({});
  Change change{number, value.items, value.constant};
  const auto earlier = std::ranges::find(changes_.begin() + static_cast<std::ptrdiff_t>(first),
                                         changes_.end(), number, &Change::feature);
  if (earlier == changes_.end()) return changes_.push_back(change);
  // A percent is clamped between two writes, which is not linear.
  if (feature.is_percent() && change.addends.count != 0) change = {number, {}, {}};
  *earlier = change;
}

// A float that starts whole and changes by whole amounts is as exact as an int.
void NumericModel::find_integral_features() {
  for (uint32_t feature = 0; feature < facts_.size(); ++feature) {
    FeatureFacts& facts = facts_[feature];
    facts.is_integral = facts.is_read && (!features_[feature].is_float() || is_small_integer(facts.start));
  }
  for (const Change& change : changes_) {
    FeatureFacts& facts = facts_[change.feature];
    if (std::isfinite(change.constant.high))
      facts.magnitude = std::max(facts.magnitude, std::abs(change.constant.high));
    if (!features_[change.feature].is_float()) continue;
    facts.is_integral &= change.constant.is_point() && is_small_integer(change.constant.low) &&
                         change.addends.count == (own_weight(change) == 1 ? 1 : 0);
  }
}

// Makes a requirement non-strict: exactly for whole numbers, and else with room for the rounding of floats.
void NumericModel::settle_threshold(Requirement& requirement) {
  constexpr double kTolerance = 1e-5;
  double& threshold = requirement.threshold;
  const std::span<const Addend> sum = addends(requirement.addends);
  const auto is_whole = [&](const Addend& addend) {
    return facts_[addend.feature].is_integral && is_small_integer(addend.weight);
  };
  if (std::ranges::all_of(sum, is_whole)) {
    threshold = requirement.is_strict ? std::floor(threshold) + 1 : std::ceil(threshold);
  } else if (threshold == 0 && sum.size() == 1 && std::abs(sum.front().weight) == 1) {
    threshold = requirement.is_strict ? std::numeric_limits<float>::denorm_min() : 0;
  } else {
    threshold -= kTolerance * (std::abs(threshold) + 1);
  }
  for (const Addend& addend : sum) {
    double& magnitude = facts_[addend.feature].magnitude;
    magnitude = std::max(magnitude, std::abs(threshold / addend.weight));
  }
}

NumericModel::Status NumericModel::build_slice() {
  const size_t count = problem_->variants().size() + 1;
  const auto size = [&] { return count + requirements_.size() + std::max(writes_.size(), changes_.size()); };
  if (variants_.size() < count) {
    const PlanningWork end = problem_->work() + kWorkPerSlice;
    while (variants_.size() < count && problem_->work() < end) add_variant(variants_.size());
    return size() > kLargestModel ? Status::Unusable : Status::Building;
  }
  if (!find_read_features()) return Status::Unusable;
  for (VariantModel& variant : variants_) {
    const size_t first = changes_.size();
    for (const SymbolicWrite& write : variant.writes.of(writes_)) add_changes(first, write.feature, write);
    variant.changes = Slice::since(first, changes_);
    if (size() > kLargestModel) return Status::Unusable;
  }
  find_integral_features();
  for (Requirement& requirement : requirements_) settle_threshold(requirement);
  problem_->charge(8 * (size() + features_.size()));
  find_ranges();
  return Status::Built;
}

}  // namespace gai::runtime::planning
