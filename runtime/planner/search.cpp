#include "runtime/planner/search.h"

namespace gai::runtime::planning {

Search::Search(SearchTree& tree, std::pmr::memory_resource& memory)
    : tree_(tree), successors_(memory), usable_(&memory), cuts_(&memory), reached_(&memory) {}

void Search::begin(Problem& problem, const Masks& masks, const PatternDatabase& pattern,
                   const Reachability& reachability) {
  problem_ = &problem;
  successors_.begin(problem, masks);
  pattern_ = &pattern;
  landmarks_ = nullptr;
  usable_.clear();
  least_step_ = kUnreachable;
  for (uint32_t i = 0; i < problem.variants().size(); ++i) {
    if (!reachability.is_usable(i)) continue;
    usable_.push_back(i);
    least_step_ = std::min<double>(least_step_, problem.variants()[i].rule->least_cost);
  }
  restart();
}

void Search::restart() {
  tree_.clear();
  expanding_ = kNone;
  const uint32_t root = tree_.node_of(problem_->start());
  tree_.improve(root, kNone, {});
  tree_[root].estimate = std::max(least_step_, pattern_->estimate(problem_->start().front()));
  tree_.open(root);
}

// Estimating a wide frontier that was reached blindly would cost more than starting again.
void Search::use_landmarks(Landmarks& landmarks) {
  constexpr size_t kWideFrontier = 256;
  landmarks_ = &landmarks;
  cuts_.clear();
  if (tree_.open_size() > kWideFrontier || expanding_ != kNone) restart();
}

// Landmarks are costly, so a state is estimated only once it is the best by what it has inherited.
bool Search::raise_estimate(uint32_t index) {
  Node& node = tree_[index];
  if (landmarks_ == nullptr || node.is_estimated) return false;
  node.is_estimated = true;
  cuts_.resize(tree_.size());
  if (node.parent != kNone) cuts_[index] = cuts_[node.parent];
  const double estimate = landmarks_->estimate(tree_.state(index).data(), node.step.variant, cuts_[index]);
  if (estimate <= node.estimate) return false;
  node.estimate = estimate;
  return true;
}

void Search::try_variant(uint32_t index) {
  const Variant& variant = problem_->variants()[index];
  const Step step{index, successors_.cost_of(variant)};
  if (step.cost == kUnreachable || !successors_.apply(variant)) return;
  problem_->charge(tree_.work_per_state());
  const size_t known = tree_.size();
  const uint32_t child = tree_.node_of(successors_.after());
  if (tree_.improve(child, expanding_, step)) reached_.push_back({child, child == known});
}

abi::Fault Search::open_reached(Reached reached) {
  constexpr size_t kWorkPerOpening = 6;
  problem_->charge(kWorkPerOpening);
  Node& child = tree_[reached.node];
  if (reached.is_new) {
    const uint64_t* state = tree_.state(reached.node).data();
    if (const abi::Fault fault = successors_.test_goal(state, child.is_goal)) return fault;
    if (!child.is_goal) child.estimate = std::max(least_step_, pattern_->estimate(*state));
  }
  if (!child.is_goal) {
    const double left =
        landmarks_ == nullptr ? 0 : landmarks_->left_after(cuts_[expanding_], child.step.variant);
    child.estimate = std::max({child.estimate, tree_[expanding_].estimate - child.step.cost, left});
  }
  tree_.open(reached.node);
  return 0;
}

abi::Fault Search::go_on_expanding(PlanningWork end) {
  if (tried_ < usable_.size()) successors_.start_from(tree_.state(expanding_));
  while (tried_ < usable_.size()) {
    try_variant(usable_[tried_++]);
    if (problem_->work() >= end) return 0;
  }
  while (opened_ < reached_.size()) {
    if (const abi::Fault fault = open_reached(reached_[opened_++]); fault != 0 || problem_->work() >= end)
      return fault;
  }
  expanding_ = kNone;
  return 0;
}

Progress Search::run(uint32_t expansions, size_t most_bytes, double bound) {
  constexpr size_t kWorkPerPop = 16;
  for (const PlanningWork end = problem_->work() + kWorkPerSlice; problem_->work() < end;) {
    if (!tree_.has_room(most_bytes) || tree_.bytes() + problem_->interned_bytes() > most_bytes)
      return Progress::OutOfRoom;
    if (expanding_ != kNone) {
      if (fault_ = go_on_expanding(end); fault_ != 0) return Progress::Faulted;
      continue;
    }
    if (tree_.least_total() >= bound) return Progress::Exhausted;
    problem_->charge(kWorkPerPop);
    const uint32_t node = tree_.take_best();
    if (tree_[node].is_goal) {
      found_ = node;
      return Progress::Found;
    }
    if (raise_estimate(node)) {
      tree_.open(node);
    } else if (tree_.expanded() >= expansions) {
      tree_.open(node);
      return Progress::AtLimit;
    } else {
      tree_.expand(node);
      expanding_ = node;
      tried_ = opened_ = 0;
      reached_.clear();
    }
  }
  return Progress::Paused;
}

}  // namespace gai::runtime::planning
