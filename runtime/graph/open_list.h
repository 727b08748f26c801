// The priority queue of a route search. Only the entries that will soon be needed are kept in order, in a
// small binary heap. The others wait unsorted, and many of them never come up.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/cost.h"

namespace gai::runtime {

class OpenList {
 public:
  struct Entry {
    RouteCost bound;
    uint32_t tie;
    int32_t node;
    [[nodiscard]] bool before(const Entry& other) const {
      return bound < other.bound + (tie < other.tie ? 1 : 0);
    }
  };

  explicit OpenList(std::pmr::memory_resource* memory) : heap_(memory), waiting_(memory) {}

  [[nodiscard]] bool empty() const { return heap_.empty() && waiting_.empty(); }
  [[nodiscard]] size_t size() const { return heap_.size() + waiting_.size(); }
  void clear() {
    heap_.clear();
    waiting_.clear();
    threshold_ = -1;
  }

  void push(Entry entry) {
    if (entry.bound > threshold_) return waiting_.push_back(entry);
    heap_.push_back(entry);
    raise(heap_.size() - 1, entry);
  }

  [[nodiscard]] const Entry& top() {
    if (heap_.empty()) refill();
    return heap_.front();
  }

  // Moves the hole down to a leaf, which takes no branch that is hard to predict, and fills it from the end.
  Entry pop() {
    const Entry first = top();
    Entry* const heap = heap_.data();
    const size_t last = heap_.size() - 1;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = (2 * hole) + 1) {
      child += static_cast<size_t>(heap[child + 1].before(heap[child]));
      heap[hole] = heap[child];
      hole = child;
    }
    if (hole != last) raise(hole, heap[last]);
    heap_.pop_back();
    return first;
  }

 private:
  void raise(size_t hole, Entry entry) {
    Entry* const heap = heap_.data();
    for (; hole > 0 && entry.before(heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
      heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = entry;
  }
  void refill();

  std::pmr::vector<Entry> heap_;
  std::pmr::vector<Entry> waiting_;
  RouteCost threshold_ = -1;  // the entries whose bound is above this wait
};

}  // namespace gai::runtime
