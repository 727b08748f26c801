#include "runtime/world/host_call.h"

#include "runtime/abi/random.h"

namespace gai::runtime {

HostCall::HostCall(State& state, const abi::Module& module) : state_(state) {
  state.settle();
  state.graphs.refresh();
  if (&module != &state.module && &module != state.table) {
    snippet_ = make_owned<Linkage>(state.memory, module, state.symbols, state.cells, state.graphs, state.view,
                                   state.memory);
    snippet_turn_memos_ = Buffer::zeros(state.memory, module.turn_memos_size);
    link(*snippet_, snippet_turn_memos_);
  }

  Worker& host = state.host;
  host.begin_turn(0);
  host.target = 0;
  host.stack_floor = stack_floor_below(state.limits.stack_bytes);
  host.frame.random_key = abi::random_key(state.view.seed, abi::kHostStream, 0, 0);
  host.open_budget(state.limits.host_steps);
  host.frame.depth_left = state.limits.depth;
  host.frame.dt = state.view.dt;
}

HostCall::~HostCall() {
  state_.host.close_budget();
  if (snippet_) link(state_.linkage, state_.host.own_turn_memos);
}

// A memo may hold sites and constants of the previous module, so a new epoch invalidates all memos.
void HostCall::link(Linkage& linkage, const Buffer& turn_memos) {
  state_.host.link(linkage, turn_memos);
  linkage.show_in(state_.view);
  state_.begin_epoch();
}

}  // namespace gai::runtime
