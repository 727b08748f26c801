// The signals that are on their way, in the order they were sent.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/values/arena.h"
#include "runtime/world/cells.h"

namespace gai::runtime {

struct QueuedSignal {
  abi::Ref receiver;
  void* arguments;  // shared by the letters of one `send`
  uint32_t signal;
};

class SignalQueue {
 public:
  SignalQueue(const abi::Module& module, const Cells& cells, std::pmr::memory_resource& memory)
      : module_(module), cells_(cells), letters_(&memory), contents_(memory) {}

  std::span<const QueuedSignal> queued() const { return letters_; }

  void send(uint32_t signal, const void* arguments, std::span<const abi::Ref> receivers);
  // Drops the letters to cells that are gone, and scrubs those cells from the others.
  void prune(const abi::Slot* slots);
  void clear();

 private:
  const abi::Module& module_;
  const Cells& cells_;
  std::pmr::vector<QueuedSignal> letters_;
  Arena contents_;
};

}  // namespace gai::runtime
