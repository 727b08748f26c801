#include "runtime/planner/numeric/integer_program.h"

#include <cmath>
#include <numeric>

namespace gai::runtime::planning {

namespace {

// Only +, -, * and / touch the numbers, in a fixed order, so each platform makes the same rounding errors.
constexpr double kSlack = 1e-6;
constexpr double kSmallestPivot = 1e-9;
constexpr double kMostCount = 1e9;
constexpr size_t kNumbersPerWork = 4;

double grain_of(std::span<const double> costs) {
  constexpr double kScale = 1024;
  uint64_t divisor = 0;
  for (const double cost : costs) {
    if (cost > kMostCount || cost * kScale != std::floor(cost * kScale)) return 0;
    divisor = std::gcd(divisor, static_cast<uint64_t>(cost * kScale));
  }
  return static_cast<double>(divisor) / kScale;
}

}  // namespace

IntegerProgram::IntegerProgram(std::pmr::memory_resource& memory)
    : rows_(&memory), weights_(&memory), triggers_(&memory), stack_(&memory), counts_(&memory) {}

void IntegerProgram::begin(std::span<const double> costs, std::span<const double> upper_bounds) {
  columns_ = costs.size();
  costs_ = costs;
  upper_bounds_ = upper_bounds;
  rows_.clear();
  weights_.clear();
  triggers_.clear();
}

std::span<double> IntegerProgram::add_row(double need, std::span<const uint32_t> triggers) {
  triggers_.insert(triggers_.end(), triggers.begin(), triggers.end());
  rows_.push_back({need, Slice::since(triggers_.size() - triggers.size(), triggers_)});
  weights_.resize(weights_.size() + columns_);
  return std::span(weights_).last(columns_);
}

bool IntegerProgram::accepts(std::span<const uint32_t> counts) const {
  for (size_t column = 0; column < columns_; ++column) {
    if (counts[column] > upper_bounds_[column]) return false;
  }
  for (size_t row = 0; row < rows_.size(); ++row) {
    const std::span<const uint32_t> triggers = rows_[row].triggers.of(triggers_);
    if (!triggers.empty() &&
        std::ranges::all_of(triggers, [&](uint32_t column) { return counts[column] == 0; }))
      continue;
    if (std::inner_product(counts.begin(), counts.end(), weights_of(row).begin(), kSlack) < rows_[row].need)
      return false;
  }
  return true;
}

// The tableau is the top of the stack.
double* IntegerProgram::add_line(Tableau& tableau, double constant) {
  stack_.resize(tableau.first + (tableau.lines * (columns_ + 1)));
  stack_.resize(stack_.size() + columns_ + 1);
  stack_.back() = constant;
  return line(tableau, tableau.lines++);
}

void IntegerProgram::add_to_line(Tableau tableau, double* target, size_t column, double weight) {
  const double* count = line(tableau, column + 1);
  for (size_t i = 0; i <= columns_; ++i) target[i] += weight * count[i];
  work_ += 2 + (columns_ / kNumbersPerWork);
}

void IntegerProgram::impose_row(Tableau& tableau, size_t row) {
  double* slack = add_line(tableau, -rows_[row].need);
  for (size_t column = 0; column < columns_; ++column) {
    if (weights_of(row)[column] != 0) add_to_line(tableau, slack, column, weights_of(row)[column]);
  }
  work_ += 4 + (columns_ / 2);
}

// With a sign of 1 the count is at least the bound, and with -1 at most.
void IntegerProgram::impose_bound(Tableau& tableau, size_t column, double sign, double bound) {
  double* slack = add_line(tableau, -sign * bound);
  add_to_line(tableau, slack, column, sign);
}

// The line's quantity becomes non-basic, in place of the `entering` variable.
void IntegerProgram::pivot(Tableau tableau, size_t index, size_t entering) {
  double* source = line(tableau, index);
  const double divisor = source[entering];
  for (size_t other = 0; other < tableau.lines; ++other) {
    double* target = line(tableau, other);
    if (other == index || target[entering] == 0) continue;
    const double factor = target[entering] / divisor;
    for (size_t i = 0; i <= columns_; ++i) target[i] -= factor * source[i];
    target[entering] = factor;
    work_ += 3 + (columns_ / kNumbersPerWork);
  }
  std::fill_n(source, columns_ + 1, 0.0);
  source[entering] = 1;
  work_ += tableau.lines + columns_;
}

// The cost only rises as it goes, so it is a lower bound throughout.
IntegerProgram::Verdict IntegerProgram::optimise(Tableau& tableau) {
  for (;;) {
    const double* cost = line(tableau, 0);
    if (cost[columns_] > best_cost_ - std::max(grain_ * (1 - 1e-3), 1e-9 * (1 + cost[columns_])))
      return Verdict::Pruned;
    if (work_ > most_work_) return Verdict::OutOfWork;
    size_t worst = 0;
    double deficit = -kSlack;
    for (size_t index = 1; index < tableau.lines; ++index) {
      if (line(tableau, index)[columns_] < deficit) deficit = line(tableau, worst = index)[columns_];
    }
    if (worst == 0) {
      // Most upper bounds never bind, so each gets a line only once it is passed.
      size_t column = 0;
      while (column < columns_ && count_in(tableau, column) <= upper_bounds_[column] + (2 * kSlack)) ++column;
      if (column == columns_) return Verdict::Optimal;
      impose_bound(tableau, column, -1, upper_bounds_[column]);
      continue;
    }

    const double* slack = line(tableau, worst);
    size_t entering = kNone;
    double least = kInfinity;
    for (size_t i = 0; i < columns_; ++i) {
      if (slack[i] <= kSmallestPivot) continue;
      const double ratio = std::max(cost[i], 0.0) / slack[i];
      if (entering != kNone && (ratio > least || (ratio == least && slack[i] <= slack[entering]))) continue;
      least = ratio;
      entering = i;
    }
    if (entering == kNone) return Verdict::Pruned;
    pivot(tableau, worst, entering);
  }
}

// A conditional row that applies and is not met, or kNone.
size_t IntegerProgram::violated_row(Tableau tableau) {
  const auto is_used = [&](uint32_t column) { return count_in(tableau, column) > 8 * kSlack; };
  for (size_t row = 0; row < rows_.size(); ++row) {
    work_ += 1 + rows_[row].triggers.count;
    if (std::ranges::none_of(rows_[row].triggers.of(triggers_), is_used)) continue;
    double sum = 8 * kSlack;
    for (size_t column = 0; column < columns_; ++column)
      sum += weights_of(row)[column] * count_in(tableau, column);
    work_ += columns_ / 3;
    if (sum < rows_[row].need) return row;
  }
  return kNone;
}

// The smallest, or kNone. In a tree of recipes that is the nearest to the goal, on which the others depend.
size_t IntegerProgram::fractional_column(Tableau tableau) {
  size_t found = kNone;
  for (size_t column = 0; column < columns_; ++column) {
    const double count = count_in(tableau, column);
    if (count - std::floor(count + (8 * kSlack)) <= 8 * kSlack) continue;
    if (found == kNone || count < count_in(tableau, found)) found = column;
  }
  work_ += columns_;
  return found;
}

void IntegerProgram::keep_counts(Tableau tableau) {
  for (size_t column = 0; column < columns_; ++column) {
    const double count = std::ceil(count_in(tableau, column) - (16 * kSlack));
    counts_[column] = count > 0 ? static_cast<uint32_t>(std::min(count, kMostCount)) : 0;
  }
}

// Depth first. The branch that asks for more works on a copy, and the other then reuses the tableau.
void IntegerProgram::branch(Tableau tableau, int depth) {
  constexpr int kDeepest = 64;
  constexpr size_t kLargestStack = size_t{1} << 19;
  for (bool is_root = depth == 0;; is_root = false) {
    const Verdict verdict = optimise(tableau);
    if (verdict == Verdict::Pruned) return;
    if (is_root) keep_counts(tableau);
    const size_t row = violated_row(tableau);
    const size_t column = row == kNone ? fractional_column(tableau) : kNone;
    if (verdict == Verdict::Optimal && row == kNone && column == kNone) {
      keep_counts(tableau);
      best_cost_ = std::inner_product(counts_.begin(), counts_.end(), costs_.begin(), 0.0);
      return;
    }
    const size_t size = tableau.lines * (columns_ + 1);
    if (verdict == Verdict::OutOfWork || depth == kDeepest || tableau.first + size > kLargestStack) {
      least_unexplored_ = std::min(least_unexplored_, line(tableau, 0)[columns_]);
      return;
    }

    Tableau copy{tableau.first + size, tableau.lines};
    stack_.resize(copy.first + size);
    std::copy_n(line(tableau, 0), size, line(copy, 0));
    work_ += 8 + (size / (2 * kNumbersPerWork));
    const double below = row == kNone ? std::floor(count_in(tableau, column)) : 0;
    row == kNone ? impose_bound(copy, column, 1, below + 1) : impose_row(copy, row);
    branch(copy, depth + 1);
    if (row == kNone) {
      impose_bound(tableau, column, -1, below);
      continue;
    }
    double* unused = add_line(tableau, 0);
    for (const uint32_t trigger : rows_[row].triggers.of(triggers_))
      add_to_line(tableau, unused, trigger, -1);
  }
}

IntegerProgram::Solution IntegerProgram::solve(size_t most_work) {
  most_work_ = most_work;
  work_ = 16 + (columns_ * (4 + (columns_ / kNumbersPerWork)));
  grain_ = grain_of(costs_);
  best_cost_ = least_unexplored_ = kInfinity;
  counts_.assign(columns_, 0);

  Tableau tableau{0, 0};
  std::ranges::copy(costs_, add_line(tableau, 0));
  for (size_t column = 0; column < columns_; ++column) add_line(tableau, 0)[column] = 1;
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].triggers.count == 0)
      std::ranges::copy(weights_of(row), add_line(tableau, -rows_[row].need));
  }
  branch(tableau, 0);

  double unexplored = least_unexplored_ * (1 - 1e-7);
  if (grain_ > 0) unexplored = std::ceil((unexplored / grain_) - 1e-3) * grain_;
  return {std::min(best_cost_, unexplored > 0 ? unexplored : 0), counts_, work_};
}

}  // namespace gai::runtime::planning
