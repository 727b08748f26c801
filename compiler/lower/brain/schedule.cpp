#include "compiler/lower/brain/schedule.h"

#include <algorithm>
#include <span>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class Scheduler {
 public:
  Scheduler(const Plan& plan, const Option& option) : plan_(plan), option_(option) {
    schedule_.depth = option.bindings.size();
  }

  Schedule run() && {
    if (option_.when != nullptr) add_conditions(*option_.when);
    schedule_.first_prunable = schedule_.weight_level = level_of(option_.weight);
    for (size_t i = 0; i < schedule_.conditions.size(); ++i) {
      keep_unless(is_total(*schedule_.conditions[i]), schedule_.condition_levels[i]);
    }
    for (const Consideration& one : option_.considerations) {
      const size_t level =
          std::max({level_of(one.input), level_of(one.from), level_of(one.to), level_of(one.curve)});
      schedule_.consideration_levels.push_back(level);
      keep_unless(one.curve == nullptr && is_literal(one.from) && is_literal(one.to) &&
                      is_total(*one.input) && is_never_nan(*one.input),
                  level);
    }
    for (size_t i = 0; i < schedule_.depth; ++i) keep_unless(is_total(*option_.bindings[i].values), i + 1);
    for (size_t level = 0; level < schedule_.depth && !schedule_.lane_level; ++level) {
      if (lists_targets(*option_.bindings[level].values) && is_arithmetic_from(level + 1))
        schedule_.lane_level = level;
    }
    schedule_.can_score_ahead = schedule_.lane_level == 0 && is_arithmetic_from(0) &&
                                std::ranges::count(schedule_.condition_levels, 0) == 0;
    return std::move(schedule_);
  }

 private:
  bool is_worth_lanes(const Expr* clause) const {
    constexpr uint32_t kLongestClause = 400;
    if (clause == nullptr || is_spelled_out(*clause)) return true;
    const Traits traits = plan_.analysis.of(*clause);
    return traits.is_flat && traits.size <= kLongestClause && !traits.draws && !traits.depends_on_asker;
  }

  bool lists_targets(const Expr& list) const {
    if (list.is(Builtin::Filter)) return is_worth_lanes(&list[1][0]) && lists_targets(list[0]);
    return (list.is(Builtin::Within) || list.is(Builtin::AllCells)) &&
           is_cell_type(plan_.program, queried_class(list)) && !plan_.analysis.of(list).draws;
  }

  bool is_arithmetic_from(size_t level) const {
    std::vector<const Expr*> inner;
    if (schedule_.weight_level >= level) inner.push_back(option_.weight);
    for (size_t i = 0; i < schedule_.conditions.size(); ++i) {
      if (schedule_.condition_levels[i] >= level) inner.push_back(schedule_.conditions[i]);
    }
    for (size_t i = 0; i < option_.considerations.size(); ++i) {
      const Consideration& one = option_.considerations[i];
      if (schedule_.consideration_levels[i] >= level)
        inner.insert(inner.end(), {one.input, one.from, one.to, one.curve});
    }
    for (const Binding& binding : std::span(option_.bindings).subspan(std::max<size_t>(level, 1))) {
      const TypeRef bound = plan_.program.locals[binding.local].type;
      if (bound->is_cell() || plan_.layout(bound).holds_lists) return false;
      inner.push_back(binding.values);
    }
    return std::ranges::all_of(inner, [&](const Expr* clause) { return is_worth_lanes(clause); });
  }

  void keep_unless(bool is_harmless, size_t level) {
    if (!is_harmless) schedule_.first_prunable = std::max(schedule_.first_prunable, level);
  }

  void add_conditions(const Expr& condition) {
    if (condition.op == Op::And) {
      for (const Expr* part : condition.operands) add_conditions(*part);
      return;
    }
    std::vector<size_t>& levels = schedule_.condition_levels;
    levels.push_back(std::max(levels.empty() ? 0 : levels.back(), level_of(&condition)));
    schedule_.conditions.push_back(&condition);
  }

  const Binding* binding_of(const Expr& expr) const {
    if (expr.op != Op::Local) return nullptr;
    const auto found = std::ranges::find(option_.bindings, expr.as<LocalId>(), &Binding::local);
    return found == option_.bindings.end() ? nullptr : &*found;
  }

  // Each combination draws its own random numbers.
  size_t level_of(const Expr* expr) const {
    if (expr == nullptr) return 0;
    if (plan_.analysis.of(*expr).draws) return schedule_.depth;
    size_t level = 0;
    const bool asks_running = any_node(*expr, [&](const Expr& node) {
      if (const Binding* binding = binding_of(node)) {
        level = std::max(level, static_cast<size_t>(binding - option_.bindings.data()) + 1);
      }
      return node.op == Op::Running;
    });
    return asks_running ? schedule_.depth : level;
  }

  bool is_surely_alive(const Expr& cell) const {
    const Binding* binding = binding_of(narrowest(cell));
    return is_self(cell) || (binding != nullptr && binding->values->has(kReadsWorld | kSource));
  }

  // Whether the code can neither fault nor draw a random number.
  bool is_total(const Expr& expr) const {
    return !any_node(expr, [&](const Expr& node) {
      switch (node.op) {
        case Op::Member: return plan_.analysis.definition(node) != nullptr || !is_surely_alive(node[0]);
        case Op::Global: return plan_.program.globals[node.as<GlobalId>()].kind == GlobalKind::Lazy;
        case Op::Builtin:
          return !node.is(Family::Number) && !node.is(Family::Geometry) && !node.is(Builtin::AllCells) &&
                 !node.is(Builtin::Within);
        case Op::Divide:
        case Op::Remainder: return node.type->is(TypeKind::Int);
        case Op::Range: return true;
        case Op::If:
        case Op::Running: return false;
        default:
          return node.has(kFaults) || !(node.is(Family::Value) || node.is(Family::Read) ||
                                        is_operator(node) || node.is(Family::Cast));
      }
    });
  }

  static bool is_literal(const Expr* expr) {
    return expr == nullptr || expr->op == Op::Literal ||
           ((expr->op == Op::Convert || expr->op == Op::Negate) && is_literal(expr->operands[0]));
  }

  bool is_never_nan(const Expr& number) const {
    if (number.op == Op::Convert) return !number[0].type->is(TypeKind::Float);
    if (number.op == Op::If) return is_never_nan(number[1]) && is_never_nan(number[2]);
    if (const Binding* binding = binding_of(number)) {
      return binding->values->op == Op::MakeList &&
             std::ranges::all_of(binding->values->operands, is_literal);
    }
    return is_literal(&number);
  }

  const Plan& plan_;
  const Option& option_;
  Schedule schedule_;
};

}  // namespace

Schedule schedule_of(const Plan& plan, const Option& option) { return Scheduler(plan, option).run(); }

}  // namespace gai::lower
