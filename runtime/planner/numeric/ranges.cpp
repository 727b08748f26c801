// The model's interval analysis. It starts with each feature's range as its value at the start, and widens
// the ranges by the changes of each variant whose requirements are within them, until nothing grows.
#include <cmath>

#include "runtime/planner/numeric/model.h"

namespace gai::runtime::planning {

namespace {

Interval range_of_type(const Feature& feature) {
  if (feature.is_boolean()) return {0, 1};
  return feature.is_percent() ? Interval{0, 100} : Interval{};
}

// Of one step, for a float.
double rounding_error(const FeatureFacts& facts) { return facts.magnitude * 0x1p-21; }

}  // namespace

Interval NumericModel::guard_of(size_t variant, uint32_t feature) const {
  Interval guard;
  for (const Requirement& requirement : requirements(variant)) {
    if (requirement.addends.count != 1) continue;
    const Addend only = addends(requirement.addends).front();
    if (only.feature != feature) continue;
    const double bound = requirement.threshold / only.weight;
    guard = guard.meet(only.weight > 0 ? Interval{bound, kInfinity} : Interval{-kInfinity, bound});
  }
  return facts_[feature].is_integral ? Interval{std::ceil(guard.low), std::floor(guard.high)} : guard;
}

bool NumericModel::is_in_range(const Requirement& requirement) const {
  double most = 0;
  for (const Addend& addend : addends(requirement.addends))
    most += (facts_[addend.feature].range * addend.weight).high;
  return most >= requirement.threshold;
}

bool NumericModel::may_hold(size_t variant, size_t condition) const {
  return std::ranges::all_of(requirements(variant), [&](const Requirement& requirement) {
    return requirement.condition != condition || is_in_range(requirement);
  });
}

bool NumericModel::may_help(size_t helper, size_t variant, size_t condition) const {
  const auto moves = [&](const Addend& addend) {
    const auto change = std::ranges::find(changes(helper), addend.feature, &Change::feature);
    if (change == changes(helper).end()) return false;
    const bool is_step = change->addends.count == 1 && own_weight(*change) == 1;
    if (is_step) return (change->constant * addend.weight).high > 0;
    return change->addends.count != 0 ||
           (change->constant * addend.weight).high > facts_[addend.feature].start * addend.weight;
  };
  return may_hold(variant, condition) ||
         std::ranges::any_of(requirements(variant), [&](const Requirement& requirement) {
           return requirement.condition == condition && !is_in_range(requirement) &&
                  std::ranges::any_of(addends(requirement.addends), moves);
         });
}

double NumericModel::own_weight(const Change& change) const {
  const std::span<const Addend> sum = addends(change.addends);
  const auto own = std::ranges::find(sum, change.feature, &Addend::feature);
  return own == sum.end() ? 0 : own->weight;
}

// The part of the new value that does not come from the feature's old one.
Interval NumericModel::rest_of(size_t variant, const Change& change) const {
  Interval rest = change.constant;
  for (const Addend& addend : addends(change.addends)) {
    if (addend.feature != change.feature) rest = rest + (old_value(variant, addend.feature) * addend.weight);
  }
  return rest;
}

// A step that adds can be repeated for as long as its guard allows, so it is taken that far at once.
Interval NumericModel::new_value(size_t variant, const Change& change) const {
  const Interval rest = rest_of(variant, change);
  const Interval old = old_value(variant, change.feature);
  Interval value = rest + (old * own_weight(change));
  if (own_weight(change) == 1) {
    const Interval guard = guard_of(variant, change.feature);
    if (rest.low < 0) value.low = guard.low + rest.low;
    if (rest.high > 0) value.high = guard.high + rest.high;
  }
  if (!facts_[change.feature].is_integral && change.addends.count != 0) {
    constexpr double kRounding = 1e-6;
    const bool stays_above = own_weight(change) == 1 && rest.low >= 0;
    const bool stays_below = own_weight(change) == 1 && rest.high <= 0;
    value = {stays_above ? old.low : value.low - (kRounding * std::abs(value.low)),
             stays_below ? old.high : value.high + (kRounding * std::abs(value.high))};
  }
  const Interval limits = range_of_type(features_[change.feature]);
  return {std::clamp(value.low, limits.low, limits.high), std::clamp(value.high, limits.low, limits.high)};
}

// Whether any range has grown.
bool NumericModel::widen(size_t variant) {
  constexpr uint32_t kPatience = 32;  // with a range that feeds on itself or on another that grows
  bool has_grown = false;
  for (const Change& change : changes(variant)) {
    FeatureFacts& facts = facts_[change.feature];
    Interval range = facts.range.join(new_value(variant, change));
    if (range.low == facts.range.low && range.high == facts.range.high) continue;
    const bool is_recursive = change.addends.count > (own_weight(change) == 1 ? 1U : 0U);
    if (is_recursive && ++facts.widenings > kPatience) {
      const Interval limits = range_of_type(features_[change.feature]);
      range = {range.low < facts.range.low ? limits.low : range.low,
               range.high > facts.range.high ? limits.high : range.high};
    }
    facts.range = range;
    has_grown = true;
  }
  return has_grown;
}

void NumericModel::find_delta(size_t variant, Change& change) {
  FeatureFacts& facts = facts_[change.feature];
  const Interval old = old_value(variant, change.feature);
  Interval delta = rest_of(variant, change) + (old * (own_weight(change) - 1));
  if (!facts.is_integral) {
    // Rounding can make a step longer or shorter, but cannot turn it round.
    const double error = rounding_error(facts);
    delta = {delta.low >= 0 ? std::max(0.0, delta.low - error) : delta.low - error,
             delta.high <= 0 ? std::min(0.0, delta.high + error) : delta.high + error};
  }
  if (features_[change.feature].is_percent())
    delta = {std::min(delta.low, 100 - old.high), std::max(delta.high, -old.low)};
  change.delta = delta.meet(facts.range + (old * -1));
  const Interval value = new_value(variant, change);
  if (change.delta.low < 0) facts.floor = std::min(facts.floor, std::max(value.low, facts.range.low));
  if (change.delta.high > 0) facts.ceiling = std::max(facts.ceiling, std::min(value.high, facts.range.high));
}

double NumericModel::most_gain(size_t variant, std::span<const Addend> sum) const {
  const auto weight_in = [](std::span<const Addend> addends, uint32_t feature) {
    const auto found = std::ranges::find(addends, feature, &Addend::feature);
    return found == addends.end() ? 0 : found->weight;
  };
  // How much of the feature's old value is in the gain.
  const auto net_weight = [&](uint32_t feature) {
    double weight = 0;
    for (const Change& change : changes(variant)) {
      const double own = change.feature == feature ? 1 : 0;
      weight += weight_in(sum, change.feature) * (weight_in(addends(change.addends), feature) - own);
    }
    return weight;
  };
  double most = 0;
  for (const Change& change : changes(variant)) {
    const double weight = weight_in(sum, change.feature);
    if (weight == 0) continue;
    if (features_[change.feature].is_percent()) return kInfinity;
    most += (change.constant * weight).high +
            (old_value(variant, change.feature) * net_weight(change.feature)).high;
    if (!facts_[change.feature].is_integral)
      most += std::abs(weight) * rounding_error(facts_[change.feature]);
    for (const Addend& source : addends(change.addends)) {
      const bool is_counted = weight_in(sum, source.feature) != 0 &&
                              std::ranges::count(changes(variant), source.feature, &Change::feature) != 0;
      if (!is_counted) most += (old_value(variant, source.feature) * (weight * source.weight)).high;
    }
  }
  return most;
}

void NumericModel::find_ranges() {
  constexpr size_t kMostVisits = 200'000;
  const auto can_start = [&](size_t variant) {
    return std::ranges::all_of(requirements(variant), [&](const Requirement& requirement) {
      if (requirement.addends.count != 1) return is_in_range(requirement);
      const Interval old = old_value(variant, addends(requirement.addends).front().feature);
      return old.low <= old.high;
    });
  };
  const size_t round = variants_.size() + requirements_.size() + changes_.size();
  size_t visits = 0;
  for (bool has_grown = true; has_grown; visits += round) {
    has_grown = false;
    // An analysis that takes too long gives up on all that it has not found yet.
    for (uint32_t feature = 0; visits > kMostVisits && feature < facts_.size(); ++feature) {
      if (facts_[feature].is_read) facts_[feature].range = range_of_type(features_[feature]);
    }
    for (size_t i = 0; i < variants_.size(); ++i) {
      VariantModel& variant = variants_[i];
      variant.may_start = variant.may_start || (variant.is_usable && can_start(i));
      if (variant.may_start) has_grown |= widen(i);
    }
  }
  for (size_t i = 0; i < variants_.size(); ++i) {
    const Slice slice = variants_[i].changes;
    for (uint32_t change = 0; may_start(i) && change < slice.count; ++change)
      find_delta(i, changes_[slice.first + change]);
  }
  problem_->charge(6 * (visits + round));
}

}  // namespace gai::runtime::planning
