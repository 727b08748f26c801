// Poses and solves the integer program for one state.
#include "runtime/planner/numeric/counting.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace gai::runtime::planning {

OperatorCounting::OperatorCounting(std::pmr::memory_resource& memory)
    : rows_(&memory),
      members_(&memory),
      addends_(&memory),
      supplies_(&memory),
      column_of_(&memory),
      costs_(&memory),
      gains_(&memory),
      requires_(&memory),
      variant_counts_(&memory),
      traffic_(&memory),
      group_sizes_(&memory),
      first_use_(&memory),
      uses_(&memory),
      pooled_(&memory),
      keys_(memory),
      numbers_(&memory),
      shapes_(memory),
      shape_of_column_(&memory),
      columns_of_shape_(&memory),
      order_(&memory),
      variant_gains_(&memory),
      key_(&memory),
      needs_(&memory),
      upper_bounds_(&memory),
      is_reached_(&memory),
      scratch_(&memory),
      program_(memory),
      known_(memory),
      known_estimates_(&memory),
      counts_(&memory) {}

// Finds what each row needs and how often each column can be taken.
void OperatorCounting::measure(const uint64_t* state) {
  const auto amount_of = [&](Addend addend) {
    return addend.weight * model_->features().value_in(state, addend.feature);
  };
  const auto is_ignored = [&](const abi::Clause* guard) {
    return guard != nullptr && guard == ignored_guard_;
  };
  needs_.assign(rows_.size(), 0);
  for (const Member& member : members_) {
    double lack = member.threshold;
    for (const Addend& addend : member.addends.of(addends_)) lack -= amount_of(addend);
    const Row& row = rows_[member.row];
    if (!std::isfinite(lack) || is_ignored(member.guard)) {
      lack = row.kind == RowKind::Goal && row.members > 1 ? 0 : -kInfinity;
    } else if (row.kind == RowKind::Floor && row.members > 1) {
      lack = std::min(lack, 0.0);
    } else if (row.kind != RowKind::Floor && (row.members > 1 || !row.has_losses)) {
      lack = std::max(lack, 0.0);
    }
    needs_[member.row] += lack;
  }

  upper_bounds_.assign(costs_.size(), 0);
  scratch_.assign(variant_counts_.begin(), variant_counts_.end());  // those of each column without a limit
  for (size_t next = 0; next < supplies_.size();) {
    const uint32_t variant = supplies_[next].variant;
    double times = kInfinity;
    for (; next < supplies_.size() && supplies_[next].variant == variant; ++next) {
      const Supply& supply = supplies_[next];
      const double spare = amount_of(supply.amount) - supply.least;
      if (!std::isfinite(spare) || is_ignored(supply.guard)) continue;
      times = std::min(times, spare < 0 ? 0 : std::floor((spare / supply.use) + 1e-9) + 1);
    }
    upper_bounds_[column_of_[variant]] += times;
    --scratch_[column_of_[variant]];
  }
  for (size_t column = 0; column < costs_.size(); ++column) {
    if (scratch_[column] != 0) upper_bounds_[column] = kInfinity;
  }
  problem_->charge(16 + (4 * (addends_.size() + supplies_.size())) + costs_.size());
}

// A step can come only after some other that helps with each requirement that it lacks. This rules out what
// would have to supply itself, such as trade without the money to begin.
void OperatorCounting::rule_out_unreachable_columns() {
  const size_t columns = costs_.size();
  is_reached_.assign(columns, 0);
  scratch_.clear();  // the prerequisites that nothing has helped with yet
  for (uint32_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].kind == RowKind::Prerequisite && needs_[row] > 0) scratch_.push_back(row);
  }
  for (bool spreads = true; spreads;) {
    spreads = false;
    for (size_t column = 0; column < columns; ++column) {
      if (is_reached_[column] != 0 || upper_bounds_[column] == 0) continue;
      problem_->charge(1 + (scratch_.size() / 3));
      if (std::ranges::any_of(scratch_,
                              [&](uint32_t row) { return requires_[(row * columns) + column] != 0; }))
        continue;
      is_reached_[column] = 1;
      spreads |= std::erase_if(scratch_, [&](uint32_t row) { return gain(row, column) > 0; }) != 0;
    }
  }
  for (size_t column = 0; column < columns; ++column) {
    if (is_reached_[column] == 0) upper_bounds_[column] = 0;
  }
}

void OperatorCounting::add_row_to_program(uint32_t index) {
  const Row& row = rows_[index];
  const size_t columns = costs_.size();
  const double need = needs_[index];
  const bool is_net = row.has_losses && row.greatest_gain != kInfinity;
  if (need == -kInfinity || (!is_net && (need <= 0 || row.kind == RowKind::Floor))) return;
  const auto add = [&](double needed, std::span<const uint32_t> triggers) {
    const std::span<double> weights = program_.add_row(needed, triggers);
    for (size_t column = 0; column < columns; ++column) {
      if (upper_bounds_[column] == 0 || requires_[(index * columns) + column] != 0) continue;
      // Without losses, a step that gains more than is needed counts as just enough.
      weights[column] = is_net ? gain(index, column) : std::clamp(gain(index, column), 0.0, needed);
    }
    problem_->charge(8 + columns);
  };
  if (row.kind == RowKind::Goal) return add(need, {});
  if (row.kind == RowKind::Floor) add(std::min(need, 0.0), {});
  if (need <= 0) return;

  // A prerequisite, or a floor that the state is below, binds once a step that it concerns is taken.
  scratch_.clear();
  for (uint32_t column = 0; column < columns; ++column) {
    const bool is_concerned =
        row.kind == RowKind::Floor ? gain(index, column) < 0 : requires_[(index * columns) + column] != 0;
    if (is_concerned && upper_bounds_[column] != 0) scratch_.push_back(column);
  }
  if (!scratch_.empty()) add(need, scratch_);
}

void OperatorCounting::set_up_program() {
  rule_out_unreachable_columns();
  program_.begin(costs_, upper_bounds_);
  for (uint32_t row = 0; row < rows_.size(); ++row) add_row_to_program(row);
}

// Without a program there is no bound, but what the goal lacks still tells progress.
Estimate OperatorCounting::rough_estimate() const {
  constexpr double kMostSteps = 1e9;
  double steps = 0;
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].kind != RowKind::Goal || needs_[row] <= 0) continue;
    if (rows_[row].greatest_gain == 0) return {.cost = kInfinity};
    steps += std::max(1.0, std::ceil(needs_[row] / rows_[row].greatest_gain));
  }
  return {.steps = static_cast<uint32_t>(std::min(steps, kMostSteps))};
}

Estimate OperatorCounting::keep(double cost, std::span<const uint32_t> counts) {
  if (cost == kInfinity) return {.cost = cost};
  const uint64_t steps = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
  const Estimate estimate{cost, static_cast<uint32_t>(std::min<uint64_t>(steps, INT32_MAX)),
                          static_cast<uint32_t>(counts_.size())};
  counts_.insert(counts_.end(), counts.begin(), counts.end());
  return estimate;
}

Estimate OperatorCounting::solve() {
  constexpr size_t kWorkOfLaterSolutions = 40'000;
  key_.clear();
  for (const double need : needs_) key_.push_back(std::bit_cast<uint64_t>(need));
  for (const double bound : upper_bounds_) key_.push_back(std::bit_cast<uint64_t>(bound));
  problem_->charge(16 + (2 * key_.size()));
  if (const uint32_t known = known_.add(key_); known < known_estimates_.size())
    return known_estimates_[known];
  const IntegerProgram::Solution solution = program_.solve(std::exchange(most_work_, kWorkOfLaterSolutions));
  problem_->charge(solution.work);
  return known_estimates_.emplace_back(keep(solution.bound, solution.counts));
}

Estimate OperatorCounting::estimate(const uint64_t* state) { return estimate_after(state, {}, 0); }

// After a step of the solution, the rest of it is usually still a solution, and then there is nothing to
// solve.
Estimate OperatorCounting::estimate_after(const uint64_t* state, const Estimate& before, uint32_t variant) {
  measure(state);
  if (is_too_large_) return rough_estimate();
  set_up_program();
  if (is_counted(before, variant)) {
    const auto first = counts_.begin() + before.counts;
    scratch_.assign(first, first + std::ssize(costs_));
    --scratch_[column_of_[variant]];
    problem_->charge(8 + (gains_.size() / 6));
    if (program_.accepts(scratch_))
      return keep(std::max(0.0, before.cost - model_->least_cost(variant)), scratch_);
  }
  return solve();
}

const abi::Clause* OperatorCounting::find_shortage() {
  constexpr size_t kMostSuspects = 32;
  Vector<const abi::Clause*> suspects(supplies_.get_allocator());
  const auto suspect = [&](const abi::Clause* guard) {
    if (guard != nullptr && suspects.size() < kMostSuspects && std::ranges::count(suspects, guard) == 0)
      suspects.push_back(guard);
  };
  // Only what nothing replenishes can be the cause.
  for (const Supply& supply : supplies_) suspect(supply.guard);
  for (const Member& member : members_) {
    if (member.guard != nullptr && traffic_of(addends_[member.addends.first]).producers == 0)
      suspect(member.guard);
  }
  const auto found = std::ranges::find_if(suspects, [&](const abi::Clause* guard) {
    ignored_guard_ = guard;
    return estimate(problem_->start().data()).cost != kInfinity;
  });
  ignored_guard_ = nullptr;
  return found == suspects.end() ? nullptr : *found;
}

}  // namespace gai::runtime::planning
