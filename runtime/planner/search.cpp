#include "runtime/planner/search.h"

namespace gai::runtime::planning {

Search::Search(Tree& tree, std::pmr::memory_resource& memory)
    : tree_(tree), usable_(&memory), before_(&memory), after_(&memory), reached_(&memory), cuts_(&memory) {}

abi::Fault Search::is_met(Problem& problem, const Masks& masks, const uint64_t* state, bool& met) {
  const Variant& goal = problem.goal();
  met = masks.passes(goal.index, state);
  if (!met || goal.rule->conditions.size == 0) return 0;
  problem.look_at(state);
  return problem.test_all(goal.rule->conditions, goal.record, met);
}

void Search::begin(Problem& problem, const Masks& masks, const Pattern& pattern, const Reach& reach) {
  problem_ = &problem;
  masks_ = &masks;
  pattern_ = &pattern;
  landmarks_ = nullptr;
  usable_.clear();
  least_step_ = kUnreachable;
  for (uint32_t i = 0; i < problem.variants().size(); ++i) {
    if (!reach.is_usable(i)) continue;
    usable_.push_back(i);
    least_step_ = std::min<double>(least_step_, problem.variants()[i].rule->least_cost);
  }
  restart();
}

void Search::restart() {
  tree_.clear();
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
  if (tree_.open_size() > kWideFrontier) restart();
}

// Landmarks are dear, so a state is asked about only once it is the best by what it has inherited.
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

bool Search::has_room() const {
  return tree_.bytes() + problem_->interned_bytes() <= kMostSearchBytes && !problem_->is_exhausted();
}

abi::Fault Search::try_variant(uint32_t node, uint32_t index) {
  const Variant& variant = problem_->variants()[index];
  const abi::Rule& rule = *variant.rule;
  bool holds = true;
  if (const abi::Fault fault = problem_->test_all(rule.conditions, variant.record, holds);
      fault != 0 || !holds) {
    return fault;
  }
  Step step{index, rule.least_cost};
  if (rule.cost != nullptr) {
    if (const abi::Fault fault = problem_->price(*rule.cost, variant.record, step.cost)) return fault;
    if (step.cost == kUnreachable) return 0;
  }

  std::ranges::copy(before_, after_.begin());
  for (const Mask& flip : masks_->flips(variant.index))
    after_[flip.word] = flip.applied_to(after_[flip.word]);
  const std::span<const uint32_t> targets = problem_->targets(variant);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] == kNone) continue;
    if (const abi::Fault fault =
            problem_->apply(rule.effects[i], variant.record, targets[i], after_.data())) {
      return fault;
    }
  }
  constexpr uint64_t kWorkPerSuccessor = 5;
  problem_->charge(kWorkPerSuccessor + after_.size());
  ++successors_;
  const size_t known = tree_.size();
  const uint32_t child = tree_.node_of(WordSpan(after_));
  if (tree_.improve(child, node, step)) reached_.push_back({child, child == known});
  return 0;
}

abi::Fault Search::expand(uint32_t node) {
  tree_.expand(node);
  before_.assign(tree_.state(node).begin(), tree_.state(node).end());
  after_.resize(before_.size());
  reached_.clear();
  problem_->look_at(before_.data());
  problem_->charge(usable_.size() / 8);
  for (const uint32_t index : usable_) {
    if (!masks_->passes(problem_->variants()[index].index, before_.data())) continue;
    if (const abi::Fault fault = try_variant(node, index)) return fault;
    if (!has_room()) return 0;
  }

  for (const Reached reached : reached_) {
    Node& child = tree_[reached.node];
    if (reached.is_new) {
      const uint64_t* state = tree_.state(reached.node).data();
      if (const abi::Fault fault = is_met(*problem_, *masks_, state, child.is_goal)) return fault;
      if (problem_->is_exhausted()) return 0;
      if (!child.is_goal) child.estimate = std::max(least_step_, pattern_->estimate(*state));
    }
    if (!child.is_goal) {
      const double left = landmarks_ == nullptr ? 0 : landmarks_->left_after(cuts_[node], child.step.variant);
      child.estimate = std::max({child.estimate, tree_[node].estimate - child.step.cost, left});
    }
    tree_.open(reached.node);
  }
  return 0;
}

Progress Search::run(uint32_t expansions) {
  while (has_room()) {
    const uint32_t node = tree_.take_best();
    if (node == kNone) return Progress::Exhausted;
    if (tree_[node].is_goal) {
      found_ = node;
      return Progress::Found;
    }
    if (raise_estimate(node)) {
      tree_.open(node);
    } else if (tree_.expanded() >= expansions) {
      tree_.open(node);
      return Progress::Paused;
    } else if (fault_ = expand(node); fault_ != 0) {
      return Progress::Faulted;
    }
  }
  return Progress::OutOfRoom;
}

}  // namespace gai::runtime::planning
