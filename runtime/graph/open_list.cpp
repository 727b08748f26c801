#include "runtime/graph/open_list.h"

#include <algorithm>

namespace gai::runtime {

// The new threshold is the least of a few samples. So a fair share of the entries moves whatever their bounds
// are, and the pass over all of them is paid for.
void OpenList::refill() {
  constexpr size_t kSamples = 8;
  heap_.reserve(waiting_.capacity());
  threshold_ = kNoRoute;
  for (size_t sample = 0; sample < kSamples; ++sample)
    threshold_ = std::min(threshold_, waiting_[waiting_.size() * ((2 * sample) + 1) / (2 * kSamples)].bound);
  size_t kept = 0;
  for (const Entry entry : waiting_) {
    if (entry.bound > threshold_) {
      waiting_[kept++] = entry;
    } else {
      push(entry);
    }
  }
  waiting_.resize(kept);
}

}  // namespace gai::runtime
