#include "compiler/codegen/brain/schedule.h"

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

class Scheduler {
 public:
  Scheduler(const lower::Plan& plan, const check::Option& option) : plan_(plan), option_(option) {
    schedule_.depth = option.bindings.size();
  }

  Schedule run() && {
    if (option_.when != nullptr) add_conditions(*option_.when);
    schedule_.first_prunable = schedule_.weight_level = level_of(option_.weight);
    for (size_t i = 0; i < schedule_.conditions.size(); ++i) {
      keep_unless(is_total(*schedule_.conditions[i]), schedule_.condition_levels[i]);
    }
    for (const check::Consideration& one : option_.considerations) {
      const size_t level =
          std::max({level_of(one.input), level_of(one.from), level_of(one.to), level_of(one.curve)});
      schedule_.consideration_levels.push_back(level);
      keep_unless(one.curve == nullptr && is_literal(one.from) && is_literal(one.to) &&
                      is_total(*one.input) && is_never_nan(*one.input),
                  level);
    }
    for (size_t i = 0; i < schedule_.depth; ++i) keep_unless(is_total(*option_.bindings[i].values), i + 1);
    return std::move(schedule_);
  }

 private:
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

  const check::Binding* binding_of(const Expr& expr) const {
    if (expr.op != Op::Local) return nullptr;
    const auto found = std::ranges::find(option_.bindings, expr.as<check::LocalId>(), &check::Binding::local);
    return found == option_.bindings.end() ? nullptr : &*found;
  }

  // Each combination draws its own random numbers.
  size_t level_of(const Expr* expr) const {
    if (expr == nullptr) return 0;
    if (plan_.analysis.of(*expr).draws) return schedule_.depth;
    size_t level = 0;
    const bool asks_running = lower::any_node(*expr, [&](const Expr& node) {
      if (const check::Binding* binding = binding_of(node)) {
        level = std::max(level, static_cast<size_t>(binding - option_.bindings.data()) + 1);
      }
      return node.op == Op::Running;
    });
    return asks_running ? schedule_.depth : level;
  }

  bool is_surely_alive(const Expr& cell) const {
    const check::Binding* binding = binding_of(lower::narrowest(cell));
    return lower::is_self(cell) || (binding != nullptr && is_cell_query(*binding->values));
  }

  // It neither faults nor draws.
  bool is_total(const Expr& expr) const {
    return !lower::any_node(expr, [&](const Expr& node) {
      switch (node.op) {
        case Op::Member: return plan_.analysis.definition(node) != nullptr || !is_surely_alive(node[0]);
        case Op::Global:
          return plan_.program.globals[node.as<check::GlobalId>()].kind == check::GlobalKind::Lazy;
        case Op::Builtin:
          return !node.is(Family::Number) && !node.is(Family::Geometry) && !node.is(Builtin::AllCells) &&
                 !node.is(Builtin::Within);
        case Op::Divide:
        case Op::Remainder: return node.type->is(TypeKind::Int);
        case Op::Range: return true;
        case Op::If:
        case Op::Running: return false;
        default:
          return node.has(check::kFaults) ||
                 !(node.is(Family::Value) || node.is(Family::Read) || node.is(Family::Arithmetic) ||
                   node.is(Family::Logic) || node.is(Family::Comparison) || node.is(Family::Cast));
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
    if (const check::Binding* binding = binding_of(number)) {
      return binding->values->op == Op::MakeList &&
             std::ranges::all_of(binding->values->operands, is_literal);
    }
    return is_literal(&number);
  }

  const lower::Plan& plan_;
  const check::Option& option_;
  Schedule schedule_;
};

}  // namespace

Schedule schedule_of(const lower::Plan& plan, const check::Option& option) {
  return Scheduler(plan, option).run();
}

}  // namespace gai::codegen
