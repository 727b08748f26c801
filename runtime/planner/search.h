// A* for any domain. It starts with the pattern database's estimate, and can be given landmarks on the way.
#pragma once

#include "runtime/planner/landmarks.h"
#include "runtime/planner/pattern_database.h"
#include "runtime/planner/successors.h"

namespace gai::runtime::planning {

class Search {
 public:
  Search(SearchTree& tree, std::pmr::memory_resource& memory);

  // The goal is not met at the start.
  void begin(Problem& problem, const Masks& masks, const PatternDatabase& pattern,
             const Reachability& reachability);
  void use_landmarks(Landmarks& landmarks);
  // Goes on until so many states have been expanded in all, or for one slice. It is Exhausted once no plan
  // can be cheaper than `bound`.
  Progress run(uint32_t expansions, size_t most_bytes, double bound);
  uint32_t found() const { return found_; }
  abi::Fault fault() const { return fault_; }

 private:
  struct Reached {
    uint32_t node;
    bool is_new;
  };

  void restart();
  bool raise_estimate(uint32_t node);
  void try_variant(uint32_t index);
  abi::Fault open_reached(Reached reached);
  abi::Fault go_on_expanding(PlanningWork end);

  SearchTree& tree_;
  Successors successors_;
  Problem* problem_ = nullptr;
  const PatternDatabase* pattern_ = nullptr;
  Landmarks* landmarks_ = nullptr;
  Vector<uint32_t> usable_;
  double least_step_ = 0;
  Vector<Cuts> cuts_;  // by node, once there are landmarks
  uint32_t found_ = kNone;
  abi::Fault fault_ = 0;

  // An expansion may take many slices: it tries each usable variant, and then opens what they reached.
  uint32_t expanding_ = kNone;
  size_t tried_ = 0;
  size_t opened_ = 0;
  Vector<Reached> reached_;
};

}  // namespace gai::runtime::planning
