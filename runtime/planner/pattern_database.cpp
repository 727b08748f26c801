// Dijkstra's search, backwards from all the states that meet the goal.
#include "runtime/planner/pattern_database.h"

namespace gai::runtime::planning {

namespace {

// The table then fits a first-level cache.
constexpr uint32_t kPatternBits = 12;

// An action in reverse. It can have led to a state that matches `after`, from those that match `before` and
// differ from that state only there and in the `free` bits.
struct Regression {
  Mask after;
  Mask before;
  uint64_t free;
  double cost;
};

Regression regression_of(const abi::Rule& action, Mask test, Mask flip, uint64_t pattern) {
  uint64_t unsure = 0;  // code may set these to anything
  for (const abi::Clause& effect : action.effects) {
    if (effect.target.variable < kPatternBits) unsure |= uint64_t{1} << effect.target.variable;
  }
  const uint64_t known = (test.bits | flip.bits) & ~unsure & pattern;
  return {.after = {known, flip.applied_to(test.values) & known},
          .before = {test.bits & pattern, test.values & pattern},
          .free = (flip.bits | unsure) & ~test.bits & pattern,
          .cost = action.least_cost};
}

}  // namespace

PatternDatabase::PatternDatabase(const abi::Domain& domain, const Masks& masks,
                                 std::pmr::memory_resource& memory)
    : bits_((uint64_t{1} << std::min(domain.bits, kPatternBits)) - 1), costs_(&memory) {
  const Mask& wanted = masks.tests(domain.actions.size).front();
  if ((wanted.bits & bits_) == 0) bits_ = 0;
  Vector<Regression> regressions(&memory);
  for (size_t i = 0; i < domain.actions.size; ++i) {
    regressions.push_back(
        regression_of(domain.actions[i], masks.tests(i).front(), masks.flips(i).front(), bits_));
  }

  CostQueue open(memory);
  costs_.assign(bits_ + 1, kUnreachable);
  const auto reach = [&](uint64_t state, double cost) {
    if (cost >= costs_[state]) return;
    costs_[state] = cost;
    open.push(cost, static_cast<uint32_t>(state));
  };
  for (uint64_t state = 0; state <= bits_; ++state) {
    if ((state & wanted.bits) == (wanted.values & bits_)) reach(state, 0);
  }
  while (!open.empty()) {
    const CostQueue::Entry next = open.pop();
    if (next.cost > costs_[next.item()]) continue;
    for (const Regression& action : regressions) {
      if (!action.after.matches(next.item())) continue;
      const uint64_t fixed = action.before.applied_to(next.item()) & ~action.free;
      uint64_t chosen = 0;
      do {
        reach(fixed | chosen, next.cost + action.cost);
        chosen = (chosen - action.free) & action.free;
      } while (chosen != 0);
    }
  }
}

}  // namespace gai::runtime::planning
