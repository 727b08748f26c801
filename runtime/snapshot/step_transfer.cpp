#include "runtime/snapshot/step_transfer.h"

#include "runtime/brain/brains.h"
#include "runtime/values/ownership.h"

namespace gai::runtime {
namespace {

// The nodes of the branch that begins at `start`, with those of the branches within it.
std::span<const abi::Node> nodes_of_branch(const abi::Block& block, uint32_t start) {
  const abi::Node* first = block.nodes.begin() + start;
  return {first, std::find_if(first, block.nodes.end(), [&](const abi::Node& node) {
            return node.kind == abi::NodeKind::End && node.branch == start;
          })};
}

const abi::Liveness& liveness_at(const abi::Node& node, const Cursor& cursor) {
  return cursor.state == CursorState::Waiting ? node.while_waiting : node.once_ended;
}

const void* locals_after(const Records& records, uint32_t place, const abi::Type& record) {
  return records.at(place + Records::words_in(record));
}

// Without the primes of a local that hides another.
std::string_view written_name(const abi::Block& block, uint32_t local) {
  const std::string_view name = block.locals->fields[local].name;
  return name.substr(0, name.find('\''));
}

// How many different ones of the locals the script writes with that name.
size_t count_namesakes(const abi::Block& block, std::span<const uint32_t> sorted_locals,
                       std::string_view name) {
  size_t count = 0;
  for (size_t index = 0; index < sorted_locals.size(); ++index) {
    const bool repeats = index > 0 && sorted_locals[index] == sorted_locals[index - 1];
    if (!repeats && written_name(block, sorted_locals[index]) == name) ++count;
  }
  return count;
}

}  // namespace

StepTransfer::StepTransfer(const Image& image, const abi::Brain& was, const BrainPlan& plan, State& state,
                           uint32_t type, RecordTransfer& records)
    : image_(image),
      was_(was),
      brain_(*state.module.cell_types[type].brain),
      plan_(plan),
      state_(state),
      type_(type),
      records_(records),
      live_(&state.memory),
      live_on_path_(&state.memory),
      needed_(&state.memory) {}

bool StepTransfer::move(const Channel& old, Channel& channel) {
  channel_ = &channel;
  live_.clear();
  Branch& root = channel.root;
  move_holds(old.root, 0, root);
  if (old.root.tasks.empty()) root.request = old.root.request;
  if (root.plan.empty() && !channel.has_arrived) {
    if (old.root.cursor.state == CursorState::Finished) return false;
    return move_block(old.root, 0, plan_.options.blocks[*old.option],
                      locals_after(old.root.records, 0, *was_.options[*old.option].record), {&root, 0});
  }
  if (channel.has_arrived) {
    root.cursor.state = CursorState::Finished;
    if (old.root.tasks.empty() || old.root.tasks[0].action != *old.offer) return false;
    move_locals({plan_.options.blocks[*old.option], {&root, 0}, 0, 0},
                locals_after(old.root.records, 0, *was_.options[*old.option].record));
  }
  return old.root.tasks.empty() || move_task(old.root, 0, root);
}

bool StepTransfer::move_block(const Branch& old, uint32_t level, const BlockPlan& plan,
                              const void* old_locals, Place start) {
  BlockMove block{plan, start, live_.size(), abi::kNoNode};
  const Cursor& cursor = old.cursor_at(level);
  if (!cursor.is_at_node()) {
    start.cursor().state = cursor.state;
    return level == old.tasks.size() && move_locals(block, old_locals);
  }
  const bool fits = move_cursor(old, level, block) && has_own_locals(old, level, block) &&
                    start.cursor().is_at_node() && start_other_branches(start, block) &&
                    move_locals(block, old_locals);
  live_.resize(block.first_live);
  return fits;
}

// A fork is not looked for itself: it follows from where the steps in its branches are.
bool StepTransfer::move_cursor(const Branch& old, uint32_t level, BlockMove& block) {
  const Cursor& cursor = old.cursor_at(level);
  if (!cursor.is_at_node() || cursor.node >= block.plan.was->nodes.size) return false;
  if (old.status == BranchStatus::Ended) return move_ended_branch(old, block);
  const abi::Node& node = block.plan.was->nodes[cursor.node];
  const abi::Array<uint32_t> live = liveness_at(node, cursor).locals;
  live_.insert(live_.end(), live.begin(), live.end());
  const bool is_waiting = cursor.state == CursorState::Waiting;
  const bool has_task = level < old.tasks.size();
  if (has_task != (is_waiting && node.kind == abi::NodeKind::Perform) ||
      (is_waiting && !abi::is_step(node.kind)))
    return false;
  if (is_waiting && abi::is_fork(node.kind))
    return std::ranges::all_of(old.children,
                               [&](const Branch& child) { return move_cursor(child, 0, block); });

  const int32_t found = block.plan.new_nodes[cursor.node];
  if (found < 0) return false;
  const abi::Node& same = block.plan.now->nodes[found];
  const Place place = open_branch(block, same.branch);
  if (place.branch == nullptr || place.cursor().state != CursorState::Starting) return false;
  place.cursor() = {shortened(found), shortened(same.defers), cursor.state};
  block.earliest_step = std::min<uint32_t>(block.earliest_step, cursor.node);
  if (is_waiting && node.kind == abi::NodeKind::Achieve) return move_achieve(old, *place.branch);
  if (!has_task) {
    place.branch->wakes_at = old.wakes_at;
    return true;
  }
  return old.tasks[level].action == node.subject && move_task(old, level, *place.branch);
}

// Whether each branch had all the locals that it now needs, and so takes no namesake from one beside it. The
// cursors have been moved.
bool StepTransfer::has_own_locals(const Branch& old, uint32_t level, const BlockMove& block) {
  const BlockPlan& plan = block.plan;
  if (plan.is_unchanged || old.status == BranchStatus::Ended) return true;
  const Cursor& cursor = old.cursor_at(level);
  const abi::Node& node = plan.was->nodes[cursor.node];
  const abi::Array<uint32_t> live = liveness_at(node, cursor).locals;
  const size_t outer = live_on_path_.size();
  live_on_path_.insert(live_on_path_.end(), live.begin(), live.end());
  bool has_all = false;
  if (cursor.state == CursorState::Waiting && abi::is_fork(node.kind)) {
    has_all = std::ranges::all_of(old.children,
                                  [&](const Branch& child) { return has_own_locals(child, 0, block); });
  } else {
    std::pmr::vector<uint32_t> had(live_on_path_, &state_.memory);
    std::ranges::sort(had);
    const abi::Array<uint32_t> wanted =
        liveness_at(plan.now->nodes[plan.new_nodes[cursor.node]], cursor).locals;
    has_all = std::ranges::all_of(wanted, [&](uint32_t local) {
      const std::string_view name = written_name(*plan.now, local);
      return count_namesakes(*plan.now, {wanted.begin(), wanted.end()}, name) <=
             count_namesakes(*plan.was, had, name);
    });
  }
  live_on_path_.resize(outer);
  return has_all;
}

// A plan is cut short at the first later step that is lost, and is then made anew from there.
bool StepTransfer::move_plan(const Branch& old, Branch& branch) {
  branch.may_be_cheaper = old.may_be_cheaper;
  branch.plan.reserve(old.plan.size(), state_.pool);
  for (uint32_t index = 0; index < old.plan.size(); ++index) {
    const PlannedStep& step = old.plan[index];
    if (const auto record = records_.move_record(plan_.actions.records[step.action],
                                                 old.records.at(step.record), branch.records)) {
      branch.plan.push({*plan_.new_action(MaybeIndex(step.action)), *record, step.cost});
      if (index < old.plan_step) ++branch.plan_step;
    } else if (index >= old.plan_step) {
      break;
    }
  }
  if (branch.plan_step < branch.plan.size()) return true;
  drop_plan(branch, brain_, state_.pool);
  return old.tasks.empty();
}

bool StepTransfer::move_achieve(const Branch& old, Branch& branch) {
  if (old.children.size() != 1) return false;
  open_children(branch, &branch == &channel_->root, 1, state_.pool);
  const Branch& old_follower = old.children[0];
  Branch& follower = branch.children[0];
  return move_plan(old_follower, follower) &&
         (old_follower.tasks.empty() || move_task(old_follower, 0, follower));
}

// A branch of `together` that has ended stays so. If it is gone, so must be all that it has done.
bool StepTransfer::move_ended_branch(const Branch& old, BlockMove& block) {
  const BlockPlan& plan = block.plan;
  const uint32_t start = old.cursor.node;
  if (plan.was->nodes[start].kind != abi::NodeKind::Branch || !old.tasks.empty()) return false;
  const int32_t found = plan.new_nodes[start];
  if (found < 0) {
    return std::ranges::all_of(plan.new_nodes.subspan(start, nodes_of_branch(*plan.was, start).size()),
                               [](int32_t partner) { return partner == kNoMatch; });
  }
  if (plan.now->nodes[plan.now->nodes[found].subject].kind != abi::NodeKind::Together) return false;
  const Place place = open_branch(block, found);
  if (place.branch == nullptr || place.cursor().state != CursorState::Starting) return false;
  place.cursor() = {shortened(found), 0, CursorState::Ended};
  place.branch->status = BranchStatus::Ended;
  return true;
}

// Opens the forks around a branch of the new block, and gives its cursor. Gives none if another step already
// stands where one of those forks would have to.
Place StepTransfer::open_branch(const BlockMove& block, uint32_t start_node) {
  if (start_node == abi::kNoNode) return block.start;
  const uint32_t fork_node = block.plan.now->nodes[start_node].subject;
  const abi::Node& fork = block.plan.now->nodes[fork_node];
  const Place outer = open_branch(block, fork.branch);
  if (outer.branch == nullptr) return {};
  Cursor& cursor = outer.cursor();
  if (cursor.state == CursorState::Starting) {
    open_children(*outer.branch, outer.branch == &channel_->root, static_cast<uint32_t>(fork.targets.size),
                  state_.pool);
    cursor = {shortened(fork_node), shortened(fork.defers), CursorState::Waiting};
  }
  if (cursor.node != fork_node || cursor.state != CursorState::Waiting) return {};
  return {&outer.branch->children[std::ranges::find(fork.targets, start_node) - fork.targets.begin()], 0};
}

// A branch that no old step has moved into starts from its beginning, unless that would repeat a step.
bool StepTransfer::start_other_branches(Place place, const BlockMove& block) {
  const abi::Block& code = *block.plan.now;
  const Cursor& cursor = place.cursor();
  const abi::Node& fork = code.nodes[cursor.node];
  if (cursor.state != CursorState::Waiting || !abi::is_fork(fork.kind)) return true;
  const auto is_behind = [&](const abi::Node& node) {
    const int32_t old_node = block.plan.old_nodes[&node - code.nodes.begin()];
    return abi::is_step(node.kind) && old_node != kNoMatch &&
           static_cast<uint32_t>(old_node) < block.earliest_step;
  };
  for (uint32_t index = 0; index < fork.targets.size; ++index) {
    Branch& child = place.branch->children[index];
    if (child.cursor.state == CursorState::Starting) {
      if (std::ranges::any_of(nodes_of_branch(code, fork.targets[index]), is_behind)) return false;
      child.cursor = {shortened(fork.targets[index]), 0, CursorState::Ended};
    }
    if (!start_other_branches({&child, 0}, block)) return false;
  }
  return true;
}

void StepTransfer::find_needed_locals(Place place, const abi::Block& code,
                                      std::pmr::vector<uint32_t>& fields) const {
  const Cursor& cursor = place.cursor();
  if (!cursor.is_at_node() || place.branch->status == BranchStatus::Ended) return;
  const abi::Array<uint32_t> live = liveness_at(code.nodes[cursor.node], cursor).locals;
  fields.insert(fields.end(), live.begin(), live.end());
  if (place != top_of(*place.branch)) return;
  for (Branch& child : place.branch->children) find_needed_locals({&child, 0}, code, fields);
}

// A local that the new block needs takes the value of the live one of its name. Namesakes pair up in order,
// which is unclear unless there are as many as before. If the block is unchanged, the dead ones keep their
// values too, and so the world its hash.
bool StepTransfer::move_locals(const BlockMove& block, const void* old_locals) {
  const BlockPlan& plan = block.plan;
  if (plan.now->locals == nullptr) return true;
  needed_.clear();
  find_needed_locals(block.start, *plan.now, needed_);
  const std::span live = std::span(live_).subspan(block.first_live);
  if (!plan.is_unchanged) {
    std::ranges::sort(live);
    std::ranges::sort(needed_);
    const auto has_as_many_namesakes = [&](uint32_t local) {
      const std::string_view name = written_name(*plan.now, local);
      return count_namesakes(*plan.now, needed_, name) == count_namesakes(*plan.was, live, name);
    };
    if (!std::ranges::all_of(needed_, has_as_many_namesakes)) return false;
  }
  const RunningBlock running = block_at(*channel_, brain_, block.start);
  for (const LocalMove& move : plan.locals) {
    const bool is_wanted = plan.is_unchanged ? move.old_field == move.new_field
                                             : std::ranges::count(needed_, move.new_field) != 0 &&
                                                   std::ranges::count(live, move.old_field) != 0;
    if (!is_wanted) continue;
    const void* value = records_.convert(
        move.conversion, offset_by(old_locals, plan.was->locals->fields[move.old_field].offset));
    if (value == nullptr) continue;
    assign(running.type_of_local(move.new_field), running.local(move.new_field), value, state_.pool);
    std::erase(needed_, move.new_field);
    std::ranges::replace(live, move.old_field, abi::kNoNode);  // of several namesakes, each serves once
  }
  return needed_.empty();
}

bool StepTransfer::move_task(const Branch& old, uint32_t level, Branch& branch) {
  const Task& was = old.tasks[level];
  const void* record = records_.convert_record(plan_.actions.records[was.action], old.records.at(was.record));
  if (record == nullptr) return false;
  const auto index = static_cast<uint32_t>(plan_.actions.matching.new_of[was.action]);
  const abi::Action& action = brain_.actions[index];
  const bool may_be_offer =
      &branch == &channel_->root && branch.tasks.empty() && (channel_->has_arrived || !branch.plan.empty());
  if (action.offer != nullptr && !may_be_offer) return false;

  branch.tasks.reserve(1, state_.pool);
  Task task = was;
  task.action = index;
  task.record = push_record(branch.records, action, record, state_.pool);
  task.previous = plan_.new_action(was.previous);
  task.cursor = {};
  task.is_hosted = was.is_hosted && was.has_started() && stays_hosted(old, index);
  branch.tasks.push(task);
  move_holds(old, level + 1, branch);
  if (!task.has_started()) branch.request = old.request;
  if (task.is_hosted) {
    branch.call = old.call != HostedCall::None ? old.call : HostedCall::Open;
    branch.token = old.token;
    branch.token_action = index;
  }

  // An action that is under way cannot begin a `do` that it has gained: that might repeat what it has done.
  if (task.has_started() && !task.is_hosted && was_.actions[was.action].block.empty() &&
      !action.block.empty())
    return false;
  const bool may_run_block = task.phase == TaskPhase::Running && !task.is_hosted;
  if (was.cursor.is_at_node() ? !may_run_block : may_run_block && was.cursor.state == CursorState::Finished)
    return false;
  return move_block(old, level + 1, plan_.actions.blocks[was.action],
                    locals_after(old.records, was.record, *was_.actions[was.action].record), top_of(branch));
}

// Gives the innermost task of `branch`, or else its option, the claims that were at that depth.
void StepTransfer::move_holds(const Branch& old, uint32_t old_depth, Branch& branch) {
  // The slot of a job belongs to its work, and that of a plan's step to the step.
  const MaybeIndex taken = branch.tasks.empty() ? channel_->offer : MaybeIndex(branch.tasks.back().action);
  const abi::Offer* offer = taken ? brain_.actions[*taken].offer : nullptr;
  for (Hold hold : old.holds) {
    if (hold.depth != old_depth || (hold.key.is_of_offer() && offer == nullptr)) continue;
    if (hold.key.is_of_offer()) hold.key.pool = ClaimKey::kOffer | offer->number;
    hold.depth = branch.tasks.size();
    branch.holds.reserve(1, state_.pool);
    branch.holds.push(hold);
  }
}

// An action that the host has answered ends as it has said. The host that loads a save may not be the one
// that wrote it.
bool StepTransfer::stays_hosted(const Branch& old, uint32_t action) const {
  if (old.call == HostedCall::Done || old.call == HostedCall::Failed) return true;
  return brain_.actions[action].parameters != nullptr &&
         (!image_.is_saved() || brains_of(state_).host().runs(type_, action));
}

}  // namespace gai::runtime
