// Turns a problem into a classical one, by running its code rather than by reading it.
//
// A proposition says that a place has a value. To learn what a variant does, it is run on a state that is
// filled in as the code reads it, once for each way to fill it in. Each run that gets through is an operator:
// it needs what was read, adds what was written, and costs what the code said. New values call for another
// round.
//
// A place that takes too many values gets one more, `unknown`, which stands for any. A condition that reads
// it holds, a cost is the least, and an effect gives `unknown`. So every real plan has a counterpart that is
// no dearer.
#pragma once

#include <array>

#include "runtime/planner/reachability.h"
#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

struct Operator {
  // In `Abstraction::propositions`: what it needs from `first` to `first_added`, and then what it adds.
  uint32_t first;
  uint32_t first_added;
  uint32_t end;
  uint32_t variant;  // kNone for those that lead to the goal
  double cost;
};

class Abstraction final : ReadWatcher {
 public:
  static constexpr uint32_t kTruth = 0;  // holds in every state
  static constexpr uint32_t kGoal = 1;

  explicit Abstraction(std::pmr::memory_resource& memory);

  enum class Status : uint8_t { Building, Built, TooLarge };

  void begin(Problem& problem, const Reachability& reachability);
  Status build_slice();

  uint32_t proposition_count() const { return proposition_count_; }
  std::span<const Operator> operators() const { return operators_; }
  std::span<const uint32_t> needs(const Operator& op) const { return slice(op.first, op.first_added); }
  std::span<const uint32_t> adds(const Operator& op) const { return slice(op.first_added, op.end); }
  bool has_unknowns() const { return has_unknowns_; }
  // The propositions that hold in a state.
  void describe(const uint64_t* state, Vector<uint32_t>& holding);

 private:
  static constexpr uint32_t kMostValues = 40;

  struct Value {
    uint32_t encoding;  // kNone for `unknown`
    uint32_t proposition;
  };

  // A place that is a part of the state.
  struct Feature {
    uint32_t place = 0;
    uint32_t count = 0;
    uint32_t tried = 0;  // how many of its values this round tries
    uint32_t unknown = kNone;
    uint32_t choice = kNone;  // in the run at hand
    bool is_written = false;
    bool is_unknown = false;  // written with `unknown`
    bool is_ignored = false;  // the variant at hand reads it as `unknown`, whatever it is
    std::array<Value, kMostValues + 1> values{};
  };

  struct Choice {
    uint32_t feature;
    uint32_t value;
  };

  std::span<const uint32_t> slice(uint32_t begin, uint32_t end) const {
    return {propositions_.data() + begin, end - begin};
  }
  void find_features();
  void encode(const Feature& feature, const uint64_t* state);
  uint32_t learn_value(Feature& feature, const uint64_t* state);
  uint32_t learn_unknown(Feature& feature);
  void put(const Feature& feature, Value value, uint64_t* state) const;

  bool permits(uint32_t place) override;
  bool passes(const abi::Literal& test);
  bool passes(const abi::Clause& condition, const void* record);
  Feature& write(uint32_t place);
  void run_effects(const Variant& variant);
  void run_variant(uint32_t index);
  void begin_operator();
  void end_operator(uint32_t variant, double cost);

  template <typename Run>
  void explore(size_t most_runs, const Run& run);
  bool next_choices();
  void add_goal();
  void begin_round();
  bool is_feasible() const;

  Problem* problem_ = nullptr;
  const Reachability* reachability_ = nullptr;
  uint32_t next_variant_ = 0;  // in this round
  Vector<Feature> features_;
  Vector<uint32_t> feature_of_;  // by place
  WordTable encodings_;
  Vector<uint32_t> encoded_propositions_;
  Words encoding_;
  uint32_t proposition_count_ = 0;
  bool has_unknowns_ = false;
  bool has_new_values_ = false;
  size_t runs_left_ = 0;
  PlanningWork work_left_ = 0;

  Vector<Choice> choices_;
  size_t chosen_ = 0;  // how many of them the run at hand has used
  Vector<uint32_t> written_;
  Words before_;
  Words after_;

  Vector<Operator> operators_;
  Vector<uint32_t> propositions_;
};

}  // namespace gai::runtime::planning
