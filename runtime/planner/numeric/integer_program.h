// A small integer program: the cheapest counts x >= 0 such that each row's weighted sum reaches what it
// needs. A row may be conditional, and then applies only if one of its trigger columns is used. It is solved
// by branch and bound over the dual simplex method, which suits it because no cost is negative: x = 0 is dual
// feasible, and a branch only adds a row.
#pragma once

#include "runtime/planner/numeric/linear.h"

namespace gai::runtime::planning {

class IntegerProgram {
 public:
  explicit IntegerProgram(std::pmr::memory_resource& memory);

  // Starts a program without rows.
  void begin(std::span<const double> costs, std::span<const double> upper_bounds);
  // Gives the row's weights, all zeros, to be filled in at once.
  std::span<double> add_row(double need, std::span<const uint32_t> triggers = {});
  bool accepts(std::span<const uint32_t> counts) const;

  struct Solution {
    double bound = kInfinity;  // no solution is cheaper; infinite if there is none
    // The best solution found. If there is none, the optimum without the conditional rows, rounded up.
    std::span<const uint32_t> counts{};
    size_t work = 0;
  };
  // It settles for a weaker bound once it has done `most_work`.
  Solution solve(size_t most_work);

 private:
  struct Row {
    double need;
    Slice triggers;
  };

  // A dictionary: each line gives one quantity in terms of the non-basic variables, with its constant last.
  // The first is the cost, then come the counts, and then the slacks of the rows. All must be at least 0.
  struct Tableau {
    size_t first;  // in `stack_`
    size_t lines;
  };

  enum class Verdict : uint8_t { Optimal, Pruned, OutOfWork };

  std::span<const double> weights_of(size_t row) const {
    return {weights_.data() + (row * columns_), columns_};
  }
  double* line(Tableau tableau, size_t index) {
    return stack_.data() + tableau.first + (index * (columns_ + 1));
  }
  double count_in(Tableau tableau, size_t column) { return line(tableau, column + 1)[columns_]; }
  double* add_line(Tableau& tableau, double constant);
  void add_to_line(Tableau tableau, double* target, size_t column, double weight);
  void impose_row(Tableau& tableau, size_t row);
  void impose_bound(Tableau& tableau, size_t column, double sign, double bound);
  void pivot(Tableau tableau, size_t index, size_t entering);
  Verdict optimise(Tableau& tableau);
  size_t violated_row(Tableau tableau);
  size_t fractional_column(Tableau tableau);
  void keep_counts(Tableau tableau);
  void branch(Tableau tableau, int depth);

  size_t columns_ = 0;
  std::span<const double> costs_;
  std::span<const double> upper_bounds_;
  Vector<Row> rows_;
  Vector<double> weights_;
  Vector<uint32_t> triggers_;

  Vector<double> stack_;
  Vector<uint32_t> counts_;
  double grain_ = 0;  // of which each cost is a multiple, or 0
  double best_cost_ = kInfinity;
  double least_unexplored_ = kInfinity;
  size_t work_ = 0;
  size_t most_work_ = 0;
};

}  // namespace gai::runtime::planning
