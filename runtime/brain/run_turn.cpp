#include "runtime/brain/run_turn.h"

#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {
namespace {

void set_fault(Turn& turn, abi::Problem problem) {
  turn.fault = abi::fault_at(turn.state.module.cell_types[turn.worker.cell_type].site, problem);
}

// Gives whether anything has changed that others will see.
[[gnu::noinline]] bool conclude_turn(Turn& turn, const Continuation& at, MaybeIndex last_action,
                                     bool has_changed) {
  if (turn.fault == 0 && at.awaiting != Awaiting::Nothing) {
    const abi::Problem problem = guarded([&] {
      turn.brain_scratch.suspended.push_back({turn.serial(), turn.self(), at, turn.worker.frame.draws});
    });
    if (problem != abi::Problem::None) set_fault(turn, problem);
  }
  if (turn.fault == 0) {
    if (turn.contained_fault != 0)
      report_fault(turn, "passes over a combination that faults", turn.contained_fault);
    return has_changed;
  }

  turn.worker.log.truncate(turn.worker.turn_start);
  turn.worker.undo.restore();
  drop_options(turn.mind, turn.brain, turn.blocks());
  turn.mind.last_action = last_action;
  turn.channel->previous = {};
  report_fault(turn, "stops at a fault", turn.fault);
  return true;
}

[[gnu::always_inline]] inline bool run_turn(Turn& turn, Continuation& at) {
  const MaybeIndex last_action = turn.mind.last_action;
  bool has_changed = false;
  try {
    has_changed = Lifecycle(turn, at).run();
  } catch (const std::bad_alloc& failure) {
    set_fault(turn, problem_for(failure));
  }
  const bool is_uneventful = (turn.fault | turn.contained_fault) == 0 && at.awaiting == Awaiting::Nothing;
  return is_uneventful ? has_changed : conclude_turn(turn, at, last_action, has_changed);
}

}  // namespace

bool begin_turn(const Turn::Batch& batch, int32_t row, bool may_decide) noexcept {
  Turn turn(batch, row);
  turn.worker.stages_writes = true;
  Continuation at{.may_decide = may_decide};
  return run_turn(turn, at);
}

bool resume_turn(Worker& worker, const SuspendedTurn& suspended) noexcept {
  const Cells& cells = worker.state.cells;
  if (!cells.is_alive(suspended.cell)) return false;
  Turn turn(worker, cells.slot(suspended.cell).cell_type, cells.slot(suspended.cell).row);
  worker.frame.draws = suspended.draws;
  turn.select_channel(suspended.at.channel);
  Continuation at = suspended.at;
  return run_turn(turn, at);
}

}  // namespace gai::runtime
