// The landmark-cut estimate (Helmert and Domshlak, 2009) over an Abstraction, where nothing is ever undone.
//
// It finds a set of operators of which every plan needs one, counts the cheapest, takes that much off them
// all, and repeats until the goal is free. No cost is counted twice, so the sum is a lower bound.
//
// A cut that holds no operator of a step is still ahead after that step. So a state inherits most of its
// cuts, and a step that is in none is known at once to bring the goal no nearer.
#pragma once

#include "runtime/planner/abstraction.h"

namespace gai::runtime::planning {

// The cuts of one state, as a range of what Landmarks keeps.
struct Cuts {
  uint32_t first = 0;
  uint32_t end = 0;
};

class Landmarks {
 public:
  explicit Landmarks(std::pmr::memory_resource& memory);

  void begin(Problem& problem, const Reachability& reachability);
  Abstraction::Status build_slice();
  // What is sure to be left after a step from a state with these cuts.
  double left_after(Cuts cuts, uint32_t variant) const;
  // `cuts` are those of a state from which `variant` leads here, or none, and become this state's.
  // Gives 0 once it has done all the work that one search may spend on it.
  double estimate(const uint64_t* state, uint32_t variant, Cuts& cuts);

 private:
  // A list of numbers for each of some items.
  struct Lists {
    explicit Lists(std::pmr::memory_resource& memory) : starts(&memory), entries(&memory) {}

    std::span<const uint32_t> operator[](uint32_t item) const {
      return {entries.data() + starts[item], starts[item + 1] - starts[item]};
    }
    // `pairs` calls its argument with each item and one of its numbers, and is run twice.
    template <typename Pairs>
    void fill(size_t items, const Pairs& pairs);

    Vector<uint32_t> starts;
    Vector<uint32_t> entries;
  };

  enum class Zone : uint8_t { Unseen, Goal, Start };

  struct OperatorState {
    double cost;
    uint32_t missing;
    uint32_t costliest;  // of what it needs; kNone while something is missing
  };

  struct Cut {
    uint32_t first;  // in `cut_operators_`
    uint32_t end;
    double cost;
  };

  std::span<const uint32_t> operators_of(const Cut& cut) const {
    return {cut_operators_.data() + cut.first, cut.end - cut.first};
  }
  bool involves(const Cut& cut, uint32_t variant) const;
  double inherit(Cuts cuts, uint32_t variant);
  double estimate_roughly();
  double estimate_exactly(uint32_t variant, Cuts inherited, Cuts& cuts);
  void index_useful_operators();
  void offer(uint32_t op, double base);
  void find_costs();
  void lower_costs();
  void mark_goal_zone();
  void find_cut();
  double sum_new_cuts();

  Abstraction abstraction_;
  Lists needs_;
  Lists adds_;
  Lists needed_by_;
  Lists added_by_;
  Vector<OperatorState> fresh_;
  Problem* problem_ = nullptr;
  int64_t visits_left_ = 0;

  Vector<uint32_t> holding_;
  Vector<OperatorState> operators_;
  Vector<double> costs_;  // of each proposition: that of its costliest need, plus the operator's
  Vector<Zone> zones_;
  Vector<uint32_t> stack_;
  Vector<uint32_t> cut_;
  CostQueue queue_;

  bool keeps_cuts_ = false;
  Vector<Cut> cuts_;
  Vector<uint32_t> cut_operators_;
  Vector<uint32_t> cuts_of_states_;

  // Where values are unknown, many states look alike.
  Words description_;
  WordTable descriptions_;
  Vector<double> estimates_;
};

}  // namespace gai::runtime::planning
