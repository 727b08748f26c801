#include "runtime/snapshot/wait_transfer.h"

#include "runtime/brain/dry_run.h"
#include "runtime/brain/running_block.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// `node` is of the new block.
bool is_edited_wait(const BlockPlan& plan, size_t node) {
  const uint32_t length = plan.now->nodes[node].length_digest;
  const abi::Node* old = matched(plan.was->nodes, plan.old_nodes[node]);
  return length != 0 && old != nullptr && old->length_digest != length;
}

// This spares most reloads a pass over all minds.
bool has_edited_wait(const ActivityPlan& activities) {
  return std::ranges::any_of(activities.blocks, [](const BlockPlan& plan) {
    for (size_t node = 0; node < plan.old_nodes.size(); ++node) {
      if (is_edited_wait(plan, node)) return true;
    }
    return false;
  });
}

// A wait keeps its end if its seconds cannot be worked out any more.
void shorten_wait(State& state, abi::Ref cell, uint32_t channel, Branch& branch, const RunningBlock& block) {
  const HostCall call(state);
  HostTurn host_turn(state, cell);
  Turn& turn = host_turn.turn();
  turn.select_channel(channel);
  if (turn.refers_to_gone(block.record_type, block.record)) return;
  abi::Activity activity =
      block.owner != nullptr ? turn.task_activity(*block.owner, block.record) : turn.running_activity();
  activity.locals = block.locals();
  const int64_t length = turn.duration(block.code.nodes[top_of(branch).cursor().node].code, activity, 0);
  if (abi::problem_of(turn.fault) == abi::Problem::OutOfMemory) throw std::bad_alloc();
  if (turn.fault == 0) branch.wakes_at = std::min(branch.wakes_at, turn.now + length);
}

void shorten_waits_of(const BrainPlan& plan, State& state, abi::Ref cell) {
  const abi::Brain& brain = brains_of(state).brain_of(cell);
  for_each_channel(*brains_of(state).find(cell), brain, [&](Channel& channel) {
    if (!channel.option) return;
    for_each_branch(channel.root, [&](Branch& branch) {
      if (awaited_step(channel, brain, branch) == nullptr) return;
      const RunningBlock block = block_at(channel, brain, top_of(branch));
      const ActivityPlan& owners = block.owner != nullptr ? plan.actions : plan.options;
      const int32_t old_owner =
          owners.matching.old_of[block.owner != nullptr ? block.owner->action : *channel.option];
      if (is_edited_wait(owners.blocks[old_owner], top_of(branch).cursor().node))
        shorten_wait(state, cell, brain.options[*channel.option].channel, branch, block);
    });
  });
}

}  // namespace

void shorten_edited_waits(const MigrationPlan& plan, State& state) {
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    const BrainPlan* brain = plan.brains[type];
    if (brain == nullptr || (!has_edited_wait(brain->options) && !has_edited_wait(brain->actions))) continue;
    for (const abi::Ref cell : state.cells.refs(type)) shorten_waits_of(*brain, state, cell);
  }
}

}  // namespace gai::runtime
