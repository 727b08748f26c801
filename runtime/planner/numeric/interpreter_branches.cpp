// Where the state decides which way an `if` goes, the interpreter runs both branches and joins what they
// leave. A branch often changes nothing that counts: a key that is removed at 0 still counts as 0.
#include <cmath>
#include <tuple>
#include <utility>

#include "runtime/planner/numeric/interpreter.h"

namespace gai::runtime::planning {

using Kind = Symbolic::Kind;

// Of a number, in the states in which the variant's conditions and `truth` hold.
Interval TermInterpreter::range_given(const Symbolic& number, const Symbolic& truth) {
  if (number.items.count != 1) return number.items.count == 0 ? number.constant : Interval{};
  const Addend only = algebra_.addends(number.items).front();
  Interval range;
  const auto narrow = [&](const Inequality& inequality) {
    const std::span<const Addend> sum = algebra_.addends(inequality.addends);
    if (sum.size() != 1 || sum.front().feature != only.feature) return;
    const bool is_whole = !features_[only.feature].is_float() && std::abs(sum.front().weight) == 1;
    const double least =
        is_whole && inequality.is_strict ? std::floor(inequality.threshold) + 1 : inequality.threshold;
    range = range.meet(Interval{least, kInfinity} * (1 / sum.front().weight));
  };
  std::ranges::for_each(required_, narrow);
  std::ranges::for_each(algebra_.necessary_for(truth), narrow);
  problem_->charge(required_.size());
  // A branch that is never taken may be given any value.
  return range.low > range.high ? Interval{0, 0} : (range * only.weight) + number.constant;
}

// It is one branch's sum, give or take what the other can differ from that where the other is taken.
Symbolic TermInterpreter::joined_numbers(const Symbolic& truth, const Symbolic& a, const Symbolic& b) {
  if (a.items.count == 0 && b.items.count == 0) return Symbolic::number(a.constant.join(b.constant));
  const auto widened = [&](Symbolic kept, const Symbolic& other, const Symbolic& takes_other) {
    Symbolic sum = kept;
    sum.constant = {0, 0};
    kept.constant = kept.constant.join(range_given(algebra_.difference(other, sum), takes_other));
    return kept;
  };
  const auto looseness = [](const Symbolic& side) {
    return std::tuple((std::isinf(side.constant.low) ? 1 : 0) + (std::isinf(side.constant.high) ? 1 : 0),
                      side.constant.high - side.constant.low, side.items.count == 0);
  };
  const Symbolic like_a = widened(a, b, algebra_.negation(truth));
  const Symbolic like_b = widened(b, a, truth);
  const Symbolic& tighter = looseness(like_a) < looseness(like_b) ? like_a : like_b;
  return std::isinf(tighter.constant.low) && std::isinf(tighter.constant.high) ? Symbolic{} : tighter;
}

// Two copies of one part of the state, with different writes.
Symbolic TermInterpreter::joined_states(const Symbolic& truth, const Symbolic& a, const Symbolic& b) {
  Symbolic both = a;
  both.items = {};
  // Numbers come last, so that a write to the whole does not hide them.
  for (const bool is_number : {false, true}) {
    for (uint32_t i = 0; i < a.items.count + b.items.count && fuel_ >= 0; ++i) {
      const uint32_t feature =
          writes_[i < a.items.count ? a.items.first + i : b.items.first + (i - a.items.count)].feature;
      if (features_[feature].is_number() != is_number ||
          std::ranges::count(both.items.of(writes_), feature, &SymbolicWrite::feature) != 0) {
        continue;
      }
      const auto value_in = [&](const Symbolic& side) {
        return settled({.kind = Kind::State, .feature = feature, .items = side.items});
      };
      const Symbolic in_a = value_in(a);
      const Symbolic in_b = value_in(b);
      write(both.items, feature, is_number ? joined(truth, in_a, in_b) : Symbolic{});
      problem_->charge(16 + a.items.count + b.items.count);
      --fuel_;
    }
  }
  return fuel_ < 0 ? Symbolic{} : both;
}

// `a` if `truth` holds, and else `b`. An optional may be a number here too, but then neither is none.
Symbolic TermInterpreter::joined(const Symbolic& truth, const Symbolic& a, const Symbolic& b) {
  if (a == b) return a;
  if (a.kind == Kind::Number && b.kind == Kind::Number) return joined_numbers(truth, a, b);
  const bool are_copies = a.kind == Kind::State && b.kind == Kind::State && a.feature == b.feature &&
                          a.may_be_missing == b.may_be_missing;
  return are_copies ? joined_states(truth, a, b) : Symbolic{};
}

// The operands 1 and 2 of the term are the branches. One that may leave the Scope abandons it.
Symbolic TermInterpreter::both_branches(const abi::Term& term, const Symbolic& truth) {
  if (exit_ != Exit::None) return {};
  const size_t first = other_locals_.size();
  const size_t count = term.has_effects != 0 ? locals_.size() : 0;
  other_locals_.insert(other_locals_.end(), locals_.begin(),
                       locals_.begin() + static_cast<std::ptrdiff_t>(count));
  problem_->charge(4 * count);
  const Symbolic outer_guards = std::exchange(guards_, Symbolic::number(1));
  const Symbolic a = value_of(term, 1);
  for (size_t slot = 0; slot < count; ++slot) std::swap(locals_[slot], other_locals_[first + slot]);
  const Symbolic b = term.count > 2 ? value_of(term, 2) : Symbolic{};
  if (!std::exchange(guards_, outer_guards).is(1) || exit_ != Exit::None) exit_ = Exit::Abandoned;
  for (size_t slot = 0; slot < count && exit_ == Exit::None; ++slot)
    locals_[slot] = joined(truth, other_locals_[first + slot], locals_[slot]);
  other_locals_.resize(first);
  return exit_ == Exit::None ? joined(truth, a, b) : Symbolic{};
}

Symbolic TermInterpreter::branch(const abi::Term& term) {
  const Symbolic truth = value_of(term, 0);
  if (truth.is(1)) return value_of(term, 1);
  if (truth.is(0)) return term.count > 2 ? value_of(term, 2) : Symbolic{};
  return both_branches(term, truth);
}

// For `if let` and `??` on an entry of a map in the state, which may be missing.
Symbolic TermInterpreter::branch_on_entry(const abi::Term& term, const Symbolic& entry) {
  const Symbolic is_there = presence_of(entry);
  const Symbolic value = unwrapped(entry);
  const bool coalesces = term.op == Op::Coalesce;
  if (term.has_effects == 0 && value.kind == Kind::Number && (coalesces || term.count > 2)) {
    // A missing entry counts as 0, so the branch for it can be left out if the other gives the same for 0.
    const Symbolic fallback = value_of(term, coalesces ? 1 : 2);
    if (coalesces && !fallback.is_constant()) return {};
    if (coalesces)
      return algebra_.sum(value, algebra_.scaled(algebra_.negation(is_there), fallback.constant.low));
    local(term.value) = Symbolic::number(0);
    if (fallback.is_constant() && value_of(term, 1).is(fallback.constant.low)) {
      local(term.value) = value;
      return value_of(term, 1);
    }
  }
  if (coalesces) return abandon_if(term.has_effects != 0);
  local(term.value) = value;
  return both_branches(term, is_there);
}

Symbolic TermInterpreter::optional_branch(const abi::Term& term) {
  const bool coalesces = term.op == Op::Coalesce;
  const uint32_t otherwise = coalesces ? 1 : 2;
  const Symbolic optional = value_of(term, 0);
  if (optional.kind == Kind::None) return term.count > otherwise ? value_of(term, otherwise) : Symbolic{};
  const bool is_state = optional.kind == Kind::State;
  if (is_state ? features_[optional.feature].type->kind == abi::Kind::Optional
               : optional.kind == Kind::Unknown)
    return abandon_if(term.has_effects != 0);
  if (optional.may_be_missing) return branch_on_entry(term, optional);
  if (coalesces) return optional;
  local(term.value) = optional;
  return value_of(term, 1);
}

}  // namespace gai::runtime::planning
