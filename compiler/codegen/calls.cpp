// Calls of other functions and of the host, and code that was inlined.
#include <algorithm>

#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// Among more cell types a call goes through a table. Branches would make each type's copy of the caller grow
// with the number of types.
constexpr size_t kMostBranchedCallees = 8;

// `cell` is a row or a Ref, as the callee takes it. An `address` stands for another callee of the same kind.
Value call_function(Body& body, check::InstanceId id, Val cell, const std::vector<Value>& arguments,
                    std::optional<Val> address = std::nullopt) {
  const ir::Function& callee = body.generator.code.module.functions[id];
  const Val out = body.room_for(callee.result);
  std::vector<Val> parts{cell, out};
  if (callee.kind == ir::Kind::Script) parts.insert(parts.begin(), body.scope.frame);
  for (const Value& argument : arguments)
    parts.insert(parts.end(), argument.parts.begin(), argument.parts.end());
  if (address) parts.insert(parts.begin(), body.context);
  body.raise_if_any(address ? body.llvm.call(*address, Scalar::I32, parts) : body.call(id, parts));
  return body.load(callee.result, out);
}

// The callee for the type of a living cell.
Val callee_from_table(Body& body, const check::Callees& callees, Val cell) {
  Generator& generator = body.generator;
  LlvmBuilder& llvm = body.llvm;
  std::vector<Val> addresses(body.plan.cell_types.size(), llvm.zero(Scalar::Pointer));
  std::string name = "callees";
  for (const check::InstanceId id : callees) {
    const Val address = llvm.address(generator.function(id, body.heat));
    addresses[body.plan.cell_type(*generator.code.module.functions[id].self).index] = address;
    name += " " + std::to_string(reinterpret_cast<uintptr_t>(address.raw));
  }
  const Val table =
      generator.shared_data(name, [&] { return constant_table(llvm, "callees", addresses).data; });
  const Val type = load_field(slot_of(body, cell), &abi::Slot::cell_type, body.fixed());
  return llvm.load(Scalar::Pointer, llvm.element(table, type, llvm.size_of(Scalar::Pointer)), body.fixed());
}

Value emit_invoke(Body& body, const Expr& expr) {
  const auto id = expr.as<check::InstanceId>();
  const ir::Function& callee = body.generator.code.module.functions[id];
  Val cell = callee.kind == ir::Kind::Lazy ? body.llvm.i32(0) : body.scope.asker;
  if (callee.self) cell = *emit_receiver(body, expr[0]);
  const std::vector<Value> arguments = emit_operands(body, expr, callee.self ? 1 : 0);
  if (callee.is_pure) body.settle();
  if (callee.self) body.require(is_alive(body, cell), abi::Problem::CellGone, expr.span);
  return call_function(body, id, cell, arguments);
}

Value emit_dispatch(Body& body, const Expr& expr) {
  const auto& callees = expr.as<check::Callees>();
  const auto& functions = body.generator.code.module.functions;
  const Value receiver = emit_receiver(body, expr[0]);
  const std::vector<Value> arguments = emit_operands(body, expr, 1);
  if (!callees.empty() && functions[callees.front()].is_pure) body.settle();
  if (callees.size() > kMostBranchedCallees && !receiver.location && !body.in_lanes()) {
    const Val row = locate_by_slot(body, receiver, expr.span).row;
    return call_function(body, callees.front(), row, arguments, callee_from_table(body, callees, *receiver));
  }
  return with_location(body, receiver, expr.type, expr.span, [&](const Location& location) {
    const auto fits = [&](check::InstanceId id) { return functions[id].self == location.type->id; };
    const auto callee = static_cast<size_t>(std::ranges::find_if(callees, fits) - callees.begin());
    return call_function(body, callees.at(callee), location.row, arguments);
  });
}

Value emit_inline(Body& body, const Expr& expr) {
  const check::Function& function = body.program.functions[expr.as<check::FunctionId>()];
  const Value receiver = function.owner ? emit_receiver(body, expr[0]) : Value{};
  std::vector<Value> arguments;
  for (size_t i = function.owner ? 1 : 0; i + 1 < expr.operands.size(); ++i)
    arguments.push_back(emit(body, expr[i]));
  const auto run_in = [&](Scope scope) {
    for (size_t i = 0; i < arguments.size(); ++i) bind(body, function.parameters[i], arguments[i]);
    return emit_in(body, std::move(scope), *expr.operands.back());
  };
  if (!function.owner) return run_in({.asker = body.scope.asker, .frame = body.scope.frame});
  return with_location(body, receiver, expr.type, expr.span,
                       [&](const Location& location) { return run_in(scope_of(body, location)); });
}

Value emit_host_call(Body& body, const Expr& expr) {
  const auto id = expr.as<check::FunctionId>();
  const auto& functions = body.program.functions;
  const size_t parameter_count = functions[id].parameters.size();
  std::vector<Value> arguments;
  for (size_t i = 0; i < parameter_count; ++i) arguments.push_back(emit(body, expr[i]));
  const Val index =
      body.llvm.i32(std::count_if(functions.begin(), functions.begin() + index_of(id),
                                  [](const check::Function& earlier) { return earlier.is_extern; }));
  const Val is_bound =
      body.llvm.load(Scalar::Bool, body.view_entry(&abi::View::bound_externs, index), body.fixed());
  const auto ask_host = [&] {
    return body.ask(expr.span, expr.type, &abi::Services::call_extern, index, body.spill_record(arguments));
  };
  if (expr.operands.size() > parameter_count)
    return body.choose(is_bound, expr.type, ask_host, [&] { return emit(body, *expr.operands.back()); });
  body.require(is_bound, abi::Problem::UnboundExtern, expr.span);
  return ask_host();
}

// The count gives the same limit on every tier. The stack pointer is the last resort on a small stack.
Value emit_recursion(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Val frame = body.scope.frame;
  const auto depth_left = [&] { return load_field(frame, &abi::Frame::depth_left, region::kFrame); };
  const Val depth = depth_left();
  body.require(depth > llvm.i32(0), abi::Problem::TooDeep, expr.span);
  require_stack(body, expr.span);
  store_field(frame, &abi::Frame::depth_left, depth - llvm.i32(1), region::kFrame);
  Value result = emit(body, expr[0]);
  store_field(frame, &abi::Frame::depth_left, depth_left() + llvm.i32(1), region::kFrame);
  return result;
}

}  // namespace

void require_stack(Body& body, source::Span span) {
  const Val floor = load_field(body.context, &abi::Context::stack_floor, region::kTurn);
  body.require(body.llvm.below(floor, body.llvm.stack_address()), abi::Problem::TooDeep, span);
}

Scope scope_of(Body& body, const Location& location) {
  const Value self = cell_at(body, location);
  return {.self = self, .asker = *self, .frame = body.scope.frame};
}

Value emit_in(Body& body, Scope scope, const Expr& code) {
  return body.in_scope(std::move(scope), [&] { return Value{code.type, emit(body, code).parts}; });
}

Value emit_call(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Invoke: return emit_invoke(body, expr);
    case Op::Dispatch: return emit_dispatch(body, expr);
    case Op::Inline: return emit_inline(body, expr);
    case Op::CallHost: return emit_host_call(body, expr);
    case Op::Recurse: return emit_recursion(body, expr);
    case Op::Anonymous: return emit_in(body, {.asker = body.llvm.i64(0), .frame = body.scope.frame}, expr[0]);
    case Op::CheckStack: require_stack(body, expr.span); return body.unit();
    case Op::Charge: body.charge(body.llvm.i32(1), expr.span); return body.unit();
    default: untranslatable(expr);
  }
}

}  // namespace gai::codegen
