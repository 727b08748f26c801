// `expect` notes the values inside its condition as they are computed, so that a failure can show them.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

void choose_shown(const Expr& expr, bool is_whole, std::set<const Expr*>& shown) {
  if (expr.op == Op::Lambda || lower::is_spelled_out(expr)) return;
  const bool is_wrapper = expr.op == Op::Convert || expr.op == Op::Some;
  const bool is_operator =
      expr.is(Family::Arithmetic) || expr.is(Family::Logic) || expr.is(Family::Comparison);
  const bool is_test = expr.type->is(TypeKind::Bool) &&
                       (is_operator || expr.op == Op::Builtin || expr.op == Op::Call || expr.op == Op::Is);
  if (!is_whole && !is_wrapper && !(is_test && is_operator)) shown.insert(&expr);
  if (is_wrapper || is_operator || is_test) {
    for (const Expr* operand : expr.operands) choose_shown(*operand, false, shown);
  }
}

}  // namespace

void show_value(Body& body, const Expr& expr, const Value& value) {
  body.request(expr.span, &abi::Services::note_value, body.ir.text(body.generator.sources.text(expr.span)),
               body.generator.descriptor(value.type), body.spill(value));
}

void emit_expect(Body& body, const Expr& expr) {
  body.service(&abi::Services::begin_expect);
  choose_shown(expr[0], expr[0].op == Op::Builtin || expr[0].op == Op::Call, body.shown);
  const Val holds = emit_condition(body, expr[0]);
  body.shown.clear();
  body.require(holds, abi::Problem::ExpectFailed, expr[0].span);
}

}  // namespace gai::codegen
