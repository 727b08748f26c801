// Linear expressions over features, and the symbolic values that are made of them. Whatever is not linear
// becomes an interval or an unknown, so each result is a relaxation: it may say less than the clause, but
// nothing false.
#pragma once

#include <limits>

#include "runtime/planner/numeric/features.h"

namespace gai::runtime::planning {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Interval {
  double low = -kInfinity;
  double high = kInfinity;

  bool operator==(const Interval&) const = default;
  bool is_point() const { return low == high; }
  Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
  Interval operator*(double factor) const {
    if (factor == 0) return {0, 0};
    return factor > 0 ? Interval{low * factor, high * factor} : Interval{high * factor, low * factor};
  }
  Interval meet(Interval other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  Interval join(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

// Consecutive items of a pool.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;

  bool operator==(const Slice&) const = default;
  template <typename T>
  std::span<const T> of(const Vector<T>& pool) const {
    return {pool.data() + first, count};
  }
  // The items that have been added to the pool since it had `first`.
  template <typename T>
  static Slice since(size_t first, const Vector<T>& pool) {
    return {static_cast<uint32_t>(first), static_cast<uint32_t>(pool.size() - first)};
  }
};

struct Addend {
  uint32_t feature;
  double weight;
};

// The sum of the addends is at least the threshold, or above it if it is strict.
struct Inequality {
  Slice addends{};
  double threshold = 0;
  bool is_strict = false;
};

struct Symbolic {
  enum class Kind : uint8_t {
    Unknown,
    None,
    Number,     // the addends in `items`, plus some value in `constant`; a bool is 0 or 1
    Condition,  // the inequalities in `items` all hold, or with `is_negated` not all
    Data,       // a known value of `type` that is no number
    Tuple,      // a struct or a list, with the values in `items`
    State,      // `feature` as it is in the state, after the writes in `items`
  };

  Kind kind = Kind::Unknown;
  bool is_negated = false;
  bool is_exact = true;         // a Condition that is not exact is only necessary
  bool may_be_missing = false;  // a State that is an entry of a map, as an optional
  uint32_t feature = kNone;
  Slice items{};
  Interval constant{};
  const abi::Type* type = nullptr;
  const void* data = nullptr;
  double margin = 1;  // of a constant bool: how far the numbers that it compares are from turning it

  bool operator==(const Symbolic&) const = default;
  static Symbolic number(Interval range) { return {.kind = Kind::Number, .constant = range}; }
  static Symbolic number(double value) { return number(Interval{value, value}); }
  bool is_constant() const { return kind == Kind::Number && items.count == 0 && constant.is_point(); }
  bool is(double value) const { return is_constant() && constant.low == value; }
};

// Arithmetic and logic on symbolic values. It owns the pools that they refer to.
class Algebra {
 public:
  explicit Algebra(std::pmr::memory_resource& memory) : addends_(&memory), inequalities_(&memory) {}

  void clear();
  std::span<const Addend> addends(Slice slice) const { return slice.of(addends_); }
  // What must hold for the bool to be true.
  std::span<const Inequality> necessary_for(const Symbolic& truth);

  Symbolic variable(uint32_t feature);
  static Symbolic as_number(const Symbolic& value);
  Symbolic scaled(const Symbolic& value, double factor);
  Symbolic sum(const Symbolic& a, const Symbolic& b);
  Symbolic difference(const Symbolic& a, const Symbolic& b) { return sum(a, scaled(b, -1)); }
  Symbolic minimum(const Symbolic& a, const Symbolic& b);

  Symbolic less(const Symbolic& a, const Symbolic& b, bool is_strict);
  Symbolic negation(const Symbolic& truth);
  Symbolic conjunction(const Symbolic& a, const Symbolic& b);

 private:
  Symbolic as_condition(const Symbolic& truth);
  Symbolic condition_of(const Inequality& inequality, bool is_exact);

  Vector<Addend> addends_;
  Vector<Inequality> inequalities_;
};

}  // namespace gai::runtime::planning
