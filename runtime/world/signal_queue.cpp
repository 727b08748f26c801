#include "runtime/world/signal_queue.h"

#include <algorithm>

#include "runtime/values/ownership.h"

namespace gai::runtime {

void SignalQueue::send(uint32_t signal, const void* arguments, std::span<const abi::Ref> receivers) {
  const size_t needed = queued_.size() + receivers.size();
  if (needed > queued_.capacity()) queued_.reserve(std::max(needed, queued_.capacity() * 2));
  void* copy = nullptr;
  for (const abi::Ref receiver : receivers) {
    if (!cells_.exists(receiver)) continue;
    if (copy == nullptr) copy = clone(*module_.signals[signal].arguments, arguments, contents_);
    queued_.push_back({receiver, copy, signal});
  }
}

void SignalQueue::prune(const abi::Slot* slots) {
  std::erase_if(queued_, [&](const QueuedSignal& queued) { return !is_alive(queued.receiver, slots); });
  const void* scrubbed = nullptr;
  for (const QueuedSignal& queued : queued_) {
    const abi::Type& type = *module_.signals[queued.signal].arguments;
    if (!holds_cells(type) || queued.arguments == scrubbed) continue;
    scrub(type, queued.arguments, slots, contents_);
    scrubbed = queued.arguments;
  }
}

void SignalQueue::clear() {
  queued_.clear();
  contents_.reset();
}

}  // namespace gai::runtime
