#include "compiler/lower/planning/terms.h"

#include <bit>
#include <utility>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

using TermOp = abi::Term::Op;

// Leaving code out is always safe, so these only bound the tables and the planner's recursion.
constexpr size_t kMostTermsOfClause = 400;
constexpr size_t kMostTermsOfDomain = 40'000;
constexpr int kDeepestTerm = 40;

struct TermTree {
  abi::Term term{};
  std::vector<TermTree> operands{};
};

abi::Term::Number number_kind(TypeRef type) {
  switch (type->kind) {
    case TypeKind::Bool:
    case TypeKind::Int:
    case TypeKind::Enum: return abi::Term::Number::Int;
    case TypeKind::Float: return abi::Term::Number::Float;
    case TypeKind::Percent: return abi::Term::Number::Percent;
    default: return abi::Term::Number::None;
  }
}

bool is_numeric_term(TypeRef type) { return number_kind(type) != abi::Term::Number::None; }

TermTree make_term(TermOp op, TypeRef type, std::vector<TermTree> operands = {}, size_t value = 0) {
  bool has_effects = op == TermOp::Abandon || op == TermOp::Return || op == TermOp::Guard ||
                     op == TermOp::Set || op == TermOp::Increase || op == TermOp::Remove;
  for (const TermTree& operand : operands)
    has_effects |= operand.term.has_effects != 0 && op != TermOp::Scope;
  return {{op, number_kind(type), has_effects ? 1U : 0U, static_cast<uint32_t>(value), 0, 0},
          std::move(operands)};
}

TermTree negation(TypeRef boolean, TermTree condition) {
  return make_term(TermOp::Not, boolean, {std::move(condition)});
}

TermTree unknown(const Expr& expr) {
  const bool has_effects =
      any_node(expr, [](const Expr& node) { return node.op == Op::Assign || is_jump(node); });
  return make_term(has_effects ? TermOp::Abandon : TermOp::Unknown, expr.type);
}

const Expr& without_blocks(const Expr& expr) {
  return expr.op == Op::Block && expr.operands.size() == 1 ? without_blocks(expr[0]) : expr;
}

bool returns_false(const Expr& code) {
  const Expr& statement = without_blocks(code);
  return statement.op == Op::Return && statement.operands.size() == 1 && statement[0].op == Op::Literal &&
         statement[0].type->is(TypeKind::Bool) && !statement[0].as<bool>();
}

// Whether two constants or queries of the world are known to have the same value.
bool is_same_input(const Expr& a, const Expr& b) {
  if (a.op != b.op || a.type != b.type) return false;
  if (a.op == Op::Global) return a.as<GlobalId>() == b.as<GlobalId>();
  if (a.op == Op::NamedCell) return a.as<NamedCellId>() == b.as<NamedCellId>();
  if (a.op == Op::Literal) return a.as<std::string>() == b.as<std::string>();
  return a.is(Builtin::AllCells) && b.is(Builtin::AllCells);
}

// In a record, the bindings come first, and then a fault and a value for each input.
size_t field_of_input(const PlannedRule& rule, size_t input) {
  return rule.bindings.size() + (2 * input) + 1;
}

// Translates one clause.
class Translator {
 public:
  Translator(const Program& program, Domain& domain, const PlannedRule& rule, const Meter& meter)
      : program_(program), domain_(domain), rule_(rule), meter_(meter) {}

  TermTree translate(const Expr& expr) {
    meter_();
    if (++size_ > kMostTermsOfClause || depth_ == kDeepestTerm) return unknown(expr);
    if (const auto input = std::ranges::find(rule_.inputs, &expr);
        !scope_.is_inlined && input != rule_.inputs.end()) {
      return make_term(TermOp::Input, expr.type, {}, field_of_input(rule_, input - rule_.inputs.begin()));
    }
    ++depth_;
    TermTree tree = translate_node(expr);
    --depth_;
    return tree;
  }

 private:
  // The clause itself, or an inlined function or lazy val.
  struct Scope {
    bool is_inlined = false;
    std::optional<uint32_t> self{};  // the slot of its cell, if that may not be the planning cell
    std::map<LocalId, uint32_t> slots{};
  };

  TermTree translate_node(const Expr& expr) {
    switch (expr.op) {
      case Op::Literal: return literal(expr);
      case Op::None: return make_term(TermOp::None, expr.type);
      case Op::Some: return with_operands(TermOp::Some, expr);
      case Op::Unwrap: return with_operands(TermOp::Unwrap, expr);
      case Op::MakeList:
      case Op::Construct: return with_operands(TermOp::Tuple, expr);
      case Op::Range: return with_operands(TermOp::Range, expr);
      case Op::Local: return local(expr);
      case Op::Self:
        return make_term(scope_.self ? TermOp::Local : TermOp::Self, expr.type, {}, scope_.self.value_or(0));
      case Op::NamedCell: return goal_input(expr);
      case Op::Global:
      case Op::Member: return read(expr);
      case Op::Field: return with_operands(TermOp::Field, expr, static_cast<size_t>(expr.as<int32_t>()));
      case Op::Index: return with_operands(TermOp::Index, expr);
      case Op::Lookup: return with_operands(TermOp::Lookup, expr);
      case Op::Add: return arithmetic(TermOp::Add, expr);
      case Op::Subtract: return arithmetic(TermOp::Subtract, expr);
      case Op::Multiply: return arithmetic(TermOp::Multiply, expr);
      case Op::Divide: return arithmetic(TermOp::Divide, expr);
      case Op::Negate: return arithmetic(TermOp::Negate, expr);
      case Op::Convert: return expr.type->is_cell() ? translate(expr[0]) : arithmetic(TermOp::Convert, expr);
      case Op::Not: return with_operands(TermOp::Not, expr);
      case Op::And: return with_operands(TermOp::And, expr);
      case Op::Or: return with_operands(TermOp::Or, expr);
      case Op::Equal: return with_operands(TermOp::Equal, expr);
      case Op::NotEqual: return negation(expr.type, with_operands(TermOp::Equal, expr));
      case Op::Less: return with_operands(TermOp::Less, expr);
      case Op::LessEqual: return with_operands(TermOp::LessEqual, expr);
      case Op::Greater: return mirrored(TermOp::Less, expr);
      case Op::GreaterEqual: return mirrored(TermOp::LessEqual, expr);
      case Op::Block: return with_operands(TermOp::Block, expr);
      case Op::Return: return expr.operands.empty() ? unknown(expr) : with_operands(TermOp::Return, expr);
      case Op::Let: return binding(TermOp::Let, expr);
      case Op::For: return binding(TermOp::For, expr);
      case Op::If: return conditional(expr);
      case Op::IfLet: return optional_binding(expr);
      case Op::Call: return call(expr);
      case Op::Builtin: return builtin(expr);
      case Op::Assign:
      case Op::Write: return assignment(expr);
      default: return unknown(expr);
    }
  }

  TermTree with_operands(TermOp op, const Expr& expr, size_t value = 0) {
    if (expr.operands.size() + size_ > kMostTermsOfClause) return unknown(expr);
    std::vector<TermTree> operands;
    operands.reserve(expr.operands.size());
    for (const Expr* operand : expr.operands) operands.push_back(translate(*operand));
    return make_term(op, expr.type, std::move(operands), value);
  }

  TermTree arithmetic(TermOp op, const Expr& expr) {
    const auto has_number = [](const Expr* operand) { return is_numeric_term(operand->type); };
    return is_numeric_term(expr.type) && std::ranges::all_of(expr.operands, has_number)
               ? with_operands(op, expr)
               : unknown(expr);
  }

  TermTree mirrored(TermOp op, const Expr& expr) {
    TermTree tree = with_operands(op, expr);
    if (tree.term.has_effects != 0) return unknown(expr);
    std::ranges::reverse(tree.operands);
    return tree;
  }

  TermTree literal(const Expr& expr) {
    if (std::holds_alternative<std::string>(expr.detail)) return goal_input(expr);
    uint32_t bits = 0;
    if (const auto* truth = std::get_if<bool>(&expr.detail)) bits = *truth ? 1 : 0;
    if (const auto* whole = std::get_if<int32_t>(&expr.detail)) bits = static_cast<uint32_t>(*whole);
    if (const auto* real = std::get_if<float>(&expr.detail)) bits = std::bit_cast<uint32_t>(*real);
    return is_numeric_term(expr.type) ? make_term(TermOp::Constant, expr.type, {}, bits) : unknown(expr);
  }

  TermTree goal_input(const Expr& expr) {
    std::vector<const Expr*>& inputs = domain_.goal.inputs;
    auto found = std::ranges::find_if(inputs, [&](const Expr* input) { return is_same_input(*input, expr); });
    if (found == inputs.end()) found = inputs.insert(found, &expr);
    return make_term(TermOp::GoalInput, expr.type, {}, field_of_input(domain_.goal, found - inputs.begin()));
  }

  TermTree local(const Expr& expr) {
    if (const auto slot = scope_.slots.find(expr.as<LocalId>()); slot != scope_.slots.end())
      return make_term(TermOp::Local, expr.type, {}, slot->second);
    const auto bound = std::ranges::find(rule_.bindings, expr.as<LocalId>(), &Binding::local);
    if (bound == rule_.bindings.end()) return unknown(expr);
    return make_term(TermOp::Input, expr.type, {}, bound - rule_.bindings.begin());
  }

  TermTree read(const Expr& expr) {
    const std::optional<Subject> subject = subject_of(program_, expr);
    if (!subject) {
      const Expr& constant = *program_.globals[expr.as<GlobalId>()].value;
      return constant.op == Op::Literal && constant.type == expr.type ? literal(constant) : goal_input(expr);
    }
    const auto number = domain_.numbers.find(*subject);
    if (number == domain_.numbers.end()) return unknown(expr);
    const PlannedVariable& variable = domain_.variables[number->second];
    const Expr* definition = definition_read(program_, expr);
    // A predicted lazy val has either its definition's value or the predicted one.
    if (definition != nullptr && variable.is_planned) return unknown(expr);
    if (variable.is_derived) return inlined(expr, *definition, {});
    return with_operands(TermOp::Variable, expr, number->second);
  }

  TermTree call(const Expr& expr) {
    const Function& function = program_.functions[expr.as<FunctionId>()];
    return function.is_extern ? unknown(expr) : inlined(expr, *function.body, function.parameters);
  }

  // An operand beyond the parameters comes first, and is the cell.
  TermTree inlined(const Expr& use, const Expr& body, const std::vector<LocalId>& parameters) {
    if (std::ranges::count(open_definitions_, &body) != 0 || unknown(use).term.op == TermOp::Abandon)
      return unknown(use);
    Scope inner{.is_inlined = true};
    std::vector<TermTree> statements;
    const size_t receivers = use.operands.size() - parameters.size();
    for (size_t i = 0; i < use.operands.size(); ++i) {
      const uint32_t slot = slot_count_++;
      statements.push_back(make_term(TermOp::Let, use[i].type, {translate(use[i])}, slot));
      if (i < receivers) {
        inner.self = slot;
      } else {
        inner.slots[parameters[i - receivers]] = slot;
      }
    }
    std::swap(scope_, inner);
    open_definitions_.push_back(&body);
    statements.push_back(translate(body));
    open_definitions_.pop_back();
    std::swap(scope_, inner);
    return make_term(TermOp::Scope, use.type, std::move(statements));
  }

  uint32_t declare(LocalId id) { return scope_.slots[id] = slot_count_++; }

  TermTree binding(TermOp op, const Expr& expr) {
    return with_operands(op, expr, declare(expr.as<LocalId>()));
  }

  TermTree conditional(const Expr& expr) {
    if (expr.operands.size() == 2 && returns_false(expr[1]))
      return make_term(TermOp::Guard, expr.type, {negation(expr[0].type, translate(expr[0]))});
    return with_operands(TermOp::If, expr);
  }

  TermTree optional_binding(const Expr& expr) {
    const bool is_coalescing =
        expr.operands.size() == 3 && expr[1].op == Op::Local && expr[1].as<LocalId>() == expr.as<LocalId>();
    if (!is_coalescing) return binding(TermOp::IfLet, expr);
    return make_term(TermOp::Coalesce, expr.type, {translate(expr[0]), translate(expr[2])});
  }

  TermTree builtin(const Expr& expr) {
    switch (expr.as<Builtin>()) {
      case Builtin::Min: return expr.operands.size() == 2 ? arithmetic(TermOp::Min, expr) : unknown(expr);
      case Builtin::Max: return expr.operands.size() == 2 ? arithmetic(TermOp::Max, expr) : unknown(expr);
      case Builtin::Len: return length(expr);
      case Builtin::Keys: return with_operands(TermOp::Keys, expr);
      case Builtin::Values: return with_operands(TermOp::Values, expr);
      case Builtin::Contains: return membership(expr);
      case Builtin::Without: return expr.type->is(TypeKind::Map) ? without_key(expr) : unknown(expr);
      case Builtin::All: return reduction(TermOp::All, expr);
      case Builtin::Count:
      case Builtin::Sum: return is_numeric_term(expr.type) ? reduction(TermOp::Sum, expr) : unknown(expr);
      case Builtin::Any: return exists(expr);
      case Builtin::AllCells: return goal_input(expr);
      default: return unknown(expr);
    }
  }

  TermTree length(const Expr& expr) {
    return expr[0].is(Builtin::Filter) ? reduction(TermOp::Sum, expr) : with_operands(TermOp::Len, expr);
  }

  // `m.keys().contains(k)` is `m.contains(k)`.
  TermTree membership(const Expr& expr) {
    const Expr& whole = expr[0].is(Builtin::Keys) ? expr[0][0] : expr[0];
    return make_term(TermOp::Contains, expr.type, {translate(whole), translate(expr[1])});
  }

  // `m.without(k)` is `{ var copy = m; copy -= [k]; copy }`.
  TermTree without_key(const Expr& expr) {
    if (unknown(expr).term.op == TermOp::Abandon) return unknown(expr);
    const uint32_t slot = slot_count_++;
    const TermTree copy = make_term(TermOp::Local, expr.type, {}, slot);
    TermTree let = make_term(TermOp::Let, expr.type, {translate(expr[0])}, slot);
    TermTree keys = make_term(TermOp::Tuple, expr.type, {translate(expr[1])});
    return make_term(TermOp::Scope, expr.type,
                     {std::move(let), make_term(TermOp::Remove, expr.type, {copy, std::move(keys)}), copy});
  }

  TermTree reduction(TermOp op, const Expr& expr) {
    // `xs.map(f).sum()` and `xs.filter(f).len()` are the sum of `f` over `xs`.
    const Builtin stage = expr.is(Builtin::Len) ? Builtin::Filter : Builtin::Map;
    const Expr& walk = expr.operands.size() == 1 && expr[0].is(stage) ? expr[0] : expr;
    TermTree list = translate(walk[0]);
    const bool has_function = walk.operands.size() == 2;
    const uint32_t slot = has_function ? declare(walk[1].as<LocalId>()) : slot_count_++;
    TermTree body = has_function ? translate(walk[1][0]) : make_term(TermOp::Local, expr.type, {}, slot);
    return make_term(op, expr.type, {std::move(list), std::move(body)}, slot);
  }

  // `xs.any(f)` is `!xs.all(x => !f(x))`.
  TermTree exists(const Expr& expr) {
    TermTree all = reduction(TermOp::All, expr);
    all.operands[1] = negation(expr.type, std::move(all.operands[1]));
    return negation(expr.type, std::move(all));
  }

  TermTree assignment(const Expr& expr) {
    const auto kind = expr.as<Assignment>();
    const bool adds =
        is_numeric_term(expr[0].type) && (kind == Assignment::Add || kind == Assignment::Subtract);
    if (kind == Assignment::Subtract && expr[0].type->is(TypeKind::Map))
      return with_operands(TermOp::Remove, expr);
    TermTree place = translate(expr[0]);
    TermTree value = adds || kind == Assignment::Set ? translate(expr[1]) : unknown(expr[1]);
    if (adds && kind == Assignment::Subtract)
      value = make_term(TermOp::Negate, expr[1].type, {std::move(value)});
    return make_term(adds ? TermOp::Increase : TermOp::Set, expr[0].type,
                     {std::move(place), std::move(value)});
  }

  const Program& program_;
  Domain& domain_;
  const PlannedRule& rule_;
  const Meter& meter_;
  Scope scope_;
  std::vector<const Expr*> open_definitions_;
  uint32_t slot_count_ = 0;
  size_t size_ = 0;
  int depth_ = 0;
};

void flatten(const TermTree& tree, size_t index, std::vector<abi::Term>& terms) {
  const size_t first = terms.size();
  terms[index] = tree.term;
  terms[index].first = static_cast<uint32_t>(first);
  terms[index].count = static_cast<uint32_t>(tree.operands.size());
  terms.resize(first + tree.operands.size());
  for (size_t i = 0; i < tree.operands.size(); ++i) flatten(tree.operands[i], first + i, terms);
}

}  // namespace

void add_terms(const Program& program, Domain& domain, const Meter& meter) {
  domain.terms.assign(1, {});  // Unknown, for the clauses that get no term of their own
  const auto add_rule = [&](PlannedRule& rule) {
    for (std::vector<PlannedClause>* clauses : {&rule.conditions, &rule.effects}) {
      for (PlannedClause& clause : *clauses) {
        if (clause.input || domain.terms.size() > kMostTermsOfDomain) continue;
        const TermTree tree = Translator(program, domain, rule, meter).translate(*clause.code);
        clause.term = static_cast<uint32_t>(domain.terms.size());
        domain.terms.emplace_back();
        flatten(tree, clause.term, domain.terms);
      }
    }
  };
  add_rule(domain.goal);
  for (PlannedRule& action : domain.actions) add_rule(action);
}

}  // namespace gai::lower
