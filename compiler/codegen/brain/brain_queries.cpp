// Questions about a brain. Its state is the runtime's, so each is a service.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

Value ask_name(Body& body, const Expr& expr, const std::vector<Value>& in, abi::BrainName which) {
  const Val channel = in.size() > 1 ? *in[1] : body.llvm.i32(0);
  return body.ask(expr.span, expr.type, &abi::Services::brain_name, body.scope.frame, *in[0],
                  body.llvm.i32(static_cast<int64_t>(which)), channel);
}

Value ask_search(Body& body, const Expr& expr, Val cell, Val goal) {
  LlvmBuilder& llvm = body.llvm;
  const TypeRef names_type = body.program.types.list(body.generator.type(TypeKind::String));
  const Val names = body.room_for(names_type);
  const Val cost_address = llvm.stack(Scalar::F32);
  const Val site = body.generator.site(expr.span);
  body.raise_if_any(body.service(&abi::Services::plan_for, cell, goal, site, names, cost_address));
  const Value cost = body.load(body.generator.type(TypeKind::Float), cost_address);
  const Value answer = expr.is(Builtin::CostFor) ? cost : body.load(names_type, names);
  return select(*cost >= llvm.f32(0), some(llvm, expr.type, answer), body.zero(expr.type));
}

}  // namespace

Value emit_brain_query(Body& body, const Expr& expr) {
  const std::vector<Value> in = emit_operands(body, expr);
  const Val cell = *in[0];
  switch (expr.as<Builtin>()) {
    case Builtin::Doing: return ask_name(body, expr, in, abi::BrainName::Doing);
    case Builtin::IsDoing:
      return body.ask(expr.span, expr.type, &abi::Services::is_doing, body.scope.frame, cell, *in[1]);
    case Builtin::Pursuing: return ask_name(body, expr, in, abi::BrainName::Pursuing);
    case Builtin::LastAction: return ask_name(body, expr, in, abi::BrainName::LastAction);
    case Builtin::Claimed:
      return body.ask(expr.span, expr.type, &abi::Services::claimed, body.scope.frame, cell,
                      in.size() > 1 ? *in[1] : body.llvm.i32(0));
    case Builtin::Plan: return body.ask(expr.span, expr.type, &abi::Services::running_plan, cell);
    case Builtin::Score: return body.ask(expr.span, expr.type, &abi::Services::last_score, cell, *in[1]);
    case Builtin::Explain: body.request(expr.span, &abi::Services::explain, cell); return body.unit();
    case Builtin::PlanFor:
    case Builtin::CostFor: return ask_search(body, expr, cell, *in[1]);
    default: untranslatable(expr);
  }
}

}  // namespace gai::codegen
