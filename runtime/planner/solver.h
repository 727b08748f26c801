// Solves one problem, in slices between which it can be suspended. It tries the cheap methods first:
//
// 1. A* over bits, or blind A* for a moment, which is enough for most problems.
// 2. The numeric model, which proves many of the rest hopeless.
// 3. In turns, A* with landmarks and the anytime search with operator counting. The one that suits the
//    problem gets a head start, and either may prove the best plan cheapest.
// 4. If the limits come first, the greedy search, and then local search on the best plan. They have limits of
//    their own, so they take nothing from a search that could end in a proof.
//
// Which slice comes next depends only on the problem, so neither the outcome nor the work that it takes
// depends on when the solver is suspended.
#pragma once

#include "runtime/planner/anytime_search.h"
#include "runtime/planner/bit_search.h"
#include "runtime/planner/greedy_search.h"
#include "runtime/planner/local_search.h"
#include "runtime/planner/search.h"

namespace gai::runtime::planning {

// What all searches of a domain have in common.
struct DomainTables {
  DomainTables(const abi::Domain& source, std::pmr::memory_resource& memory)
      : domain(&source), masks(source, memory), pattern(source, masks, memory) {}

  const abi::Domain* domain;
  Masks masks;
  PatternDatabase pattern;
};

class Solver {
 public:
  explicit Solver(std::pmr::memory_resource& memory);

  void begin(Problem& problem, const DomainTables& tables, const PlanRequest& request);
  // Goes on until the problem's work has reached `work`, which it may overshoot by a slice.
  void run_until(PlanningWork work);
  // As it stood after so much work, however far the solver has gone since. The outcome has no steps yet.
  PlanOutcome outcome_after(PlanningWork work, Vector<Step>& steps) const;
  // Once it has ended with NoPlan.
  Obstacle find_obstacle();

 private:
  enum class Phase : uint8_t { Start, Bits, Glance, Modelling, Blind, Contest, Greedy, Polishing, Done };
  enum class Stage : uint8_t { Unprepared, Preparing, Searching, Stopped };

  // One of the two searches of the contest.
  struct Contender {
    Stage stage = Stage::Unprepared;
    PlanningWork work = 0;
    uint32_t expanded = 0;
  };

  struct Improvement {
    PlanningWork work;  // by when it was found
    Slice steps;
    double cost;
  };

  uint32_t limit() const { return problem_->domain().limit; }
  double best_cost() const { return improvements_.empty() ? kUnreachable : improvements_.back().cost; }
  void run_slice();
  void start();
  void search_bits();
  bool may_be_reachable();
  void begin_general_search();
  Progress run_exact(uint32_t expansions);
  void search_blindly();
  bool model_slice();
  bool is_turn_of_anytime() const;
  void run_exact_contender();
  void run_anytime_contender();
  void allow_work(PlanningWork per_expansion);
  void meet_limit();
  void search_greedily();
  void polish();
  void improve();
  void finish_with(uint32_t node);
  void finish(bool is_proved);
  void fail(abi::Fault fault);

  std::pmr::memory_resource& memory_;
  Problem* problem_ = nullptr;
  const DomainTables* tables_ = nullptr;
  SearchLog* log_ = nullptr;  // only for a search that is never suspended
  size_t most_bytes_ = 0;
  bool stops_at_fault_ = false;
  bool expects_failure_ = false;

  SearchTree tree_;
  Reachability reachability_;
  BitSearch bit_search_;
  Search search_;
  Successors successors_;
  Landmarks landmarks_;
  NumericModel model_;
  OperatorCounting counting_;
  AnytimeSearch anytime_;
  GreedySearch greedy_;
  LocalSearch local_search_;

  Phase phase_ = Phase::Done;
  bool has_analysed_ = false;
  PlanningWork general_began_ = 0;
  Stage modelling_ = Stage::Unprepared;  // Searching once the model can guide a search
  Estimate first_estimate_;
  bool favours_anytime_ = false;
  Contender exact_;
  Contender approximate_;

  Vector<Step> steps_;
  Vector<Step> plans_;
  Vector<Improvement> improvements_;
  PlanOutcome end_;
};

}  // namespace gai::runtime::planning
