// Holds the signals that have been sent but not yet delivered, in the order of sending, with copies of their
// arguments. Phase 2 of the next iteration delivers them (delivery.h).
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/values/arena.h"
#include "runtime/world/cells.h"

namespace gai::runtime {

struct QueuedSignal {
  abi::Ref receiver;
  void* arguments;  // shared by all receivers of one `send`
  uint32_t signal;
};

class SignalQueue {
 public:
  SignalQueue(const abi::Module& module, const Cells& cells, std::pmr::memory_resource& memory)
      : module_(module), cells_(cells), queued_(&memory), contents_(memory) {}

  std::span<const QueuedSignal> queued() const { return queued_; }

  void send(uint32_t signal, const void* arguments, std::span<const abi::Ref> receivers);
  // Drops the signals to cells that are gone, and removes those cells from the arguments of the others.
  void prune(const abi::Slot* slots);
  void clear();

 private:
  const abi::Module& module_;
  const Cells& cells_;
  std::pmr::vector<QueuedSignal> queued_;
  Arena contents_;
};

}  // namespace gai::runtime
