#include "runtime/world/host_call.h"

#include "runtime/abi/random.h"

namespace gai::runtime {

HostCall::HostCall(State& state, const abi::Module& module) : state_(state) {
  state.settle();
  state.graphs.refresh();
  if (&module != &state.module && &module != state.table) {
    guest_ = make_owned<Linkage>(state.memory, module, state.symbols, state.cells, state.graphs, state.view,
                                 state.memory);
    guest_turn_memos_ = Buffer::zeros(state.memory, module.turn_memos_size);
    link(*guest_, guest_turn_memos_);
  }

  Worker& host = state.host;
  host.begin_turn(0);
  host.target = 0;
  host.stack_floor = stack_floor_below(state.limits.stack_bytes);
  host.frame.random_key = abi::random_key(state.view.seed, abi::kHostStream, 0, 0);
  host.grant_steps(state.limits.host_steps);
  host.frame.depth_left = state.limits.depth;
  host.frame.dt = state.view.dt;
}

HostCall::~HostCall() {
  state_.host.count_steps();
  if (guest_) link(state_.linkage, state_.host.own_turn_memos);
}

// A memo may hold another module's sites and constants, so none outlives the change.
void HostCall::link(Linkage& linkage, const Buffer& turn_memos) {
  state_.host.link(linkage, turn_memos);
  linkage.show_in(state_.view);
  state_.begin_epoch();
}

}  // namespace gai::runtime
