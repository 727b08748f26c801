#include "runtime/planner/local_search.h"

namespace gai::runtime::planning {

LocalSearch::LocalSearch(SearchTree& tree, std::pmr::memory_resource& memory)
    : tree_(tree), successors_(memory), plan_(&memory), path_(&memory), trial_(&memory) {}

// The first trial is the plan as it is.
void LocalSearch::begin(Problem& problem, const Masks& masks, std::span<const Step> plan) {
  problem_ = &problem;
  successors_.begin(problem, masks);
  first_interned_bytes_ = problem.interned_bytes();
  tree_.clear();
  node_ = tree_.node_of(problem.start());
  tree_.improve(node_, kNone, {});
  plan_.clear();
  path_.clear();
  cost_ = kUnreachable;
  trial_.clear();
  for (const Step step : plan) trial_.push_back(step.variant);
  move_ = Move::Drop;
  first_ = reach_ = taken_ = 0;
  has_improved_ = has_moved_ = false;
}

// False once there is none. Reach 0 is for dropping, and each other has the other moves.
bool LocalSearch::next_move() {
  if (reach_ != 0 && move_ != Move::Reverse) {
    move_ = static_cast<Move>(static_cast<uint8_t>(move_) + 1);
  } else {
    if (++first_ >= plan_.size()) {
      if (!std::exchange(has_moved_, false) && !has_improved_) return false;
      reach_ = std::exchange(has_improved_, false) ? 0 : reach_ + 1;
      first_ = 0;
    }
    move_ = reach_ == 0 ? Move::Drop : Move::Replace;
  }
  return true;
}

// It is empty if the move does not fit the plan.
void LocalSearch::make_trial() {
  constexpr size_t kWorkPerMove = 16;
  problem_->charge(kWorkPerMove);
  trial_.clear();
  taken_ = 0;
  if (first_ >= plan_.size()) return;
  const std::span<const Variant> variants = problem_->variants();
  const auto siblings =
      std::ranges::equal_range(variants, variants[plan_[first_]].index, {}, &Variant::index);
  if (reach_ >= (move_ == Move::Replace ? siblings.size() : plan_.size() - first_)) return;

  has_moved_ = true;
  node_ = path_[first_];
  trial_.assign(plan_.begin() + static_cast<std::ptrdiff_t>(first_), plan_.end());
  problem_->charge(trial_.size() / 8);
  if (move_ == Move::Replace) {
    const auto eldest = static_cast<size_t>(siblings.begin() - variants.begin());
    trial_.front() = static_cast<uint32_t>(eldest + ((trial_.front() - eldest + reach_) % siblings.size()));
    return;
  }
  const std::span<uint32_t> run(trial_.data(), reach_ + 1);
  if (move_ == Move::Drop) taken_ = 1;
  if (move_ == Move::Delay) std::ranges::rotate(run, run.begin() + 1);
  if (move_ == Move::Advance) std::ranges::rotate(run, run.end() - 1);
  if (move_ == Move::Reverse) std::ranges::reverse(run);
}

// Of the trial, which it ends if that is of no use. True if it reaches the goal for less.
bool LocalSearch::take_step() {
  constexpr double kLeastGain = 1e-6;  // any less may be rounding
  const size_t position = taken_;
  taken_ = trial_.size();
  const Variant& variant = problem_->variants()[trial_[position]];
  successors_.start_from(tree_.state(node_));
  const Step step{trial_[position], successors_.cost_of(variant)};
  if (step.cost == kUnreachable || !successors_.apply(variant)) {
    // What depended on a dropped step goes with it (Nakhost and Müller, 2010).
    if (move_ == Move::Drop) taken_ = position + 1;
    return false;
  }
  problem_->charge(tree_.work_per_state());
  const size_t known = tree_.size();
  const uint32_t parent = std::exchange(node_, tree_.node_of(successors_.after()));
  const bool is_cheaper = tree_.improve(node_, parent, step);
  Node& node = tree_[node_];
  if (node_ == known && successors_.test_goal(tree_.state(node_).data(), node.is_goal) != 0)
    node.is_goal = false;
  if (node.cost >= cost_ * (1 - kLeastGain)) return false;
  if (node.is_goal) return true;
  const bool has_rejoined = !path_.empty() && (move_ == Move::Replace || position >= reach_) &&
                            node_ == path_[first_ + position + 1];
  if (is_cheaper || !has_rejoined) taken_ = position + 1;
  return false;
}

// An earlier trial may have found a cheaper way to a node of the path, so the costs after it are renewed.
void LocalSearch::accept() {
  path_.clear();
  for (uint32_t node = node_; node != kNone; node = tree_[node].parent) path_.push_back(node);
  std::ranges::reverse(path_);
  plan_.clear();
  for (size_t i = 1; i < path_.size(); ++i) {
    plan_.push_back(tree_[path_[i]].step.variant);
    tree_.improve(path_[i], path_[i - 1], tree_[path_[i]].step);
  }
  problem_->charge(4 * path_.size());
  cost_ = tree_[node_].cost;
  has_improved_ = true;
}

Progress LocalSearch::run(size_t most_bytes) {
  for (const PlanningWork end = problem_->work() + kWorkPerSlice; problem_->work() < end;) {
    if (!tree_.has_room(most_bytes) ||
        tree_.bytes() + (problem_->interned_bytes() - first_interned_bytes_) > most_bytes) {
      return Progress::OutOfRoom;
    }
    if (taken_ == trial_.size()) {
      if (!next_move()) return Progress::Exhausted;
      make_trial();
    } else if (take_step()) {
      accept();
      return Progress::Found;
    }
  }
  return Progress::Paused;
}

}  // namespace gai::runtime::planning
