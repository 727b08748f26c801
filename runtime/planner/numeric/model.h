// The linear model of a problem: for each variant, the inequalities that it needs and how it changes each
// feature. An interval analysis then finds the range that each feature can ever have, and the variants that
// can ever start. A goal that is outside those ranges has no plan.
#pragma once

#include "runtime/planner/numeric/interpreter.h"
#include "runtime/planner/reachability.h"

namespace gai::runtime::planning {

// The sum of the addends must be at least the threshold.
struct Requirement {
  Slice addends;
  double threshold;
  uint32_t condition;  // the number of the rule's condition that it comes from
  bool is_strict;      // only until the model is built
};

// The new value of a feature, in terms of the old values.
struct Change {
  uint32_t feature;
  Slice addends;
  Interval constant;
  Interval delta{};  // the new value less the old, in any state in which the variant can start
};

struct FeatureFacts {
  bool is_read = false;  // the others are of no interest
  bool is_integral = false;
  double start = 0;
  Interval range{};
  // No step lowers it to less than `floor`, or raises it to more than `ceiling`.
  double floor = kInfinity;
  double ceiling = -kInfinity;
  double magnitude = 0;  // the largest number that it is set to or compared with
  uint32_t widenings = 0;
};

class NumericModel {
 public:
  explicit NumericModel(std::pmr::memory_resource& memory);

  enum class Status : uint8_t { Building, Built, Unusable };

  void begin(Problem& problem, const Reachability& reachability);
  Status build_slice();

  // In these the goal counts as the last variant.
  std::span<const Requirement> requirements(size_t variant) const {
    return variants_[variant].requirements.of(requirements_);
  }
  std::span<const Change> changes(size_t variant) const { return variants_[variant].changes.of(changes_); }
  bool may_start(size_t variant) const { return variants_[variant].may_start; }
  double least_cost(size_t variant) const { return variants_[variant].least_cost; }
  bool may_hold(size_t variant, size_t condition) const;
  // False if the condition is out of range, and `helper` would not bring it any nearer.
  bool may_help(size_t helper, size_t variant, size_t condition) const;
  // An upper bound of what the variant adds to a sum of features. Unlike their deltas one by one, it sees
  // that what moves from one to another leaves the sum alone.
  double most_gain(size_t variant, std::span<const Addend> sum) const;
  // What the variant's requirements on that feature alone allow.
  Interval guard_of(size_t variant, uint32_t feature) const;

  const Features& features() const { return features_; }
  const FeatureFacts& facts(uint32_t feature) const { return facts_[feature]; }
  std::span<const Addend> addends(Slice slice) const { return algebra_.addends(slice); }

 private:
  struct VariantModel {
    Slice requirements{};
    Slice writes{};
    Slice changes{};
    double least_cost = 0;
    bool is_usable = false;
    bool may_start = false;
  };

  void add_variant(size_t index);
  void require(const Symbolic& truth, uint32_t condition);
  bool find_read_features();
  void add_changes(size_t first, uint32_t feature, const SymbolicWrite& write);
  void find_integral_features();
  void settle_threshold(Requirement& requirement);

  bool is_in_range(const Requirement& requirement) const;
  Interval old_value(size_t variant, uint32_t feature) const {
    return facts_[feature].range.meet(guard_of(variant, feature));
  }
  double own_weight(const Change& change) const;
  Interval rest_of(size_t variant, const Change& change) const;
  Interval new_value(size_t variant, const Change& change) const;
  bool widen(size_t variant);
  void find_ranges();
  void find_delta(size_t variant, Change& change);

  Problem* problem_ = nullptr;
  const Reachability* reachability_ = nullptr;
  Features features_;
  Algebra algebra_;
  TermInterpreter interpreter_;
  Vector<VariantModel> variants_;
  Vector<Requirement> requirements_;
  Vector<SymbolicWrite> writes_;
  Vector<Change> changes_;
  Vector<FeatureFacts> facts_;
};

}  // namespace gai::runtime::planning
