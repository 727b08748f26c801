// Two scopes for running a brain's clauses without any effect: DryRun within a turn, and HostTurn between
// iterations, as for `explain`.
#pragma once

#include <optional>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Code that runs while a DryRun exists uses up none of the turn's random draws or steps, and leaves no fault.
class DryRun {
 public:
  explicit DryRun(Turn& turn)
      : turn_(turn), frame_(turn.worker.frame), fault_(turn.fault), contained_fault_(turn.contained_fault) {}
  ~DryRun() {
    turn_.worker.frame = frame_;
    turn_.fault = fault_;
    turn_.contained_fault = contained_fault_;
  }
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;

 private:
  Turn& turn_;
  abi::Frame frame_;
  abi::Fault fault_;
  abi::Fault contained_fault_;
};

// Sets up a Turn for the host, in which clauses give what they would give in the next iteration.
class HostTurn {
 public:
  // It must be made within a HostCall, and the cell must have a Mind.
  HostTurn(State& state, abi::Ref cell) : state_(state) {
    state.settle();
    state.graphs.refresh();
    // The host may be running another module's code, with memos of its own.
    state.linkage.show_in(state.view);
    state.begin_epoch();
    Worker& worker = state.workers.borrow_first(Phase::Updates);
    turn_.emplace(worker, state.cells.slot(cell).cell_type, state.cells.slot(cell).row);
    const PlanningWork budget = brains_of(state).searches().budget();
    turn_->brain_scratch.purse = {budget, budget};
  }
  ~HostTurn() {
    turn_.reset();
    state_.workers.release_first();
    state_.host.linkage->show_in(state_.view);
    state_.begin_epoch();
  }
  HostTurn(const HostTurn&) = delete;
  HostTurn& operator=(const HostTurn&) = delete;

  Turn& turn() { return *turn_; }

 private:
  State& state_;
  std::optional<Turn> turn_;
};

}  // namespace gai::runtime
