// A recording keeps only the best few combinations of an option. When another rises among them, the inspector
// needs its numbers from the decision before to show what changed. This remembers them for one decision.
#pragma once

#include "runtime/brain/explanation.h"
#include "runtime/trace/recording.h"

namespace gai::runtime::trace {

class RunnersUp {
 public:
  explicit RunnersUp(std::pmr::memory_resource* memory) : words_(memory) {}

  // A tuple of whether the combination was scored, its score, and each consideration's input and output. It
  // is 0 if the combination was not a runner-up.
  Blob recall(Recording& recording, const abi::Option& option, uint64_t key) const;
  // Replaces what is remembered. `room` is how many more words all RunnersUp together may allocate.
  void remember(const OptionReport& report, size_t& room);
  size_t capacity() const { return words_.capacity(); }

 private:
  Words words_;  // for each, the two halves of its key, and then the tuple
};

}  // namespace gai::runtime::trace
