// The stages of Lifecycle for `together` and `race`. A turn goes through the branches in source order, each
// down to its innermost task and up again, and then on to the `tick` of the action around them.
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {

Stage Lifecycle::begin_fork(const abi::Node& fork) {
  open_children(*branch_, is_in_root(), static_cast<uint32_t>(fork.targets.size), turn_.blocks());
  for (uint32_t index = 0; index < fork.targets.size; ++index)
    branch_->children[index].cursor = {.node = shortened(fork.targets[index]), .state = CursorState::Ended};
  // A fork may end at once, and even then the code after it must wait for the next iteration.
  branch_->has_acted = true;
  return enter_branch(0);
}

Stage Lifecycle::resume_fork() {
  branch_->has_acted = false;
  return enter_branch(0);
}

// Goes on with the first branch from `first` on that has not ended, or else leaves the fork.
Stage Lifecycle::enter_branch(uint32_t first) {
  const ThinVector<Branch>& children = branch_->children;
  for (Branch& child : std::span(children.begin() + first, children.end())) {
    if (child.status == BranchStatus::Ended || child.request != Request::None) continue;
    child.has_acted = false;
    go_to({&child, 0});
    return enter_level(0);
  }
  const auto has_ended = [](const Branch& child) { return child.status == BranchStatus::Ended; };
  if (!std::ranges::all_of(children, has_ended)) return leave_level();
  branch_->children.resize(0);
  return end_fork();
}

// Goes up to the fork of the present branch, and gives that branch's number.
uint32_t Lifecycle::leave_branch() {
  const Branch& child = *branch_;
  go_to(top_of(channel_->parent_of(child)));
  branch_->has_acted |= child.has_acted;
  return static_cast<uint32_t>(&child - branch_->children.begin());
}

Stage Lifecycle::next_branch() { return enter_branch(leave_branch() + 1); }

// `start` is the Branch node of the branch that has run to its end.
Stage Lifecycle::end_branch(const abi::Block& code, uint32_t start) {
  branch_->status = BranchStatus::Ended;
  branch_->cursor = {.node = shortened(start), .state = CursorState::Ended};
  const abi::Node& branch = code.nodes[start];
  if (code.nodes[branch.subject].kind == abi::NodeKind::Together) return Stage::NextBranch;
  leave_branch();
  Cursor& cursor = place().cursor();
  if (branch.otherwise != abi::kNoNode) cursor.node = branch.otherwise;
  return cancel_from(at_.level, "another branch has won the race", Stage::EndFork, cursor.defers);
}

// Where only waits have run, the block goes on at once, so that a loop of them misses no signal.
Stage Lifecycle::end_fork() {
  if (branch_->has_acted) return end_step();
  place().cursor().state = CursorState::Ended;
  return Stage::AdvanceBlock;
}

// Goes up to a cursor around the present one. The branches on the way are the first to be cancelled.
void Lifecycle::leave_for(Place outer) {
  for (Branch* inner = branch_; inner != outer.branch; inner = &channel_->parent_of(*inner))
    inner->status = BranchStatus::Leaving;
  go_to(outer);
}

}  // namespace gai::runtime
