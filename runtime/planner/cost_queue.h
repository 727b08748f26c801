// A priority queue by cost. Its order is total, so what it gives does not depend on the standard library.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/planner/hash_index.h"

namespace gai::runtime::planning {

// Costs are floats and their sums doubles, which is exact unless the costs differ by a factor of millions.
inline constexpr double kUnreachable = std::numeric_limits<double>::infinity();

class CostQueue {
 public:
  struct Entry {
    double cost;
    uint64_t order;  // breaks ties, and holds the item in its low half

    uint32_t item() const { return static_cast<uint32_t>(order); }
    uint32_t rank() const { return static_cast<uint32_t>(order >> 32); }
  };

  explicit CostQueue(std::pmr::memory_resource& memory) : heap_(&memory) {}

  void clear() { heap_.clear(); }
  void reserve(size_t entries) { heap_.reserve(entries); }
  bool empty() const { return heap_.empty(); }
  size_t size() const { return heap_.size(); }
  double least_cost() const { return heap_.empty() ? kUnreachable : heap_.front().cost; }
  uint32_t first_item() const { return heap_.front().item(); }

  void push(double cost, uint32_t item, uint32_t rank = 0) {
    heap_.push_back({cost, uint64_t{rank} << 32 | item});
    std::push_heap(heap_.begin(), heap_.end(), IsLater{});
  }

  Entry pop() {
    std::pop_heap(heap_.begin(), heap_.end(), IsLater{});
    const Entry first = heap_.back();
    heap_.pop_back();
    return first;
  }

 private:
  // Doubles that are not negative order as their bits, and this form needs no branch.
  struct IsLater {
    bool operator()(const Entry& a, const Entry& b) const {
      return std::bit_cast<uint64_t>(a.cost) + (a.order > b.order ? 1 : 0) > std::bit_cast<uint64_t>(b.cost);
    }
  };

  Vector<Entry> heap_;
};

}  // namespace gai::runtime::planning
