// A* for any domain. It starts with the pattern's estimate, and can be given landmarks on the way.
#pragma once

#include <utility>

#include "runtime/planner/landmarks.h"
#include "runtime/planner/pattern.h"
#include "runtime/planner/reach.h"
#include "runtime/planner/tree.h"

namespace gai::runtime::planning {

class Search {
 public:
  Search(Tree& tree, std::pmr::memory_resource& memory);

  static abi::Fault is_met(Problem& problem, const Masks& masks, const uint64_t* state, bool& met);
  // The goal is not met at the start.
  void begin(Problem& problem, const Masks& masks, const Pattern& pattern, const Reach& reach);
  void use_landmarks(Landmarks& landmarks);
  // Goes on until so many states have been expanded in all.
  Progress run(uint32_t expansions);
  uint32_t found() const { return found_; }
  abi::Fault fault() const { return fault_; }
  int64_t take_successors() { return std::exchange(successors_, 0); }  // since it was last asked

 private:
  struct Reached {
    uint32_t node;
    bool is_new;
  };

  void restart();
  bool raise_estimate(uint32_t node);
  bool has_room() const;
  abi::Fault try_variant(uint32_t node, uint32_t index);
  abi::Fault expand(uint32_t node);

  Tree& tree_;
  Problem* problem_ = nullptr;
  const Masks* masks_ = nullptr;
  const Pattern* pattern_ = nullptr;
  Landmarks* landmarks_ = nullptr;
  Vector<uint32_t> usable_;
  double least_step_ = 0;
  Words before_;
  Words after_;
  Vector<Reached> reached_;
  Vector<Cuts> cuts_;  // by node, once there are landmarks
  uint32_t found_ = kNone;
  int64_t successors_ = 0;
  abi::Fault fault_ = 0;
};

}  // namespace gai::runtime::planning
