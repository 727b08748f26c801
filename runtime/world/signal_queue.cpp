#include "runtime/world/signal_queue.h"

#include <algorithm>

#include "runtime/values/ownership.h"

namespace gai::runtime {

void SignalQueue::send(uint32_t signal, const void* arguments, std::span<const abi::Ref> receivers) {
  const size_t needed = letters_.size() + receivers.size();
  if (needed > letters_.capacity()) letters_.reserve(std::max(needed, letters_.capacity() * 2));
  void* copy = nullptr;
  for (const abi::Ref receiver : receivers) {
    if (!cells_.exists(receiver)) continue;
    if (copy == nullptr) copy = clone(*module_.signals[signal].arguments, arguments, contents_);
    letters_.push_back({receiver, copy, signal});
  }
}

void SignalQueue::prune(const abi::Slot* slots) {
  std::erase_if(letters_, [&](const QueuedSignal& letter) { return !is_alive(letter.receiver, slots); });
  const void* scrubbed = nullptr;
  for (const QueuedSignal& letter : letters_) {
    const abi::Type& type = *module_.signals[letter.signal].arguments;
    if (!holds_cells(type) || letter.arguments == scrubbed) continue;
    scrub(type, letter.arguments, slots, contents_);
    scrubbed = letter.arguments;
  }
}

void SignalQueue::clear() {
  letters_.clear();
  contents_.reset();
}

}  // namespace gai::runtime
