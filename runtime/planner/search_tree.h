// The search tree of A*: the states that it has met, the cheapest way to each, and which are still open.
#pragma once

#include <utility>

#include "runtime/planner/cost_queue.h"
#include "runtime/planner/problem.h"

namespace gai::runtime::planning {

struct Step {
  uint32_t variant = kNone;
  float cost = 0;
};

struct Node {
  double cost = kUnreachable;
  double estimate = 0;  // never more than what is left
  uint32_t parent = kNone;
  Step step{};
  uint32_t expansion = kNone;  // its number, or kNone while it is open
  bool was_expanded = false;
  bool is_goal = false;
  bool is_estimated = false;  // by landmarks
};

// A search works in slices of about this much, between which it can be suspended.
inline constexpr PlanningWork kWorkPerSlice = 4096;

// How a slice of search ended.
enum class Progress : uint8_t { Paused, Found, Exhausted, AtLimit, OutOfRoom, Faulted };

class SearchTree {
 public:
  explicit SearchTree(std::pmr::memory_resource& memory)
      : nodes_(&memory), states_(&memory), index_(memory), open_(memory) {
    constexpr size_t kUsualNodes = 1024;
    nodes_.reserve(kUsualNodes);
    states_.reserve(kUsualNodes);
    open_.reserve(kUsualNodes);
  }

  void begin(const Problem& problem, SearchLog* log, uint32_t first_logged = 0) {
    problem_ = &problem;
    log_ = log;
    width_ = problem.start().size();
    expanded_ = 0;
    expansions_ = first_logged;
    clear();
  }

  // Forgets the states, but not how many were expanded.
  void clear() {
    nodes_.clear();
    states_.clear();
    index_.clear();
    open_.clear();
  }

  Node& operator[](uint32_t node) { return nodes_[node]; }
  WordSpan state(uint32_t node) const { return {states_.data() + (node * width_), width_}; }
  size_t size() const { return nodes_.size(); }
  size_t open_size() const { return open_.size(); }
  uint32_t expanded() const { return expanded_; }  // a state that is opened again counts once
  uint32_t expansions() const { return expansions_; }
  // What it takes to look a state up or to add it, which is mostly a matter of cache misses.
  size_t work_per_state() const {
    constexpr size_t kCachedBytes = size_t{1} << 20;
    return (bytes() <= kCachedBytes ? 12 : 70) + (2 * width_);
  }
  // Whether it may grow on. Copying a large tree would make one slice take many milliseconds, so a tree that
  // has become large takes all the room that it may ever need. Memory that it never touches costs no time.
  bool has_room(size_t most_bytes) {
    constexpr size_t kLargeBytes = size_t{4} << 20;
    constexpr size_t kNodesPerSlice = kWorkPerSlice / 8;
    if (bytes() < std::min(kLargeBytes, most_bytes)) return true;
    if (bytes() > most_bytes) return false;
    if (nodes_.capacity() * bytes_per_node() < most_bytes ||
        states_.capacity() < nodes_.capacity() * width_) {
      nodes_.reserve((most_bytes / bytes_per_node()) + (kNodesPerSlice / width_) + 1);
      states_.reserve(nodes_.capacity() * width_);
      open_.reserve(nodes_.capacity());
    }
    return true;
  }
  size_t bytes() const { return size() * bytes_per_node(); }

  // A new node has no way to it yet.
  template <size_t kWidth>
  uint32_t node_of(std::span<const uint64_t, kWidth> words) {
    const uint32_t node = index_.find_or_add(hash_words(words), size(), [&](uint32_t known) {
      return std::equal(words.begin(), words.end(), states_.data() + (known * words.size()));
    });
    if (node == size()) {
      nodes_.emplace_back();
      for (const uint64_t word : words) states_.push_back(word);
    }
    return node;
  }

  // Whether this way is the cheapest so far. If so, the node must be opened, even if it has been expanded.
  bool improve(uint32_t index, uint32_t parent, Step step) {
    Node& node = nodes_[index];
    const double cost = parent == kNone ? 0 : nodes_[parent].cost + step.cost;
    if (cost >= node.cost) return false;
    node.cost = cost;
    node.parent = parent;
    node.step = step;
    node.expansion = kNone;
    return true;
  }

  // Of equal totals, a goal comes first. Then come states that are open again, the cheapest first, as any
  // other order can reopen them exponentially often (Martelli, 1977). Last is the nearest to a goal, then the
  // oldest. So steps that cost nothing are tried breadth first, and cannot lead the search away for ever.
  void open(uint32_t index) {
    constexpr uint32_t kFresh = uint32_t{1} << 31;
    const Node& node = nodes_[index];
    if (node.estimate == kUnreachable) return;
    const auto bits = [](double cost) { return std::bit_cast<uint32_t>(static_cast<float>(cost)); };
    uint32_t rank = node.was_expanded ? bits(node.cost) + 1 : bits(node.estimate) | kFresh;
    if (node.is_goal) rank = 0;
    open_.push(node.cost + node.estimate, index, rank);
  }

  // The cost plus the estimate of the best open node.
  double least_total() {
    for (; !open_.empty(); open_.pop()) {
      const Node& node = nodes_[open_.first_item()];
      if (node.expansion == kNone && open_.least_cost() == node.cost + node.estimate) break;
    }
    return open_.least_cost();
  }

  // kNone once there is none.
  uint32_t take_best() { return least_total() == kUnreachable ? kNone : open_.pop().item(); }

  void expand(uint32_t index) {
    nodes_[index].expansion = expansions_++;
    expanded_ += std::exchange(nodes_[index].was_expanded, true) ? 0 : 1;
    if (log_ != nullptr) log(nodes_[index]);
  }

  void steps_to(uint32_t index, Vector<Step>& steps) const;

 private:
  size_t bytes_per_node() const { return sizeof(Node) + ((width_ + 6) * sizeof(uint64_t)); }
  void log(const Node& node) const;

  const Problem* problem_ = nullptr;
  SearchLog* log_ = nullptr;
  size_t width_ = 0;
  uint32_t expanded_ = 0;
  uint32_t expansions_ = 0;
  Vector<Node> nodes_;
  Words states_;
  HashIndex index_;
  CostQueue open_;
};

inline PlanStep plan_step(const Problem& problem, Step step) {
  const Variant& variant = problem.variants()[step.variant];
  return {variant.rule->action, variant.record != nullptr ? variant.record : variant.rule, step.cost};
}

}  // namespace gai::runtime::planning
