#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

void SearchTree::steps_to(uint32_t index, Vector<Step>& steps) const {
  steps.clear();
  for (; nodes_[index].parent != kNone; index = nodes_[index].parent) steps.push_back(nodes_[index].step);
  std::ranges::reverse(steps);
}

void SearchTree::log(const Node& node) const {
  const auto estimate = static_cast<float>(node.estimate);
  if (node.parent == kNone) {
    log_->expanded(0, nullptr, 0, estimate);
    return;
  }
  const PlanStep step = plan_step(*problem_, node.step);
  const uint32_t parent = nodes_[node.parent].expansion;
  log_->expanded(parent == kNone ? 0 : parent, &step, static_cast<float>(node.cost), estimate);
}

}  // namespace gai::runtime::planning
