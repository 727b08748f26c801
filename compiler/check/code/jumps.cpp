// `break`, `continue`, `return`, `done` and `fail`, and the bodies that they leave.
#include "compiler/check/code/code.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

bool may_jump(Context& cx, std::string_view word, Span span, bool is_allowed, std::string_view where) {
  if (cx.frame->lambda_start) {
    cx.report(diag::JumpOutOfLambda, span, word).hint("the value of a lambda is its last expression");
    return false;
  }
  if (!is_allowed) cx.report(diag::Misplaced, span, word, where);
  return is_allowed;
}

ExprRef loop_jump(Context& cx, Op op, std::string_view word, Span span) {
  if (cx.frame->loop_breaks == nullptr && cx.frame->in_do.in_branch && !cx.frame->lambda_start) {
    cx.report(diag::JumpOutOfBranch, span, word)
        .hint("write it after the step, or after the `=>` of a branch of `race`");
    return cx.error(span);
  }
  if (cx.frame->loop_breaks == nullptr && !may_jump(cx, word, span, false, "in a loop"))
    return cx.error(span);
  if (op == Op::Break) *cx.frame->loop_breaks = true;
  return cx.make(op, cx.never_type, span);
}

ExprRef infer_result(Context& cx, ExprRef body, TypeRef& result) {
  std::vector<ExprRef> values;
  for (const ExprRef exit : cx.frame->returns) {
    values.push_back(exit->operands.empty() ? cx.make(Op::Block, cx.unit_type, exit->span)
                                            : exit->operands[0]);
  }
  values.push_back(body);
  result = common_type_of(cx, values);
  for (Expr* exit : cx.frame->returns) {
    for (ExprRef& value : exit->operands) value = coerce(cx, value, result);
  }
  return coerce(cx, body, result);
}

}  // namespace

ExprRef check_node(Context& cx, const ast::Break& /*node*/, Span span, TypeRef /*expected*/) {
  return loop_jump(cx, Op::Break, "break", span);
}

ExprRef check_node(Context& cx, const ast::Continue& /*node*/, Span span, TypeRef /*expected*/) {
  return loop_jump(cx, Op::Continue, "continue", span);
}

ExprRef check_node(Context& cx, const ast::Done& /*node*/, Span span, TypeRef /*expected*/) {
  if (!may_jump(cx, "done", span, cx.frame->words.done,
                "in the hooks `start`, `tick` and `reached`, and in a `do` block outside `defer`")) {
    return cx.error(span);
  }
  return cx.make(Op::Done, cx.never_type, span);
}

ExprRef check_node(Context& cx, const ast::Fail& /*node*/, Span span, TypeRef /*expected*/) {
  if (!may_jump(
          cx, "fail", span, cx.frame->words.fail,
          "in the hooks `start`, `tick`, `reached` and `finish`, and in a `do` block outside `defer`")) {
    return cx.error(span);
  }
  return cx.make(Op::Fail, cx.never_type, span);
}

ExprRef check_node(Context& cx, const ast::Return& node, Span span, TypeRef /*expected*/) {
  if (!may_jump(cx, "return", span, cx.frame->can_return,
                "in a function, a lazy val or a block of statements")) {
    return cx.error(span);
  }
  const TypeRef result = cx.frame->result;
  Expr* exit = cx.make(Op::Return, cx.never_type, span);
  if (result == nullptr) {
    if (node.value) exit->operands = {check_value(cx, *node.value)};
    cx.frame->returns.push_back(exit);
  } else if (!node.value) {
    coerce(cx, cx.make(Op::Block, cx.unit_type, span), result);
  } else if (result != cx.unit_type) {
    exit->operands = {check_as(cx, *node.value, result)};
  } else if (const ExprRef value = check_expr(cx, *node.value); !failed(value)) {
    Report report = cx.report(diag::UnexpectedReturnValue, value->span);
    if (cx.tasks[cx.running.back().task].kind == NameKind::Function && value->type != cx.unit_type) {
      report.hint("write `-> " + cx.name_of(value->type) + "` after the function's parameters");
    }
  }
  return exit;
}

ExprRef check_body(Context& cx, const ast::Expr& body, TypeRef& result) {
  const Override can_return(cx.frame->can_return, true);
  const Override of_result(cx.frame->result, result);
  const ExprRef checked = check_expr(cx, body, result);
  return result == nullptr ? infer_result(cx, checked, result) : coerce(cx, checked, result);
}

ExprRef check_procedure(Context& cx, const ast::Block& body, Code code) {
  const Override run_by(cx.frame->code, code);
  const Override can_return(cx.frame->can_return, true);
  const Override without_result(cx.frame->result, cx.unit_type);
  return with_purity_limit(cx, check_node(cx, body, body.span, cx.unit_type),
                           code == Code::Host ? Limit::None : Limit::Cell, {});
}

}  // namespace gai::check
