#include "runtime/planner/landmarks.h"

#include <utility>

namespace gai::runtime::planning {

namespace {

// Of operators, in one search. With unknown values the estimate is often too weak to repay much work.
constexpr int64_t kMostVisits = 1'000'000'000;
constexpr int64_t kMostVisitsWithUnknowns = 60'000'000;
constexpr size_t kVisitsPerWork = 2;
constexpr size_t kWorkPerEstimate = 60;
constexpr size_t kMostKeptCuts = size_t{8} << 20;
constexpr size_t kMostDescriptionWords = size_t{1} << 20;

}  // namespace

template <typename Pairs>
void Landmarks::Lists::fill(size_t items, const Pairs& pairs) {
  starts.assign(items + 2, 0);
  pairs([&](uint32_t item, uint32_t /*number*/) { ++starts[item + 2]; });
  for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  entries.resize(starts.back());
  pairs([&](uint32_t item, uint32_t number) { entries[starts[item + 1]++] = number; });
}

Landmarks::Landmarks(std::pmr::memory_resource& memory)
    : abstraction_(memory),
      needs_(memory),
      adds_(memory),
      needed_by_(memory),
      added_by_(memory),
      fresh_(&memory),
      holding_(&memory),
      operators_(&memory),
      costs_(&memory),
      zones_(&memory),
      stack_(&memory),
      cut_(&memory),
      queue_(memory),
      cuts_(&memory),
      cut_operators_(&memory),
      cuts_of_states_(&memory),
      description_(&memory),
      descriptions_(memory),
      estimates_(&memory) {}

void Landmarks::begin(Problem& problem, const Reachability& reachability) {
  problem_ = &problem;
  abstraction_.begin(problem, reachability);
}

Abstraction::Status Landmarks::build_slice() {
  constexpr size_t kWorkPerOperator = 12;
  const Abstraction::Status status = abstraction_.build_slice();
  if (status != Abstraction::Status::Built) return status;
  index_useful_operators();
  problem_->charge(abstraction_.operators().size() * kWorkPerOperator);
  visits_left_ = abstraction_.has_unknowns() ? kMostVisitsWithUnknowns : kMostVisits;
  cuts_.clear();
  cut_operators_.clear();
  cuts_of_states_.clear();
  descriptions_.clear();
  estimates_.clear();
  return status;
}

// Leaves out the operators and the propositions from which no way leads to the goal.
void Landmarks::index_useful_operators() {
  const std::span<const Operator> all = abstraction_.operators();
  const uint32_t propositions = abstraction_.proposition_count();
  added_by_.fill(propositions, [&](const auto& pair) {
    for (uint32_t op = 0; op < all.size(); ++op) {
      for (const uint32_t added : abstraction_.adds(all[op])) pair(added, op);
    }
  });
  zones_.assign(propositions, Zone::Unseen);
  zones_[Abstraction::kGoal] = Zone::Goal;
  for (stack_.assign(1, Abstraction::kGoal); !stack_.empty();) {
    const uint32_t useful = stack_.back();
    stack_.pop_back();
    for (const uint32_t op : added_by_[useful]) {
      for (const uint32_t needed : abstraction_.needs(all[op])) {
        if (std::exchange(zones_[needed], Zone::Goal) == Zone::Unseen) stack_.push_back(needed);
      }
    }
  }

  const auto is_useful = [&](uint32_t proposition) { return zones_[proposition] == Zone::Goal; };
  const auto for_each_need = [&](const auto& visit) {
    for (uint32_t op = 0; op < all.size(); ++op) {
      if (std::ranges::none_of(abstraction_.adds(all[op]), is_useful)) continue;
      for (const uint32_t needed : abstraction_.needs(all[op])) visit(op, needed);
    }
  };
  needs_.fill(all.size(), for_each_need);
  needed_by_.fill(propositions, [&](const auto& pair) {
    for_each_need([&](uint32_t op, uint32_t needed) { pair(needed, op); });
  });
  adds_.fill(all.size(), [&](const auto& pair) {
    for (uint32_t op = 0; op < all.size(); ++op) {
      for (const uint32_t added : abstraction_.adds(all[op])) {
        if (is_useful(added)) pair(op, added);
      }
    }
  });
  fresh_.clear();
  for (uint32_t op = 0; op < all.size(); ++op)
    fresh_.push_back({all[op].cost, static_cast<uint32_t>(needs_[op].size()), kNone});
}

void Landmarks::offer(uint32_t op, double base) {
  const double cost = base + operators_[op].cost;
  for (const uint32_t added : adds_[op]) {
    if (cost >= costs_[added]) continue;
    costs_[added] = cost;
    queue_.push(cost, added);
  }
}

void Landmarks::find_costs() {
  costs_.assign(abstraction_.proposition_count(), kUnreachable);
  visits_left_ -= std::ssize(operators_) + std::ssize(needs_.entries) + std::ssize(costs_);
  queue_.clear();
  const auto settle = [&](uint32_t proposition) {
    for (const uint32_t op : needed_by_[proposition]) {
      if (--operators_[op].missing != 0) continue;
      operators_[op].costliest = proposition;
      offer(op, costs_[proposition]);
    }
  };
  for (const uint32_t proposition : holding_) costs_[proposition] = 0;
  for (const uint32_t proposition : holding_) settle(proposition);
  while (!queue_.empty()) {
    const CostQueue::Entry next = queue_.pop();
    if (next.cost == costs_[next.item()]) settle(next.item());
  }
}

// After the operators of the cut have become cheaper.
void Landmarks::lower_costs() {
  const auto reconsider = [&](uint32_t op) {
    uint32_t& costliest = operators_[op].costliest;
    for (const uint32_t needed : needs_[op]) {
      if (costs_[needed] > costs_[costliest]) costliest = needed;
    }
    offer(op, costs_[costliest]);
  };
  for (const uint32_t op : cut_) reconsider(op);
  while (!queue_.empty()) {
    const CostQueue::Entry next = queue_.pop();
    if (next.cost != costs_[next.item()]) continue;
    visits_left_ -= std::ssize(needed_by_[next.item()]);
    for (const uint32_t op : needed_by_[next.item()]) {
      if (operators_[op].costliest == next.item()) reconsider(op);
    }
  }
}

// The propositions from which the goal follows for nothing.
void Landmarks::mark_goal_zone() {
  zones_.assign(zones_.size(), Zone::Unseen);
  zones_[Abstraction::kGoal] = Zone::Goal;
  for (stack_.assign(1, Abstraction::kGoal); !stack_.empty();) {
    const uint32_t proposition = stack_.back();
    stack_.pop_back();
    visits_left_ -= std::ssize(added_by_[proposition]);
    for (const uint32_t op : added_by_[proposition]) {
      const OperatorState& state = operators_[op];
      if (state.cost != 0 || state.costliest == kNone) continue;
      if (std::exchange(zones_[state.costliest], Zone::Goal) == Zone::Unseen)
        stack_.push_back(state.costliest);
    }
  }
}

// The operators by which a way from the state first enters that zone.
void Landmarks::find_cut() {
  cut_.clear();
  stack_.assign(holding_.begin(), holding_.end());
  for (const uint32_t proposition : holding_) zones_[proposition] = Zone::Start;
  while (!stack_.empty()) {
    const uint32_t proposition = stack_.back();
    stack_.pop_back();
    visits_left_ -= std::ssize(needed_by_[proposition]) + 1;
    for (const uint32_t op : needed_by_[proposition]) {
      if (operators_[op].costliest != proposition) continue;
      if (std::ranges::any_of(adds_[op], [&](uint32_t added) { return zones_[added] == Zone::Goal; })) {
        cut_.push_back(op);
        continue;
      }
      for (const uint32_t added : adds_[op]) {
        if (std::exchange(zones_[added], Zone::Start) == Zone::Unseen) stack_.push_back(added);
      }
    }
  }
}

double Landmarks::sum_new_cuts() {
  find_costs();
  if (costs_[Abstraction::kGoal] == kUnreachable) return kUnreachable;
  double sum = 0;
  while (costs_[Abstraction::kGoal] > 0 && visits_left_ > 0) {
    mark_goal_zone();
    find_cut();
    double cheapest = kUnreachable;
    for (const uint32_t op : cut_) cheapest = std::min(cheapest, operators_[op].cost);
    if (cut_.empty() || cheapest == 0) break;  // only where rounding has swallowed a cost
    for (const uint32_t op : cut_) operators_[op].cost -= cheapest;
    sum += cheapest;
    if (keeps_cuts_) {
      const auto first = static_cast<uint32_t>(cut_operators_.size());
      cut_operators_.insert(cut_operators_.end(), cut_.begin(), cut_.end());
      cuts_of_states_.push_back(static_cast<uint32_t>(cuts_.size()));
      cuts_.push_back({first, static_cast<uint32_t>(cut_operators_.size()), cheapest});
    }
    lower_costs();
  }
  return sum;
}

bool Landmarks::involves(const Cut& cut, uint32_t variant) const {
  return std::ranges::any_of(operators_of(cut),
                             [&](uint32_t op) { return abstraction_.operators()[op].variant == variant; });
}

double Landmarks::left_after(Cuts cuts, uint32_t variant) const {
  double sum = 0;
  for (uint32_t i = cuts.first; i < cuts.end; ++i) {
    const Cut& cut = cuts_[cuts_of_states_[i]];
    if (!involves(cut, variant)) sum += cut.cost;
  }
  return sum;
}

double Landmarks::inherit(Cuts cuts, uint32_t variant) {
  double sum = 0;
  for (uint32_t i = cuts.first; i < cuts.end; ++i) {
    const uint32_t number = cuts_of_states_[i];
    const Cut& cut = cuts_[number];
    if (involves(cut, variant)) continue;
    for (const uint32_t op : operators_of(cut)) operators_[op].cost -= cut.cost;
    sum += cut.cost;
    if (keeps_cuts_) cuts_of_states_.push_back(number);
  }
  return sum;
}

// With unknown values, one step has other operators from other states, so cuts cannot be inherited.
double Landmarks::estimate_roughly() {
  description_.assign(holding_.begin(), holding_.end());
  if (const uint32_t known = descriptions_.find(description_); known != kNone) return estimates_[known];
  operators_.assign(fresh_.begin(), fresh_.end());
  const double sum = sum_new_cuts();
  if (descriptions_.words() < kMostDescriptionWords) {
    descriptions_.add(description_);
    estimates_.push_back(sum);
  }
  return sum;
}

double Landmarks::estimate(const uint64_t* state, uint32_t variant, Cuts& cuts) {
  const Cuts inherited = std::exchange(cuts, {});
  if (visits_left_ <= 0) return 0;
  abstraction_.describe(state, holding_);
  keeps_cuts_ =
      !abstraction_.has_unknowns() && cuts_of_states_.size() + cut_operators_.size() < kMostKeptCuts;
  const int64_t visits_before = visits_left_;
  const double sum =
      abstraction_.has_unknowns() ? estimate_roughly() : estimate_exactly(variant, inherited, cuts);
  problem_->charge(kWorkPerEstimate + (8 * holding_.size()) +
                   (static_cast<size_t>(visits_before - visits_left_) / kVisitsPerWork));
  return sum;
}

double Landmarks::estimate_exactly(uint32_t variant, Cuts inherited, Cuts& cuts) {
  const auto first = static_cast<uint32_t>(cuts_of_states_.size());
  operators_.assign(fresh_.begin(), fresh_.end());
  const double known = inherit(inherited, variant);
  const double sum = known + sum_new_cuts();
  cuts = {first, static_cast<uint32_t>(cuts_of_states_.size())};
  return sum;
}

}  // namespace gai::runtime::planning
