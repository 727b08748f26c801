// A function's inputs and outputs: the fields of the records that its caller passes.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// The callee takes the record, and a byte for each field that says whether it is given.
void fill_defaults(Body& body, const Expr& expr) {
  std::string is_given(body.function.outputs.size(), '\0');
  for (const Expr* field : expr.operands) is_given[field->as<int32_t>()] = 1;
  body.raise_if_any(
      body.call(expr.as<check::InstanceId>(), {body.outputs.address, body.llvm.text(is_given)}));
}

}  // namespace

Value emit_record_access(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  switch (expr.op) {
    case Op::Input: return body.load(expr.type, body.inputs.field(expr.as<int32_t>()));
    case Op::OldOutput: return body.load(expr.type, body.outputs.field(expr.as<int32_t>()));
    case Op::IsGiven:
      return {expr.type, {llvm.load(Scalar::Bool, llvm.offset(body.parameter(1), expr.as<int32_t>()))}};
    case Op::Output: {
      const Value value = emit(body, expr[0]);
      body.store(value, body.outputs.field(expr.as<int32_t>()));
      break;
    }
    case Op::FillDefaults: fill_defaults(body, expr); break;
    case Op::BuildGraph: build_graph(body, expr); break;
    default: untranslatable(expr);
  }
  return body.unit();
}

}  // namespace gai::codegen
