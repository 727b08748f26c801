// The built-in functions on numbers.
#include "compiler/codegen/emit.h"
#include "compiler/codegen/math.h"

namespace gai::codegen {

namespace {

Val number_builtin(Body& body, const Expr& expr, const std::vector<Value>& in) {
  LlvmBuilder& llvm = body.llvm;
  const Val x = *in[0];
  switch (expr.as<Builtin>()) {
    case Builtin::Abs: return x.type() == Scalar::F32 ? llvm.abs(x) : llvm.select(x < llvm.i32(0), -x, x);
    case Builtin::Min: return smaller(x, *in[1]);
    case Builtin::Max: return larger(x, *in[1]);
    case Builtin::Clamp: return smaller(larger(x, *in[1]), *in[2]);
    case Builtin::Floor: return llvm.floor(x);
    case Builtin::Ceil: return llvm.ceil(x);
    case Builtin::Round: return llvm.round(x);
    case Builtin::Sqrt: return llvm.sqrt(x);
    case Builtin::Pow: return emit_pow(x, *in[1]);
    case Builtin::Exp: return emit_exp(x);
    case Builtin::Log: return emit_log(x);
    case Builtin::Sin: return emit_sin(x);
    case Builtin::Cos: return emit_cos(x);
    case Builtin::Atan2: return emit_atan2(x, *in[1]);
    case Builtin::Near:
      return (in[0].parts.size() == 1 ? llvm.abs(x - *in[1]) : distance_between(in[0], in[1])) <= *in[2];
    case Builtin::ToInt: return llvm.convert(x, Scalar::I32);
    case Builtin::ToInstant: return to_microseconds(body, x);
    default: untranslatable(expr);
  }
}

}  // namespace

Value emit_number_builtin(Body& body, const Expr& expr) {
  const std::vector<Value> in = emit_operands(body, expr);
  if (!expr.is(Builtin::Lerp)) return {expr.type, {number_builtin(body, expr, in)}};
  Value between{expr.type};
  for (size_t i = 0; i < in[0].parts.size(); ++i) {
    between.parts.push_back(in[0].parts[i] + ((in[1].parts[i] - in[0].parts[i]) * *in[2]));
  }
  return between;
}

}  // namespace gai::codegen
