// `if` and `if let`. Branches need a common type only where their value is used.
#include <algorithm>
#include <list>

#include "compiler/check/code/code.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// What follows `if let v =`.
ExprRef check_bound_value(Context& cx, const ast::Name& binding, const ast::Expr& written) {
  const auto* joined = std::get_if<ast::Binary>(&written.node);
  if (joined != nullptr && (joined->op == ast::BinaryOp::And || joined->op == ast::BinaryOp::Or)) {
    cx.report(diag::BindingWithCondition, joined->op_span)
        .hint("write " + backticked("if let " + binding.text + " = ..., condition { }"));
    return cx.error(written.span);
  }
  const ExprRef value = check_value(cx, written);
  return value->type->is(TypeKind::Optional) ? value : report_never_none(cx, value, "`if let`");
}

// One of the conditions of an `if`, which is a bool, or an optional whose value gets a name.
struct Test {
  ExprRef value;
  std::optional<LocalId> binding;
};

// A name is visible in all that follows its condition.
Test check_test(Context& cx, const ast::Condition& condition, Span branch, std::list<LocalScope>& scopes) {
  if (!condition.binding) return {check_as(cx, *condition.value, cx.bool_type), std::nullopt};
  const ExprRef value = check_bound_value(cx, *condition.binding, *condition.value);
  scopes.emplace_front(cx, Span{branch.file, condition.value->span.end, branch.end});
  return {value, declare_local(cx, *condition.binding, without_optional(value->type))};
}

// An `If` or an `IfLet` for each test, one inside the other. All share `otherwise`, which may be null.
ExprRef nest_tests(Context& cx, const std::vector<Test>& tests, TypeRef type, ExprRef then, ExprRef otherwise,
                   Span span) {
  for (size_t i = tests.size(); i-- > 0;) {
    Expr* node = cx.make(tests[i].binding ? Op::IfLet : Op::If, type, span, {tests[i].value, then});
    if (tests[i].binding) node->detail = *tests[i].binding;
    if (otherwise != nullptr) node->operands.push_back(otherwise);
    then = node;
  }
  return then;
}

// Whether the code is short, and does nothing but give a value.
bool is_cheap_to_repeat(const Expr& code, int& nodes_left) {
  return --nodes_left >= 0 && code.type->kind != TypeKind::Unit && code.type->kind != TypeKind::Never &&
         std::ranges::all_of(code.operands,
                             [&](ExprRef operand) { return is_cheap_to_repeat(*operand, nodes_left); });
}

// Several tests lead to the `else`. A copy for each would double the code at every `else if`, so unless it is
// tiny it stands once, after the tests have said whether they held.
ExprRef branch_on_tests(Context& cx, const std::vector<Test>& tests, TypeRef type, ExprRef then,
                        ExprRef otherwise, Span span) {
  int nodes_left = 24;
  if (tests.size() == 1 || is_cheap_to_repeat(*otherwise, nodes_left))
    return nest_tests(cx, tests, type, then, otherwise, span);
  if (then->type == cx.never_type)
    return cx.make(Op::Block, type, span,
                   {nest_tests(cx, tests, cx.unit_type, then, nullptr, span), otherwise});
  if (type != cx.unit_type) {
    const TypeRef maybe = cx.types.optional(type);
    const ExprRef outcome = nest_tests(cx, tests, maybe, cx.make(Op::Some, maybe, span, {then}),
                                       cx.make(Op::None, maybe, span), span);
    const LocalId value = temporary(cx, type, span);
    return cx.make(Op::IfLet, type, span, {outcome, read_local(cx, value, span), otherwise}, value);
  }
  const LocalId is_open = temporary(cx, cx.bool_type, span);
  cx.program.locals[is_open].is_mutable = true;
  const auto truth = [&](bool value) { return cx.make(Op::Literal, cx.bool_type, span, {}, value); };
  const ExprRef close =
      cx.make(Op::Assign, type, span, {read_local(cx, is_open, span), truth(false)}, Assignment::Set);
  return cx.make(Op::Block, type, span,
                 {cx.make(Op::Let, type, span, {truth(true)}, is_open),
                  nest_tests(cx, tests, type, cx.make(Op::Block, type, span, {close, then}), nullptr, span),
                  cx.make(Op::If, type, span, {read_local(cx, is_open, span), otherwise})});
}

}  // namespace

TypeRef join_branches(Context& cx, std::vector<ExprRef>& branches, TypeRef expected) {
  const auto diverges = [&](ExprRef branch) { return branch->type == cx.never_type; };
  if (std::ranges::all_of(branches, diverges)) return cx.never_type;
  if (expected == cx.unit_type) return cx.unit_type;
  const TypeRef type = common_type_of(cx, branches, expected);
  for (ExprRef& branch : branches) branch = coerce(cx, branch, type);
  return type;
}

ExprRef check_node(Context& cx, const ast::If& node, Span span, TypeRef expected) {
  if (node.conditions.size() > kMaxConditions) {
    cx.report(diag::TooMany, node.conditions[kMaxConditions].value->span, kMaxConditions,
              "conditions in an `if`");
    return cx.error(span);
  }
  if (!node.else_branch) expected = cx.unit_type;
  std::list<LocalScope> scopes;  // the innermost first
  std::vector<Test> tests;
  for (const ast::Condition& condition : node.conditions)
    tests.push_back(check_test(cx, condition, node.then_branch->span, scopes));
  std::vector<ExprRef> branches{check_expr(cx, *node.then_branch, expected)};
  while (!scopes.empty()) scopes.pop_front();
  if (!node.else_branch) return nest_tests(cx, tests, cx.unit_type, branches[0], nullptr, span);
  branches.push_back(check_expr(cx, *node.else_branch, expected));
  const TypeRef type = join_branches(cx, branches, expected);
  return branch_on_tests(cx, tests, type, branches[0], branches[1], span);
}

}  // namespace gai::check
