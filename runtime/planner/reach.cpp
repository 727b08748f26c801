#include "runtime/planner/reach.h"

namespace gai::runtime::planning {

Reach::Reach(std::pmr::memory_resource& memory)
    : barriers_(&memory),
      starts_(&memory),
      usable_(&memory),
      changed_places_(&memory),
      changed_variables_(&memory) {}

const Variant& Reach::variant_at(size_t index) const {
  return index < problem_->variants().size() ? problem_->variants()[index] : problem_->goal();
}

std::span<const Reach::Barrier> Reach::barriers_of(size_t variant) const {
  return {barriers_.data() + starts_[variant], starts_[variant + 1] - starts_[variant]};
}

// A condition that faults is no barrier: the search must get to it, to report it.
void Reach::find_barriers(const Variant& variant) {
  for (const abi::Literal& test : variant.rule->tests) {
    if (bit_of(problem_->start().data(), test.bit) != (test.value != 0)) {
      barriers_.push_back({{test.text, test.site}, nullptr, test.bit});
    }
  }
  for (const abi::Clause& condition : variant.rule->conditions) {
    bool holds = false;
    if (problem_->test(condition, variant.record, holds) != 0) break;
    if (!holds) barriers_.push_back({{condition.text, condition.site}, &condition, 0});
  }
  starts_.push_back(barriers_.size());
}

void Reach::mark_changes(const Variant& variant, uint8_t mark) {
  const auto change = [&](uint32_t place) {
    changed_places_[place] = changed_variables_[problem_->places()[place].variable] = mark;
  };
  for (const abi::Literal& flip : variant.rule->flips) {
    if (bit_of(problem_->start().data(), flip.bit) != (flip.value != 0)) change(flip.bit);
  }
  for (const uint32_t target : problem_->targets(variant)) {
    if (target != kNone) change(target);
  }
}

bool Reach::may_fall(const Barrier& barrier, const Variant& variant) const {
  if (barrier.clause == nullptr) return changed_places_[barrier.bit] != 0;
  return std::ranges::any_of(barrier.clause->reads, [&](abi::Access read) {
    if (read.cell == abi::Access::kAnyCell) return changed_variables_[read.variable] != 0;
    const uint32_t place = problem_->place_of(read, variant.record);
    return place < changed_places_.size() && changed_places_[place] != 0;
  });
}

const Reach::Barrier* Reach::standing_barrier(size_t variant) const {
  for (const Barrier& barrier : barriers_of(variant)) {
    if (!may_fall(barrier, variant_at(variant))) return &barrier;
  }
  return nullptr;
}

bool Reach::spread(Problem& problem) {
  problem_ = &problem;
  const size_t count = problem.variants().size();
  barriers_.clear();
  starts_.assign(1, 0);
  problem.look_at(problem.start().data());
  for (size_t i = 0; i <= count && !problem.is_exhausted(); ++i) find_barriers(variant_at(i));
  starts_.resize(count + 2, barriers_.size());

  usable_.assign(count, 0);
  changed_places_.assign(problem.places().size(), 0);
  changed_variables_.assign(problem.domain().variables.size, 0);
  for (bool spreads = true; spreads;) {
    spreads = false;
    for (size_t i = 0; i < count; ++i) {
      if (usable_[i] != 0 || standing_barrier(i) != nullptr) continue;
      usable_[i] = 1;
      mark_changes(variant_at(i), 1);
      spreads = true;
    }
  }
  return standing_barrier(count) == nullptr;
}

// The first variant that is barred itself, has not been blamed, and would bring the barrier down.
size_t Reach::find_achiever(const Barrier& barrier, const Variant& barred) {
  size_t found = 0;
  for (; found < usable_.size(); ++found) {
    if (usable_[found] != 0) continue;
    mark_changes(variant_at(found), 1);
    const bool helps = may_fall(barrier, barred);
    mark_changes(variant_at(found), 0);
    if (helps) break;
  }
  // Unmarking may have taken too much.
  for (size_t i = 0; i < usable_.size(); ++i) {
    if (usable_[i] == 1) mark_changes(variant_at(i), 1);
  }
  return found;
}

// Follows what stands in the way of what, until there is a condition that no action would help with.
Obstacle Reach::blame() {
  constexpr int kLongestChain = 32;
  constexpr uint8_t kBlamed = 2;
  size_t barred = usable_.size();
  const Barrier* barrier = standing_barrier(barred);
  if (barrier == nullptr)
    return barriers_of(barred).size() == 1 ? barriers_of(barred).front().source : Obstacle{};
  for (int links = 0; links < kLongestChain; ++links) {
    barred = find_achiever(*barrier, variant_at(barred));
    if (barred == usable_.size()) break;
    usable_[barred] = kBlamed;
    barrier = standing_barrier(barred);
  }
  return barrier->source;
}

}  // namespace gai::runtime::planning
