#include "runtime/planner/greedy_search.h"

#include <cmath>

namespace gai::runtime::planning {

namespace {

// A level is a grade of each part of the distance. To be near in one must not hide being far in the other: a
// fetcher who is at home is not thereby as far on as one who has a stack more.
constexpr uint32_t kGradesOfAmounts = 64;
constexpr uint32_t kGradesOfOthers = 32;
constexpr uint32_t kLevels = kGradesOfAmounts * kGradesOfOthers;
constexpr double kGradeOfStart = 0.75;  // the rest is for states that are farther

constexpr size_t kWorkPerEntry = 12;

uint32_t grade_of(double grade, uint32_t grades) {
  return static_cast<uint32_t>(std::min<double>(std::ceil(grade), grades - 1));
}

uint32_t rank_of(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

}  // namespace

GreedySearch::GreedySearch(SearchTree& tree, std::pmr::memory_resource& memory)
    : tree_(tree),
      successors_(memory),
      symmetry_(memory),
      distance_(memory),
      variants_(&memory),
      ratings_(&memory),
      by_cost_(memory),
      by_subgoals_(memory),
      levels_(&memory),
      steps_(memory),
      steps_left_(&memory) {}

void GreedySearch::begin(Problem& problem, const Masks& masks, const Reachability& reachability) {
  problem_ = &problem;
  successors_.begin(problem, masks);
  variants_.clear();
  for (uint32_t variant = 0; variant < problem.variants().size(); ++variant) {
    if (reachability.is_usable(variant)) variants_.push_back(variant);
  }
  symmetry_.analyse(problem, variants_);
  distance_.begin(problem, reachability, variants_);

  while (levels_.size() < kLevels) levels_.emplace_back(*levels_.get_allocator().resource());
  for (CostQueue& level : levels_) level.clear();
  by_cost_.clear();
  by_subgoals_.clear();
  problem.charge(kLevels);
  first_interned_bytes_ = problem.interned_bytes();
  entries_ = sweep_below_ = expanded_ = 0;
  expanding_ = kNone;
  tree_.clear();
  const uint32_t root = tree_.node_of(problem.start());
  tree_.improve(root, kNone, {});
  ratings_.assign(1, {distance_.to_goal(problem.start().data())});
  open(root);
}

size_t GreedySearch::bytes() const {
  return tree_.bytes() + (ratings_.size() * sizeof(Rating)) + (entries_ * sizeof(CostQueue::Entry)) +
         (problem_->interned_bytes() - first_interned_bytes_);
}

uint32_t GreedySearch::level_of(const Distance& distance) const {
  const double crowding = ratings_.front().distance.others / (kGradeOfStart * kGradesOfOthers);
  const uint32_t amounts = grade_of(distance.amounts * kGradeOfStart * kGradesOfAmounts, kGradesOfAmounts);
  return (amounts * kGradesOfOthers) + grade_of(distance.others / std::max(crowding, 1.0), kGradesOfOthers);
}

void GreedySearch::open(uint32_t node) {
  problem_->charge(kWorkPerEntry);
  ++entries_;
  levels_[level_of(ratings_[node].distance)].push(tree_[node].cost, node);
}

// Of a new node, which the variant has led to.
void GreedySearch::rate(uint32_t node, uint32_t variant) {
  constexpr double kWeightOfAmounts = 1 << 20;
  const uint64_t* state = tree_.state(node).data();
  const Rating before = ratings_[expanding_];
  const Distance distance = distance_.to_goal(state);
  // The goal may need the same steps again, as for a second sword.
  const bool is_nearer = distance.amounts < before.distance.amounts;
  ratings_.push_back({distance, is_nearer ? 0 : before.taken | distance_.subgoal_of(variant)});
  if (bound_ != kUnreachable) return;

  // The two queues weigh the parts differently, so that they are not caught in the same local minimum.
  by_cost_.push(distance.amounts + distance.others, node, rank_of(tree_[node].cost));
  by_subgoals_.push((distance.amounts * kWeightOfAmounts) + distance.others, node,
                    rank_of(distance_.to_subgoals(state, ratings_.back().taken)));
  problem_->charge(2 * kWorkPerEntry);
  entries_ += 2;
}

// kNone if the queue's best has been expanded by way of another queue, or cannot lead to a cheaper plan.
uint32_t GreedySearch::take_from(CostQueue& queue) {
  problem_->charge(2 * kWorkPerEntry);
  const uint32_t node = queue.pop().item();
  return tree_[node].expansion == kNone && tree_[node].cost < bound_ ? node : kNone;
}

// The next level that holds anything, or kNone. After the nearest, the sweep starts again from the farthest.
uint32_t GreedySearch::sweep_on() {
  for (uint32_t passed = 0; passed < kLevels; ++passed) {
    const uint32_t level = (sweep_below_ + kLevels - 1 - passed) % kLevels;
    if (levels_[level].least_cost() >= bound_) continue;
    problem_->charge(passed / 2);
    return level;
  }
  return kNone;
}

void GreedySearch::price_steps(PlanningWork end) {
  successors_.start_from(tree_.state(expanding_));
  while (priced_ < variants_.size()) {
    const auto number = static_cast<uint32_t>(priced_++);
    problem_->charge(2);
    if (!symmetry_.has_nearer_twin(variants_[number], successors_.before().data())) {
      const float cost = successors_.cost_of(problem_->variants()[variants_[number]]);
      if (tree_[expanding_].cost + cost < bound_) {
        problem_->charge(kWorkPerEntry);
        steps_.push(cost, number);
      }
    }
    if (problem_->work() >= end) return;
  }
}

// Takes the cheapest step that is left. True if it reaches the goal.
bool GreedySearch::take_step() {
  problem_->charge(kWorkPerEntry);
  const CostQueue::Entry entry = steps_.pop();
  const Step step{variants_[entry.item()], static_cast<float>(entry.cost)};
  const Variant& variant = problem_->variants()[step.variant];
  if (steps_left_[variant.index] == 0 || tree_[expanding_].cost + step.cost >= bound_) return false;
  --steps_left_[variant.index];
  successors_.start_from(tree_.state(expanding_));
  if (!successors_.apply(variant)) return false;
  problem_->charge(tree_.work_per_state());
  const uint32_t node = tree_.node_of(successors_.after());
  if (!tree_.improve(node, expanding_, step)) return false;
  if (node == ratings_.size()) rate(node, step.variant);
  if (ratings_[node].distance.is_zero()) {
    found_ = node;
    return true;
  }
  open(node);
  return false;
}

// Starts to expand the best of the order whose turn it is, unless that is stale. False if nothing is open.
bool GreedySearch::choose() {
  const uint32_t turn = bound_ == kUnreachable ? expanded_ % 3 : 0;
  if (CostQueue& queue = turn == 1 ? by_cost_ : by_subgoals_; turn != 0 && !queue.empty()) {
    expanding_ = take_from(queue);
  } else {
    const uint32_t level = sweep_on();
    if (level == kNone) return false;
    expanding_ = take_from(levels_[level]);
    sweep_below_ = expanding_ == kNone ? level + 1 : level;
  }
  if (expanding_ == kNone) return true;

  // Among thousands of cells a state is too large to make one for each of them.
  constexpr size_t kFewestSteps = 8;
  const size_t steps = std::max(kFewestSteps, (4 * size_t{kWorkPerSlice}) / tree_.work_per_state());
  steps_left_.assign(problem_->domain().actions.size, static_cast<uint32_t>(steps));
  steps_.clear();
  priced_ = 0;
  ++expanded_;
  tree_.expand(expanding_);
  symmetry_.select_state(tree_.state(expanding_).data());
  return true;
}

Progress GreedySearch::run(uint32_t expansions, size_t most_bytes, double bound) {
  bound_ = bound;
  for (const PlanningWork end = problem_->work() + kWorkPerSlice; problem_->work() < end;) {
    if (!tree_.has_room(most_bytes) || bytes() > most_bytes) return Progress::OutOfRoom;
    if (expanding_ != kNone && priced_ < variants_.size()) {
      price_steps(end);
    } else if (expanding_ != kNone && !steps_.empty()) {
      if (take_step()) return Progress::Found;
    } else if (expanded_ >= expansions) {
      return Progress::AtLimit;
    } else if (!choose()) {
      return Progress::Exhausted;
    }
  }
  return Progress::Paused;
}

}  // namespace gai::runtime::planning
