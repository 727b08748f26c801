#include "runtime/brain/run_turn.h"

#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {
namespace {

void report_fault(Turn& turn, const char* verb, abi::Fault fault) {
  turn.worker.report(turn.self(), fault);
  if (brains_of(turn.state).logs(LogChannel::Brain)) guarded([&] { write_fault_line(turn, verb, fault); });
}

[[gnu::always_inline]] inline bool run_turn(Turn& turn, const Continuation& at) {
  const MaybeIndex last_action = turn.mind.last_action;
  bool has_changed = false;
  const abi::Problem problem = guarded([&] {
    Lifecycle lifecycle(turn, at);
    has_changed = lifecycle.run();
    if (turn.fault == 0 && lifecycle.continuation().awaiting != Awaiting::Nothing) {
      turn.brain_scratch.suspended.push_back(
          {turn.serial(), turn.self(), lifecycle.continuation(), turn.worker.frame.draws});
    }
  });
  if (problem != abi::Problem::None)
    turn.fault = abi::fault_at(turn.state.module.cell_types[turn.worker.cell_type].site, problem);
  if (turn.fault == 0) {
    if (turn.contained_fault != 0)
      report_fault(turn, "passes over a combination that faults", turn.contained_fault);
    return has_changed;
  }

  turn.worker.log.truncate(turn.worker.turn_start);
  turn.worker.undo.restore();
  drop_option(turn.mind, turn.brain, turn.blocks());
  turn.mind.last_action = last_action;
  turn.mind.previous = {};
  report_fault(turn, "stops at a fault", turn.fault);
  return true;
}

}  // namespace

bool begin_turn(const Turn::Batch& batch, int32_t row, bool may_decide) noexcept {
  Turn turn(batch, row);
  turn.worker.stages_writes = true;
  return run_turn(turn, {.may_decide = may_decide});
}

bool resume_turn(Worker& worker, const SuspendedTurn& suspended) noexcept {
  const Cells& cells = worker.state.cells;
  if (!cells.is_alive(suspended.cell)) return false;
  Turn turn(worker, cells.slot(suspended.cell).cell_type, cells.slot(suspended.cell).row);
  worker.frame.draws = suspended.draws;
  return run_turn(turn, suspended.at);
}

}  // namespace gai::runtime
