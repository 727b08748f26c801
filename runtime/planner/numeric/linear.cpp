#include "runtime/planner/numeric/linear.h"

#include <cmath>

namespace gai::runtime::planning {

using Kind = Symbolic::Kind;

void Algebra::clear() {
  addends_.clear();
  inequalities_.clear();
}

Symbolic Algebra::variable(uint32_t feature) {
  Symbolic value = Symbolic::number(0);
  addends_.push_back({feature, 1});
  value.items = Slice::since(addends_.size() - 1, addends_);
  return value;
}

Symbolic Algebra::as_number(const Symbolic& value) {
  if (value.kind == Kind::Number) return value;
  return Symbolic::number(value.kind == Kind::Condition ? Interval{0, 1} : Interval{});
}

Symbolic Algebra::scaled(const Symbolic& value, double factor) {
  Symbolic product = as_number(value);
  const Slice source = factor == 0 ? Slice{} : product.items;
  const size_t first = addends_.size();
  for (uint32_t i = 0; i < source.count; ++i) {
    const Addend addend = addends_[source.first + i];
    addends_.push_back({addend.feature, addend.weight * factor});
  }
  product.items = Slice::since(first, addends_);
  product.constant = product.constant * factor;
  return product;
}

Symbolic Algebra::sum(const Symbolic& a, const Symbolic& b) {
  const Symbolic left = as_number(a);
  const Symbolic right = as_number(b);
  Symbolic total = Symbolic::number(left.constant + right.constant);
  total.items = left.items.count == 0 ? right.items : left.items;
  if (left.items.count == 0 || right.items.count == 0) return total;

  // A long sum grows in place, or adding up a list would take quadratic space.
  const bool is_last = left.items.first + left.items.count == addends_.size();
  const auto is_in_left = [&](const Addend& addend) {
    return std::ranges::count(addends(left.items), addend.feature, &Addend::feature) != 0;
  };
  size_t first = left.items.first;
  if (!is_last || std::ranges::any_of(addends(right.items), is_in_left)) {
    first = addends_.size();
    for (uint32_t i = 0; i < left.items.count; ++i)
      addends_.push_back(Addend{addends_[left.items.first + i]});
  }
  for (uint32_t i = 0; i < right.items.count; ++i) {
    const Addend addend = addends_[right.items.first + i];
    const auto begin = addends_.begin() + static_cast<std::ptrdiff_t>(first);
    const auto same = std::ranges::find(begin, addends_.end(), addend.feature, &Addend::feature);
    if (same == addends_.end()) {
      addends_.push_back(addend);
    } else if ((same->weight += addend.weight) == 0) {
      addends_.erase(same);
    }
  }
  total.items = Slice::since(first, addends_);
  return total;
}

// The lesser is at most either operand, so one of them is kept as a bound: the constant in
// `load += min(stack, 5)`, but the sum in `energy = min(energy + 25, 100)`.
Symbolic Algebra::minimum(const Symbolic& a, const Symbolic& b) {
  const Symbolic left = as_number(a);
  const Symbolic right = as_number(b);
  if (left.items.count == 0 && right.items.count == 0) {
    return Symbolic::number(Interval{std::min(left.constant.low, right.constant.low),
                                     std::min(left.constant.high, right.constant.high)});
  }
  const Symbolic& varying = left.items.count != 0 ? left : right;
  const Symbolic& other = left.items.count != 0 ? right : left;
  Symbolic bound = varying.constant.high == 0 && other.items.count == 0 ? other : varying;
  bound.constant.low = -kInfinity;
  return bound;
}

Symbolic Algebra::condition_of(const Inequality& inequality, bool is_exact) {
  inequalities_.push_back(inequality);
  return {.kind = Kind::Condition,
          .is_exact = is_exact,
          .items = Slice::since(inequalities_.size() - 1, inequalities_)};
}

Symbolic Algebra::less(const Symbolic& a, const Symbolic& b, bool is_strict) {
  if (a.kind != Kind::Number || b.kind != Kind::Number) return {};
  const Symbolic gap = difference(b, a);
  if (gap.is_constant()) {
    const bool holds = is_strict ? gap.constant.low > 0 : gap.constant.low >= 0;
    Symbolic truth = Symbolic::number(holds ? 1 : 0);
    truth.margin = std::abs(gap.constant.low) + (holds == is_strict ? 0 : 1);
    return truth;
  }
  if (gap.items.count == 0 || !std::isfinite(gap.constant.high)) return {};
  return condition_of({gap.items, -gap.constant.high, is_strict}, gap.constant.is_point());
}

// The result is not negated. True is the exact condition without inequalities.
Symbolic Algebra::as_condition(const Symbolic& truth) {
  if (truth.kind == Kind::Condition && !truth.is_negated) return truth;
  if (truth.kind != Kind::Number || !truth.constant.is_point())
    return {.kind = Kind::Condition, .is_exact = false};
  if (truth.is(1)) return {.kind = Kind::Condition};
  return condition_of({truth.items, 1 - truth.constant.low, false}, true);
}

std::span<const Inequality> Algebra::necessary_for(const Symbolic& truth) {
  return as_condition(truth).items.of(inequalities_);
}

Symbolic Algebra::negation(const Symbolic& truth) {
  if (truth.kind == Kind::Number) {
    Symbolic opposite = difference(Symbolic::number(1), truth);
    opposite.margin = truth.margin;
    return opposite;
  }
  if (truth.kind != Kind::Condition) return {};
  if (truth.is_negated || !truth.is_exact || truth.items.count != 1) {
    Symbolic opposite = truth;
    opposite.is_negated = !truth.is_negated;
    return opposite;
  }
  const Inequality only = inequalities_[truth.items.first];
  Symbolic side = Symbolic::number(0);
  side.items = only.addends;
  return condition_of({scaled(side, -1).items, -only.threshold, !only.is_strict}, true);
}

Symbolic Algebra::conjunction(const Symbolic& a, const Symbolic& b) {
  if (a.is(1) && b.is(1)) return a.margin < b.margin ? a : b;
  if (a.is(0) && b.is(0)) {
    Symbolic neither = a;
    neither.margin += b.margin;
    return neither;
  }
  if (a.is(0) || b.is(1)) return a;
  if (b.is(0) || a.is(1)) return b;
  const Symbolic left = as_condition(a);
  const Symbolic right = as_condition(b);
  // As in a sum, what is at the end of the pool need not be copied.
  const bool is_joined = left.items.count != 0 && left.items.first + left.items.count == right.items.first;
  Slice items{left.items.first, left.items.count + right.items.count};
  if (!is_joined) {
    items.first = static_cast<uint32_t>(inequalities_.size());
    for (const Slice side : {left.items, right.items}) {
      for (uint32_t i = 0; i < side.count; ++i)
        inequalities_.push_back(Inequality{inequalities_[side.first + i]});
    }
  }
  return {.kind = Kind::Condition, .is_exact = left.is_exact && right.is_exact, .items = items};
}

}  // namespace gai::runtime::planning
