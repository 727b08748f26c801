// The way from the host into script code.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/world/state.h"

namespace gai::runtime {

// While one lives, the host's Context is ready to run code of `module`.
class HostCall {
 public:
  HostCall(State& state, const abi::Module& module);
  explicit HostCall(State& state) : HostCall(state, state.module) {}
  ~HostCall();
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;

 private:
  void link(Linkage& linkage, const Buffer& turn_memos);

  State& state_;
  Owned<Linkage> guest_;
  Buffer guest_turn_memos_;
};

}  // namespace gai::runtime
