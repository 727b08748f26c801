#include "runtime/brain/branch.h"

namespace gai::runtime {

MaybeIndex Branch::action_in_children() const {
  for (const Branch& child : children) {
    if (const MaybeIndex found = child.action()) return found;
  }
  return {};
}

void open_children(Branch& branch, bool is_of_channel, uint32_t count, std::pmr::memory_resource& blocks) {
  GAI_ASSERT(branch.children.empty());
  if (count > branch.children.capacity()) {
    ThinVector<Branch> larger;
    larger.reserve(count, blocks);
    for (const Branch& child : branch.all_children()) larger.push(child);
    while (larger.size() < count) larger.push({});
    branch.children.free(blocks);
    branch.children = larger;
  }
  branch.children.resize(count);
  for (Branch& child : branch.children) {
    child.parent = is_of_channel ? nullptr : &branch;
    child.status = BranchStatus::Running;
    child.cursor = {};
  }
}

void release_holds(Branch& branch, uint32_t from_depth) {
  if (branch.holds.empty()) return;
  branch.holds.erase_if(
      [&](const Hold& hold) { return hold.depth >= from_depth && hold.state == HoldState::Asked; });
  for (Hold& hold : branch.holds) {
    if (hold.depth >= from_depth) hold.state = HoldState::Released;
  }
}

void pop_task(Branch& branch, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  GAI_ASSERT(branch.children.empty());
  const Task& task = branch.tasks.back();
  if (task.phase == TaskPhase::Claiming) branch.request = Request::None;
  if (task.is_hosted) {
    branch.owes_cancel |= branch.call == HostedCall::Open;
    branch.call = HostedCall::None;
  }
  release_holds(branch, branch.tasks.size());
  pop_record(branch.records, brain.actions[task.action], task.record, blocks);
  branch.tasks.resize(branch.tasks.size() - 1);
}

void drop_plan(Branch& branch, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  GAI_ASSERT(branch.tasks.empty());
  for (; !branch.plan.empty(); branch.plan.resize(branch.plan.size() - 1))
    branch.records.pop(*brain.actions[branch.plan.back().action].record, branch.plan.back().record, blocks);
  branch.plan_step = 0;
  branch.may_be_cheaper = false;
}

void drop_steps(Branch& branch, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  for (Branch& child : branch.children) drop_steps(child, brain, blocks);
  branch.children.resize(0);
  while (!branch.tasks.empty()) pop_task(branch, brain, blocks);
  drop_plan(branch, brain, blocks);
  release_holds(branch, 0);
  branch.request = Request::None;
  branch.cursor = {};
}

void free_branch(Branch& branch, std::pmr::memory_resource& blocks) {
  for (Branch& child : branch.all_children()) free_branch(child, blocks);
  branch.children.free(blocks);
  branch.records.free(blocks);
  branch.tasks.free(blocks);
  branch.plan.free(blocks);
  branch.holds.free(blocks);
}

}  // namespace gai::runtime
