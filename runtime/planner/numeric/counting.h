// Operator counting (Pommerening et al., 2014): a lower bound of the cost from a state, as the cheapest
// number of times to take each step, in no order, such that the books balance. A column of the integer
// program stands for the variants that the model cannot tell apart. Its rows say that:
//
// - the steps bring each requirement of the goal up to its threshold;
// - no count ends below the floor that its consumers leave, so nothing is spent twice;
// - if a step is used, others first make up what its requirements lack, so a tool is made once and not used
// up.
//
// Counts are whole, so batches leave remainders. The solution also tells the search which steps to try first.
#pragma once

#include "runtime/planner/numeric/integer_program.h"
#include "runtime/planner/numeric/model.h"

namespace gai::runtime::planning {

struct Estimate {
  double cost = 0;          // infinite if there is no plan
  uint32_t steps = 0;       // in the solution
  uint32_t counts = kNone;  // where the solution is kept, if there is one
};

class OperatorCounting {
 public:
  explicit OperatorCounting(std::pmr::memory_resource& memory);

  void build(Problem& problem, const NumericModel& model);
  Estimate estimate(const uint64_t* state);
  // For the state that `variant` leads to from one with the estimate `before`.
  Estimate estimate_after(const uint64_t* state, const Estimate& before, uint32_t variant);
  bool is_counted(const Estimate& estimate, uint32_t variant) const {
    return estimate.counts != kNone && column_of_[variant] != kNone &&
           counts_[estimate.counts + column_of_[variant]] > 0;
  }
  // Whether the goal depends on a feature that is not boolean.
  bool has_numbers() const { return has_numbers_; }
  size_t bytes() const {
    return (counts_.size() * sizeof(uint32_t)) + (2 * known_.words() * sizeof(uint64_t));
  }

  // For a start state without a solution: a condition that guards what runs short, if one alone is to blame.
  const abi::Clause* find_shortage();

 private:
  enum class RowKind : uint8_t { Goal, Floor, Prerequisite };

  // An inequality of the model. Where there are many alike, as for each tree of a forest, one row sums them.
  struct Member {
    Slice addends;  // in `addends_`
    double threshold;
    uint32_t row;
    const abi::Clause* guard;  // of a Floor, one that keeps the feature above it
  };

  struct Row {
    RowKind kind;
    uint32_t members = 0;
    bool has_losses = false;
    double greatest_gain = 0;
  };

  // A feature that nothing replenishes, which so limits how often a variant can be taken.
  struct Supply {
    uint32_t variant;
    Addend amount;
    double least;  // that the variant needs
    double use;
    const abi::Clause* guard;
  };

  // How the variants move one feature in one direction.
  struct Traffic {
    uint32_t producers = 0;
    uint32_t consumers = 0;
    const abi::Clause* guard = nullptr;
    uint32_t group = 0;
  };

  struct Use {
    uint32_t member;
    double weight;
    uint32_t next;
  };

  // Building, in counting_build.cpp
  const abi::Clause* guard_clause(uint32_t variant, Addend amount) const;
  Traffic& traffic_of(Addend amount) { return traffic_[(2 * amount.feature) + (amount.weight > 0 ? 0 : 1)]; }
  void survey_traffic();
  void add_supplies(uint32_t variant);
  uint32_t row_for(RowKind kind, Addend first, size_t alike);
  void add_member(std::span<const Addend> addends, double threshold, uint32_t row, const abi::Clause* guard);
  void add_pooled_goal_row(Addend wanted, double threshold);
  void add_goal_rows();
  void add_floor_rows();
  uint32_t prerequisite_row(const Requirement& requirement);
  void describe_variant(uint32_t variant);
  void add_columns();
  void tabulate_columns();

  // Estimating
  double gain(size_t row, size_t column) const { return gains_[(row * costs_.size()) + column]; }
  void measure(const uint64_t* state);
  void rule_out_unreachable_columns();
  void add_row_to_program(uint32_t row);
  void set_up_program();
  Estimate rough_estimate() const;
  Estimate keep(double cost, std::span<const uint32_t> counts);
  Estimate solve();

  Problem* problem_ = nullptr;
  const NumericModel* model_ = nullptr;
  Vector<Row> rows_;
  Vector<Member> members_;
  Vector<Addend> addends_;
  Vector<Supply> supplies_;          // by variant
  Vector<uint32_t> column_of_;       // by variant; kNone for one that gains nothing
  Vector<double> costs_;             // by column
  Vector<double> gains_;             // by row and column: the most that one step adds
  Vector<uint8_t> requires_;         // by row and column
  Vector<uint32_t> variant_counts_;  // by column
  bool has_numbers_ = false;
  bool is_too_large_ = false;  // for an integer program

  // Only while building
  Vector<Traffic> traffic_;
  Vector<uint32_t> group_sizes_;
  Vector<uint32_t> first_use_;  // by feature
  Vector<Use> uses_;
  Vector<Addend> pooled_;
  WordTable keys_;
  Vector<uint32_t> numbers_;  // by key
  WordTable shapes_;
  Vector<uint32_t> shape_of_column_;
  Vector<std::pair<uint32_t, uint32_t>> columns_of_shape_;  // how many, and the latest
  Vector<uint32_t> order_;
  Vector<std::pair<uint32_t, double>> variant_gains_;
  Words key_;

  // For the state at hand
  Vector<double> needs_;  // by row
  Vector<double> upper_bounds_;
  Vector<uint8_t> is_reached_;
  Vector<uint32_t> scratch_;
  const abi::Clause* ignored_guard_ = nullptr;
  IntegerProgram program_;
  size_t most_work_ = 0;

  // Many states pose the same program.
  WordTable known_;
  Vector<Estimate> known_estimates_;
  Vector<uint32_t> counts_;
};

}  // namespace gai::runtime::planning
