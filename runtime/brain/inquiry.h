// Lets the host run a brain's clauses between iterations, as the next iteration would and to no effect.
#pragma once

#include <optional>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Within a turn: whatever runs while one lives uses up none of the turn's random draws or steps, and leaves
// no fault.
class Rehearsal {
 public:
  explicit Rehearsal(Turn& turn) : turn_(turn), frame_(turn.worker.frame), fault_(turn.fault) {}
  ~Rehearsal() {
    turn_.worker.frame = frame_;
    turn_.fault = fault_;
  }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

 private:
  Turn& turn_;
  abi::Frame frame_;
  abi::Fault fault_;
};

class Inquiry {
 public:
  // Within a HostCall, for a cell that has a mind.
  Inquiry(State& state, abi::Ref cell) : state_(state) {
    state.settle();
    state.graphs.refresh();
    // The host may be running another module's code, with memos of its own.
    state.linkage.show_in(state.view);
    state.begin_epoch();
    Worker& worker = state.crew.enlist_first(Phase::Updates);
    turn_.emplace(worker, state.cells.slot(cell).cell_type, state.cells.slot(cell).row);
  }
  ~Inquiry() {
    turn_.reset();
    state_.crew.release_first();
    state_.host.linkage->show_in(state_.view);
    state_.begin_epoch();
  }
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  Turn& turn() { return *turn_; }

 private:
  State& state_;
  std::optional<Turn> turn_;
};

}  // namespace gai::runtime
