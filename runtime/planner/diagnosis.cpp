#include "runtime/planner/diagnosis.h"

#include <optional>
#include <string_view>

#include "runtime/values/memory.h"

namespace gai::runtime::planning {

namespace {

constexpr size_t kMostStates = 4096;
constexpr PlanningWork kMostVisitingWork = 1'000'000;
constexpr size_t kMostConditions = 64;  // of one rule, for the bits of a word

ConditionText text_of(const abi::Rule& rule, size_t condition) {
  if (condition < rule.tests.size) return {rule.tests[condition].text, rule.tests[condition].site};
  const abi::Clause& clause = rule.conditions[condition - rule.tests.size];
  return {clause.text, clause.site};
}

// Whether the rule writes a variable that the condition of `reader` reads, in any cell.
bool writes_for(const abi::Rule& rule, const abi::Rule& reader, size_t condition) {
  const auto writes = [&](uint32_t variable, std::optional<uint32_t> value) {
    return std::ranges::any_of(rule.flips,
                               [&](const abi::Literal& flip) {
                                 return flip.bit == variable && flip.value == value.value_or(flip.value);
                               }) ||
           std::ranges::any_of(rule.effects,
                               [&](const abi::Clause& effect) { return effect.target.variable == variable; });
  };
  if (condition < reader.tests.size)
    return writes(reader.tests[condition].bit, reader.tests[condition].value);
  return std::ranges::any_of(reader.conditions[condition - reader.tests.size].reads,
                             [&](abi::Access read) { return writes(read.variable, std::nullopt); });
}

class Diagnosis {
 public:
  Diagnosis(Problem& problem, const Masks& masks, const Reachability& reachability,
            std::pmr::memory_resource& memory)
      : problem_(problem),
        reachability_(reachability),
        goal_(problem.variants().size()),
        successors_(memory),
        states_(memory),
        model_(memory),
        counting_(memory),
        has_started_(goal_ + 1, 0, &memory),
        is_blamed_(goal_ + 1, 0, &memory),
        truths_(&memory) {
    successors_.begin(problem, masks);
    model_.begin(problem, reachability);
    auto status = NumericModel::Status::Building;
    while (status == NumericModel::Status::Building) status = model_.build_slice();
    has_model_ = status == NumericModel::Status::Built;
    has_all_states_ = visit_all_states();
  }

  Obstacle run() {
    size_t variant = goal_;
    for (;;) {
      is_blamed_[variant] = 1;
      const std::optional<size_t> condition = impossible_condition(variant);
      if (!condition) return with_shortage(conflict_in(variant));
      const size_t achiever = blocked_achiever(variant, *condition);
      if (achiever == kNone) return with_shortage(root_cause(variant, *condition));
      variant = achiever;
    }
  }

 private:
  const abi::Rule& rule_of(size_t variant) const { return *problem_.variant_or_goal(variant).rule; }

  // Breadth first. False if there are too many.
  bool visit_all_states() {
    const PlanningWork end = problem_.work() + kMostVisitingWork;
    states_.add(problem_.start());
    for (uint32_t next = 0; next < states_.size(); ++next) {
      successors_.start_from(states_[next]);
      for (size_t variant = 0; variant < goal_; ++variant) {
        if (states_.size() > kMostStates || problem_.work() > end) return false;
        if (successors_.cost_of(problem_.variants()[variant]) == kUnreachable) continue;
        has_started_[variant] = 1;
        if (!successors_.apply(problem_.variants()[variant])) continue;
        states_.add(successors_.after());
        problem_.charge(2 * successors_.after().size());
      }
    }
    return true;
  }

  bool holds_now(const Variant& variant, size_t condition) {
    const abi::Rule& rule = *variant.rule;
    if (condition < rule.tests.size)
      return bit_of(successors_.before().data(), rule.tests[condition].bit) ==
             (rule.tests[condition].value != 0);
    bool holds = false;
    return problem_.test(rule.conditions[condition - rule.tests.size], variant.record, holds) == 0 && holds;
  }

  // For each visited state, which of the variant's conditions hold there. Empty unless that is all states.
  void find_truths(size_t variant) {
    truths_.clear();
    const size_t count = condition_count(rule_of(variant));
    for (uint32_t state = 0; has_all_states_ && count <= kMostConditions && state < states_.size(); ++state) {
      successors_.start_from(states_[state]);
      uint64_t& truths = truths_.emplace_back();
      for (size_t i = 0; i < count; ++i) set_bit(&truths, i, holds_now(problem_.variant_or_goal(variant), i));
    }
  }

  bool ever_hold(uint64_t conditions) const {
    return truths_.empty() ||
           std::ranges::any_of(truths_, [&](uint64_t truths) { return (truths & conditions) == conditions; });
  }

  bool may_hold(size_t variant, size_t condition) const {
    return reachability_.may_hold(variant, condition) && (!has_model_ || model_.may_hold(variant, condition));
  }

  std::optional<size_t> impossible_condition(size_t variant) {
    find_truths(variant);
    for (size_t condition = 0; condition < condition_count(rule_of(variant)); ++condition) {
      if (!may_hold(variant, condition) || !ever_hold(uint64_t{1} << (condition % kMostConditions)))
        return condition;
    }
    return std::nullopt;
  }

  bool is_achiever(size_t helper, size_t variant, size_t condition) const {
    const Variant& reader = problem_.variant_or_goal(variant);
    const abi::Rule& rule = *reader.rule;
    if (!writes_for(rule_of(helper), rule, condition)) return false;
    if (has_model_ && !model_.may_help(helper, variant, condition)) return false;
    if (condition < rule.tests.size || rule_of(helper).flips.size != 0) return true;
    return std::ranges::any_of(rule.conditions[condition - rule.tests.size].reads, [&](abi::Access read) {
      return read.cell == abi::Access::kAnyCell ||
             std::ranges::count(problem_.targets(problem_.variants()[helper]),
                                problem_.place_of(read, reader.record)) != 0;
    });
  }

  bool has_infinite_cost(size_t variant) {
    const abi::Rule& rule = rule_of(variant);
    float cost = 0;
    return rule.cost != nullptr && rule.cost->run == nullptr &&
           problem_.price(*rule.cost, problem_.variants()[variant].record, cost) == 0 && cost == kUnreachable;
  }

  // How many of its conditions are known never to hold. One that no plan can affect counts double, since
  // another variant may well be free of it.
  size_t count_blocks(size_t variant) const {
    const abi::Rule& rule = rule_of(variant);
    size_t blocks = 0;
    for (size_t i = 0; i < condition_count(rule); ++i) {
      const bool is_fixed = i >= rule.tests.size && rule.conditions[i - rule.tests.size].run == nullptr;
      if (!may_hold(variant, i)) blocks += is_fixed ? 2 : 1;
    }
    return blocks;
  }

  // Of the achievers whose conditions never all hold, the one that is nearest to starting; or kNone.
  size_t blocked_achiever(size_t variant, size_t condition) {
    size_t found = kNone;
    size_t fewest = kNone;
    for (size_t helper = 0; helper < goal_; ++helper) {
      if (is_blamed_[helper] != 0 || has_started_[helper] != 0 || !is_achiever(helper, variant, condition))
        continue;
      const size_t blocks = count_blocks(helper);
      if (blocks >= fewest || has_infinite_cost(helper) || (blocks == 0 && !never_meets_conditions(helper)))
        continue;
      found = helper;
      fewest = blocks;
    }
    return found;
  }

  bool never_meets_conditions(size_t variant) {
    const size_t count = condition_count(rule_of(variant));
    find_truths(variant);
    return count != 0 && count <= kMostConditions && !ever_hold(~uint64_t{0} >> (kMostConditions - count));
  }

  // No achiever of the condition is left to blame.
  Obstacle root_cause(size_t variant, size_t condition) {
    const abi::Rule& rule = rule_of(variant);
    Obstacle obstacle{.kind = Obstacle::Kind::NoAchiever, .condition = text_of(rule, condition)};
    const auto exclude = [&](Exclusion why, uint32_t action) {
      if (obstacle.exclusion != Exclusion::None) return;
      obstacle.exclusion = why;
      obstacle.action = action;
    };
    for (size_t helper = 0; helper < goal_; ++helper) {
      if (!is_achiever(helper, variant, condition)) continue;
      if (has_infinite_cost(helper)) {
        exclude(Exclusion::InfiniteCost, rule_of(helper).action);
      } else if (obstacle.kind != Obstacle::Kind::NeverTrue) {
        const bool is_blocked = is_blamed_[helper] != 0 || count_blocks(helper) != 0;
        obstacle.kind = is_blocked ? Obstacle::Kind::AchieversBlocked : Obstacle::Kind::NeverTrue;
      }
    }
    for (uint32_t index = 0; index < problem_.domain().actions.size; ++index) {
      const abi::Rule& action = problem_.domain().actions[index];
      if (!writes_for(action, rule, condition)) continue;
      if (problem_.refusal_of(index) != Exclusion::None) {
        exclude(problem_.refusal_of(index), action.action);
      } else if (action.ground != nullptr &&
                 std::ranges::count(problem_.variants(), index, &Variant::index) == 0) {
        exclude(Exclusion::NoVariant, action.action);
      }
    }
    const uint32_t unplanned = condition < rule.tests.size
                                   ? rule.tests[condition].unplanned_writer
                                   : rule.conditions[condition - rule.tests.size].unplanned_writer;
    if (unplanned != 0) exclude(Exclusion::Unplanned, unplanned - 1);
    return obstacle;
  }

  // Each condition may hold by itself, but they are known never all to hold.
  Obstacle conflict_in(size_t variant) {
    const abi::Rule& rule = rule_of(variant);
    const size_t count = condition_count(rule);
    if (count == 0) return {};
    for (size_t second = 1; second < count && !truths_.empty(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        if (ever_hold(uint64_t{1} << first | uint64_t{1} << second)) continue;
        // One source condition may have become several tests.
        if (text_of(rule, first).site == text_of(rule, second).site &&
            std::string_view(text_of(rule, first).text) == text_of(rule, second).text) {
          return {.kind = Obstacle::Kind::NeverTrue, .condition = text_of(rule, first)};
        }
        return {.kind = Obstacle::Kind::NeverTogether,
                .condition = text_of(rule, first),
                .other = text_of(rule, second)};
      }
    }
    successors_.start_from(problem_.start());
    size_t unmet = 0;
    while (unmet + 1 < count && holds_now(problem_.variant_or_goal(variant), unmet)) ++unmet;
    if (count > 1) return {.kind = Obstacle::Kind::NeverTogether, .condition = text_of(rule, unmet)};
    Obstacle obstacle = root_cause(variant, 0);
    obstacle.kind = obstacle.kind == Obstacle::Kind::NoAchiever ? obstacle.kind : Obstacle::Kind::NeverTrue;
    return obstacle;
  }

  // "Never" says little where the cause is that something runs out.
  Obstacle with_shortage(Obstacle obstacle) {
    const bool is_vague = obstacle.kind == Obstacle::Kind::NeverTrue ||
                          (obstacle.kind == Obstacle::Kind::NeverTogether && obstacle.other.text == nullptr);
    if (!is_vague || !has_model_ || !model_.may_start(goal_)) return obstacle;
    counting_.build(problem_, model_);
    if (counting_.estimate(problem_.start().data()).cost != kUnreachable) return obstacle;
    const abi::Clause* guard = counting_.find_shortage();
    if (guard != nullptr) return {.kind = Obstacle::Kind::Shortage, .condition = {guard->text, guard->site}};
    return obstacle;
  }

  Problem& problem_;
  const Reachability& reachability_;
  size_t goal_;  // its number as a variant
  Successors successors_;
  WordTable states_;
  NumericModel model_;
  OperatorCounting counting_;
  bool has_model_ = false;
  bool has_all_states_ = false;
  Vector<uint8_t> has_started_;  // in some visited state
  Vector<uint8_t> is_blamed_;
  Words truths_;
};

}  // namespace

Obstacle diagnose(Problem& problem, const Masks& masks, const Reachability& reachability,
                  std::pmr::memory_resource& memory) {
  return make_owned<Diagnosis>(memory, problem, masks, reachability, memory)->run();
}

}  // namespace gai::runtime::planning
