// Prepares the host's Worker for a call into script code. It settles pending despawns and graph edits, resets
// the budgets, and links the code's module if that is a snippet's and not the world's own.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/world/state.h"

namespace gai::runtime {

// While a HostCall exists, the host's Context is ready to run code of `module`.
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
  Owned<Linkage> snippet_;
  Buffer snippet_turn_memos_;
};

}  // namespace gai::runtime
