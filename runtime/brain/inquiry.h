// Lets the host run a brain's clauses between iterations, as the next iteration would and to no effect.
#pragma once

#include <optional>

#include "runtime/brain/turn.h"

namespace gai::runtime {

class Inquiry {
 public:
  // Within a HostCall, for a cell that has a mind.
  Inquiry(State& state, abi::Ref cell) : state_(state) {
    state.settle();
    state.graphs.refresh();
    // The host may be running another module's code, with memos of its own.
    state.linkage.show_in(state.view);
    state.begin_epoch();
    Worker& worker = state.crew.first();
    worker.phase = Phase::Updates;
    worker.stack_floor = state.host.stack_floor;
    turn_.emplace(worker, state.cells.slot(cell).cell_type, state.cells.slot(cell).row);
  }
  ~Inquiry() {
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
