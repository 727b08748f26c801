// The stages of Lifecycle that walk the graph of a `do` (runtime/abi/block.h), from one step to the next.
//
// A block goes on in the iteration in which a wait ends, which is always later than the one in which it
// began. After an action it goes on in the next iteration, unless it has nothing left to do. So a loop with a
// step in it cannot spin.
#include <cstring>
#include <utility>

#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/values/ownership.h"

namespace gai::runtime {
namespace {

// Whether the block has to run the latest of the `pending` defers before it can go on to a node.
bool leaves_defer(const abi::Block& code, uint32_t pending, const abi::Node& node) {
  uint32_t kept = node.defers;
  while (kept > pending) kept = code.defers[kept - 1].earlier;
  return kept != pending;
}

uint32_t successor_of(const abi::Node& node, abi::Outcome outcome) {
  switch (outcome) {
    case abi::Outcome::GoOn: return node.next;
    case abi::Outcome::Otherwise: return node.otherwise;
    case abi::Outcome::Break: return node.on_break;
    case abi::Outcome::Continue: return node.on_continue;
    case abi::Outcome::Fail: return node.on_failure;
    case abi::Outcome::Done: break;
  }
  return abi::kNoNode;
}

// `changed` is a shallow copy of the block's locals that code has run on. Its new lists are views, perhaps of
// the old ones, so all are copied before any is freed.
void keep_locals(Turn& turn, const RunningBlock& block, void* changed, uint32_t site) {
  const abi::Array<abi::Field> fields = block.code.locals->fields;
  const auto has_new_lists = [&](const abi::Field& field) {
    return holds_lists(*field.type) &&
           std::memcmp(offset_by(changed, field.offset), offset_by(block.locals(), field.offset),
                       field.type->size) != 0;
  };
  for (const abi::Field& field : fields) {
    if (!has_new_lists(field)) continue;
    const abi::Problem problem = turn.worker.charge_copy(*field.type, offset_by(changed, field.offset));
    if (problem != abi::Problem::None) {
      turn.fault = abi::fault_at(site, problem);
      return;
    }
    own_lists(*field.type, offset_by(changed, field.offset), turn.worker.scratch);
  }
  for (const abi::Field& field : fields) {
    void* place = offset_by(block.locals(), field.offset);
    if (has_new_lists(field)) {
      assign(*field.type, place, offset_by(changed, field.offset), turn.blocks());
    } else {
      copy_bytes(place, offset_by(changed, field.offset), field.type->size);
    }
  }
}

}  // namespace

abi::Activity Lifecycle::activity_in(const RunningBlock& block) const {
  abi::Activity activity =
      block.owner != nullptr ? turn_.task_activity(*block.owner, block.record) : turn_.running_activity();
  activity.locals = block.locals();
  return activity;
}

// Runs code that may change the block's locals. `result` is an Outcome or a condition.
void Lifecycle::run_in_block(const RunningBlock& block, abi::Routine code, uint32_t site, void* result) {
  abi::Activity activity = activity_in(block);
  const bool has_lists = block.code.locals != nullptr && holds_lists(*block.code.locals);
  if (has_lists) activity.locals = turn_.new_record(*block.code.locals, block.locals());
  const EffectMark before = mark_effects();
  turn_.run(code, activity, result);
  if (has_lists && turn_.fault == 0) keep_locals(turn_, block, activity.locals, site);
  if (turn_.fault != 0) drop_effects_since(before);
}

// Runs the latest `defer` that is pending there. Gives false if the turn has to wait for that, or has
// faulted.
bool Lifecycle::run_defer(Place place) {
  const RunningBlock block = block_at(*channel_, brain_, place);
  const abi::Deferred& deferred = block.code.defers[place.cursor().defers - 1];
  if (deferred.needs_object == 0 || has_self(brain_.actions[block.owner->action], block.record)) {
    if (must_wait(deferred.reads, abi::ClauseKind::Entry)) return false;
    scrub_block(block, turn_.state.view.slots, turn_.blocks());
    abi::Outcome outcome{};
    run_in_block(block, deferred.code, block.code.nodes[place.cursor().node].phrase.site, &outcome);
    if (turn_.fault != 0) return false;
  }
  place.cursor().defers = deferred.earlier;
  return true;
}

Stage Lifecycle::advance_block() {
  GAI_ASSERT(at_.level == branch_->tasks.size());
  if (is_at_option() && channel_->has_arrived) return begin_offer();
  const RunningBlock block = block_at(*channel_, brain_, place());
  Cursor& cursor = place().cursor();
  switch (cursor.state) {
    case CursorState::Starting: return start_block(block);
    case CursorState::Waiting: return check_step(block, block.code.nodes[cursor.node]);
    case CursorState::Ended: cursor.node = block.code.nodes[cursor.node].next; break;
    default: break;
  }
  return run_block(block);
}

// Lets the code from the node on see what the turn has written. Gives true if the turn must be suspended.
bool Lifecycle::must_wait_at(const abi::Node& node) {
  return must_wait(node.reads, abi::ClauseKind::Entry) ||
         (node.kind == abi::NodeKind::Perform &&
          must_wait(brain_.actions[node.subject].reads, abi::ClauseKind::Entry));
}

Stage Lifecycle::start_block(const RunningBlock& block) {
  const abi::Node& first = block.code.nodes[0];
  if (is_at_option() && (first.kind != abi::NodeKind::Perform || first.code != nullptr)) {
    if (must_wait_at(first)) return Stage::AdvanceBlock;
    if (!when_still_holds()) return turn_.fault != 0 ? Stage::AdvanceBlock : abandon_option();
  }
  return run_block(block);
}

// The code up to the next step is one piece of cell code, which does not see its own writes. A `defer` is a
// hook of its own, and what follows it begins a new piece.
Stage Lifecycle::run_block(const RunningBlock& block) {
  Cursor& cursor = place().cursor();
  cursor.state = CursorState::Moving;
  scrub_block(block, turn_.state.view.slots, turn_.blocks());
  for (bool begins_piece = true;;) {
    const abi::Node& node = block.code.nodes[cursor.node];
    if (cursor.defers != 0 && leaves_defer(block.code, cursor.defers, node)) {
      if (!run_defer(place())) return Stage::AdvanceBlock;
      begins_piece = true;
      continue;
    }
    if (std::exchange(begins_piece, false) && must_wait_at(node)) return Stage::AdvanceBlock;
    cursor.defers = node.defers;
    if (abi::is_step(node.kind)) return begin_step(block, node);
    if (node.kind == abi::NodeKind::End) return end_block(block, node);
    const abi::Outcome outcome = pass_node(block, node);
    if (turn_.fault != 0) return Stage::AdvanceBlock;
    if (outcome == abi::Outcome::Done) return finish_block_early(block);
    if (successor_of(node, outcome) == abi::kNoNode) return fail_block("a `do` has failed");
    cursor.node = successor_of(node, outcome);
  }
}

abi::Outcome Lifecycle::pass_node(const RunningBlock& block, const abi::Node& node) {
  auto outcome = abi::Outcome::GoOn;
  // A loop may go round without reaching a step.
  if (const abi::Problem problem = turn_.worker.charge(1); problem != abi::Problem::None) {
    turn_.fault = abi::fault_at(node.phrase.site, problem);
    return outcome;
  }
  if (node.code != nullptr) run_in_block(block, node.code, node.phrase.site, &outcome);
  if (node.kind == abi::NodeKind::Commit) commit();
  if (node.kind == abi::NodeKind::BeginFor && turn_.fault == 0 && outcome == abi::Outcome::GoOn)
    reverse_items(block, node);
  if (node.kind == abi::NodeKind::NextItem && !take_item(block, node, turn_.state.view.slots, turn_.blocks()))
    return abi::Outcome::Otherwise;
  return outcome;
}

void Lifecycle::commit() {
  if (std::exchange(channel_->is_committed, true)) return;
  log_option(turn_, "commits to", turn_.running_option(), channel_->option_record());
}

Stage Lifecycle::begin_step(const RunningBlock& block, const abi::Node& step) {
  if (step.kind == abi::NodeKind::Perform) return begin_call(block, step);
  if (step.kind == abi::NodeKind::Wait) {
    branch_->wakes_at = turn_.now + turn_.duration(step.code, activity_in(block), 0);
    if (turn_.fault != 0) return Stage::AdvanceBlock;
  }
  place().cursor().state = CursorState::Waiting;
  if (abi::is_fork(step.kind)) return begin_fork(step);
  log_step(turn_, "begins", step);
  return step.kind == abi::NodeKind::Achieve ? begin_achieve(step) : keep_waiting();
}

// The arguments belong to the code before the call. The action's own clauses see what that code has written.
Stage Lifecycle::begin_call(const RunningBlock& block, const abi::Node& call) {
  const abi::Action& action = brain_.actions[call.subject];
  const abi::Activity caller = activity_in(block);
  void* record = turn_.new_record(*action.record);
  turn_.run(call.code, caller, record);
  if (turn_.fault != 0) return Stage::AdvanceBlock;
  place().cursor().state = CursorState::Waiting;
  if (!must_wait(action.reads, abi::ClauseKind::Entry))
    return begin_action(call.subject, with_record(caller, record));
  push_task(call.subject, record);
  return Stage::ResumeCall;
}

// The task has only kept the call's arguments while the turn was suspended.
Stage Lifecycle::resume_call() {
  const uint32_t index = task().action;
  void* record = clone(*action().record, branch_->records.at(task().record), turn_.worker.scratch);
  pop_task(*branch_, brain_, turn_.blocks());
  return begin_action(index, with_record(activity_in(block_at(*channel_, brain_, place())), record));
}

Stage Lifecycle::keep_waiting() {
  has_waited_ = true;
  return leave_level();
}

// Gives nothing if the turn has to wait for that, or has faulted.
std::optional<bool> Lifecycle::test_condition(const RunningBlock& block, const abi::Node& step) {
  if (must_wait(step.reads, abi::ClauseKind::Until)) return std::nullopt;
  scrub_block(block, turn_.state.view.slots, turn_.blocks());
  uint32_t holds = 0;
  run_in_block(block, step.code, step.phrase.site, &holds);
  return turn_.fault == 0 ? std::optional(holds != 0) : std::nullopt;
}

Stage Lifecycle::check_step(const RunningBlock& block, const abi::Node& step) {
  if (abi::is_fork(step.kind)) return resume_fork();
  if (step.kind == abi::NodeKind::Achieve) {
    branch_->has_acted = false;
    return achieve();
  }
  const std::optional<bool> has_ended =
      step.kind == abi::NodeKind::WaitUntil
          ? test_condition(block, step)
          : step.kind == abi::NodeKind::Wait && turn_.now >= branch_->wakes_at;
  if (!has_ended) return Stage::AdvanceBlock;
  if (!*has_ended) return keep_waiting();
  place().cursor().node = step.next;
  return run_block(block);
}

// The cursor's step has ended, in an iteration in which an action has run.
Stage Lifecycle::end_step() {
  Cursor& cursor = place().cursor();
  cursor.state = CursorState::Ended;
  const abi::Array<abi::Node> nodes = block_at(*channel_, brain_, place()).code.nodes;
  return nodes[nodes[cursor.node].next].kind == abi::NodeKind::End ? Stage::AdvanceBlock : leave_level();
}

Stage Lifecycle::end_block(const RunningBlock& block, const abi::Node& end) {
  if (end.branch != abi::kNoNode) return end_branch(block.code, end.branch);
  place().cursor() = {.state = CursorState::Finished};
  if (at_.level != 0) {
    --at_.level;
    return Stage::Reach;
  }
  return is_running(abi::OptionKind::Work) ? arrive() : end_option(Ending::Succeeded, nullptr);
}

// For `done`, which may stand in any branch.
Stage Lifecycle::finish_block_early(const RunningBlock& block) {
  leave_for(start_of_block(*channel_, place()));
  place().cursor().node = static_cast<uint32_t>(block.code.nodes.size) - 1;
  place().cursor().state = CursorState::Moving;
  return cancel_from(at_.level, "its `do` is done", Stage::AdvanceBlock);
}

}  // namespace gai::runtime
