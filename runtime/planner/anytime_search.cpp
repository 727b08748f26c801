#include "runtime/planner/anytime_search.h"

namespace gai::runtime::planning {

AnytimeSearch::AnytimeSearch(std::pmr::memory_resource& memory)
    : successors_(memory),
      symmetry_(memory),
      variants_(&memory),
      tree_(memory),
      estimates_(&memory),
      edges_(&memory),
      all_(memory),
      levels_(&memory) {}

void AnytimeSearch::begin(Problem& problem, const Masks& masks, const NumericModel& model,
                          OperatorCounting& counting, const Estimate& first, SearchLog* log,
                          uint32_t first_logged) {
  problem_ = &problem;
  model_ = &model;
  counting_ = &counting;
  successors_.begin(problem, masks);
  variants_.clear();
  for (uint32_t variant = 0; variant < problem.variants().size(); ++variant) {
    if (model.may_start(variant)) variants_.push_back(variant);
  }
  symmetry_.analyse(problem, variants_);

  edges_.clear();
  all_.clear();
  for (CostQueue& level : levels_) level.clear();
  dive_below_ = dives_ = 0;
  expanding_ = best_ = kNone;
  best_cost_ = kUnreachable;
  tree_.begin(problem, log, first_logged);
  const uint32_t root = tree_.node_of(problem.start());
  tree_.improve(root, kNone, {});
  tree_[root].estimate = first.cost;
  estimates_.assign(1, first);
  open({root, {}, false}, first.cost, first.steps);
}

size_t AnytimeSearch::bytes() const {
  return tree_.bytes() + (estimates_.size() * sizeof(Estimate)) + counting_->bytes() +
         (edges_.size() * (sizeof(Edge) + (2 * sizeof(CostQueue::Entry))));
}

// Of equal totals, the one with the fewest steps left comes first, and then the oldest.
void AnytimeSearch::open(const Edge& edge, double total, uint32_t steps) {
  constexpr size_t kWorkPerEdge = 20;
  if (!may_improve(total)) return;
  problem_->charge(kWorkPerEdge);
  const auto number = static_cast<uint32_t>(edges_.size());
  edges_.push_back(edge);
  while (levels_.size() <= level_of(steps)) levels_.emplace_back(*levels_.get_allocator().resource());
  levels_[level_of(steps)].push(total, number, steps);
  all_.push(total, number, steps);
}

// Each edge is in two queues, so one may have been taken from the other.
bool AnytimeSearch::has_open(CostQueue& queue) {
  constexpr size_t kWorkPerPop = 20;
  for (; may_improve(queue.least_cost()) && edges_[queue.first_item()].is_taken; queue.pop())
    problem_->charge(kWorkPerPop);
  return may_improve(queue.least_cost());
}

// Null if nothing is open that could lead to a cheaper plan.
CostQueue* AnytimeSearch::next_queue() {
  if (!has_open(all_)) return nullptr;
  for (; dive_below_ > 0; --dive_below_) {
    problem_->charge(1);
    if (has_open(levels_[dive_below_ - 1])) return &levels_[dive_below_ - 1];
  }
  // Until there is a plan, most dives start as low as they can, to get past what the estimate does not see.
  constexpr uint32_t kDivesPerChoice = 4;
  if (best_ != kNone || ++dives_ % kDivesPerChoice == 0) return &all_;
  return &*std::ranges::find_if(levels_, [&](CostQueue& level) {
    problem_->charge(1);
    return has_open(level);
  });
}

// Makes and estimates the state that the edge leads to. That is expanded if it is as good as was thought.
Progress AnytimeSearch::take(const CostQueue::Entry& entry) {
  edges_[entry.item()].is_taken = true;
  const Edge edge = edges_[entry.item()];
  uint32_t index = edge.node;
  if (edge.step.variant != kNone) {
    successors_.start_from(tree_.state(edge.node));
    if (!successors_.apply(problem_->variants()[edge.step.variant])) return Progress::Paused;
    problem_->charge(tree_.work_per_state());
    index = tree_.node_of(successors_.after());
    if (index == estimates_.size()) {
      const uint64_t* state = tree_.state(index).data();
      if (fault_ = successors_.test_goal(state, tree_[index].is_goal); fault_ != 0) return Progress::Faulted;
      const Estimate before = estimates_[edge.node];
      estimates_.push_back(
          tree_[index].is_goal ? Estimate{} : counting_->estimate_after(state, before, edge.step.variant));
      // The step cannot have brought the goal nearer by more than its cost.
      if (!tree_[index].is_goal)
        estimates_.back().cost =
            std::max(estimates_.back().cost, before.cost - model_->least_cost(edge.step.variant));
      tree_[index].estimate = estimates_.back().cost;
    }
    if (!tree_.improve(index, edge.node, edge.step)) return Progress::Paused;
  }

  const Node& node = tree_[index];
  const double total = node.cost + node.estimate;
  if (node.expansion != kNone || !may_improve(total)) return Progress::Paused;
  if (node.is_goal) {
    best_ = index;
    best_cost_ = node.cost;
    return Progress::Found;
  }
  const uint32_t steps = estimates_[index].steps;
  if (edge.step.variant != kNone && (total > entry.cost * (1 + 1e-9) || steps > entry.rank())) {
    open({index, {}, false}, total, steps);
  } else {
    expanding_ = index;
    tried_ = 0;
  }
  return Progress::Paused;
}

void AnytimeSearch::go_on_expanding(PlanningWork end) {
  const Estimate estimate = estimates_[expanding_];
  const double cost = tree_[expanding_].cost;
  successors_.start_from(tree_.state(expanding_));
  while (tried_ < variants_.size()) {
    const uint32_t variant = variants_[tried_++];
    problem_->charge(2);
    if (symmetry_.has_nearer_twin(variant, successors_.before().data())) continue;
    const Step step{variant, successors_.cost_of(problem_->variants()[variant])};
    const double left = std::max(0.0, estimate.cost - model_->least_cost(variant));
    open({expanding_, step, false}, cost + step.cost + left,
         estimate.steps - (counting_->is_counted(estimate, variant) ? 1 : 0));
    if (problem_->work() >= end) return;
  }
  expanding_ = kNone;
  dive_below_ = std::min(estimate.steps, static_cast<uint32_t>(levels_.size()));
}

Progress AnytimeSearch::run(uint32_t expansions, size_t most_bytes) {
  constexpr size_t kWorkPerPop = 24;
  for (const PlanningWork end = problem_->work() + kWorkPerSlice; problem_->work() < end;) {
    if (bytes() + problem_->interned_bytes() > most_bytes) return Progress::OutOfRoom;
    if (expanding_ != kNone) {
      go_on_expanding(end);
      continue;
    }
    CostQueue* queue = next_queue();
    if (queue == nullptr) return Progress::Exhausted;
    problem_->charge(kWorkPerPop);
    if (const Progress progress = take(queue->pop()); progress != Progress::Paused) return progress;
    if (expanding_ == kNone) continue;
    if (tree_.expanded() >= expansions) return Progress::AtLimit;
    tree_.expand(expanding_);
    symmetry_.select_state(tree_.state(expanding_).data());
  }
  return Progress::Paused;
}

}  // namespace gai::runtime::planning
