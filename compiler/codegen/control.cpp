// Blocks, locals, conditions and loops, and the operations that catch and raise faults.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

Value emit_block(Body& body, const Expr& expr) {
  Value last = body.unit();
  for (const Expr* statement : expr.operands) last = emit(body, *statement);
  // The value may be dropped, or control may have left before there was one.
  if (last.parts.size() != body.generator.shapes.of(expr.type).size()) return body.zero(expr.type);
  return {expr.type, std::move(last.parts)};
}

Value emit_if(Body& body, const Expr& expr) {
  const Value subject = emit(body, expr[0]);
  const auto then = [&] {
    if (expr.op == Op::IfLet) bind(body, expr.as<check::LocalId>(), payload(subject));
    return emit(body, expr[1]);
  };
  const auto otherwise = [&] { return expr.operands.size() > 2 ? emit(body, expr[2]) : body.unit(); };
  return body.choose(expr.op == Op::IfLet ? is_some(subject) : *subject, expr.type, then, otherwise,
                     is_marked(expr, ir::kUnlikely) ? Likely::False : Likely::Unknown);
}

// Gives back the scratch memory that a loop has taken, if the loop is marked so.
class RoundScratch {
 public:
  RoundScratch(Body& body, const Expr& loop) : body_(body) {
    if (is_marked(loop, ir::kFreesScratch)) mark_ = body.service(&abi::Services::mark_scratch);
  }

  void release() const {
    if (mark_.raw != nullptr) body_.service(&abi::Services::release_scratch, mark_);
  }

 private:
  Body& body_;
  Val mark_{};
};

void emit_round(Body& body, const Expr& code, const Exit& end) {
  const Exit next = body.new_exit("continue");
  body.scope.loops.push_back({next, end});
  emit(body, code);
  body.scope.loops.pop_back();
  body.arrive(next);
}

void emit_while(Body& body, const Expr& expr) {
  const RoundScratch scratch(body, expr);
  const Exit end = body.new_exit("end_while");
  body.repeat([&] {
    scratch.release();
    body.charge(body.llvm.i32(1), expr[0].span);
    body.when(!emit_condition(body, expr[0]), [&] { body.leave(end); });
    emit_round(body, expr[1], end);
  });
  body.arrive(end);
}

void emit_for(Body& body, const Expr& expr) {
  const Expr& list = expr[0];
  const Walk walk = is_marked(expr, ir::kMayStop) ? Walk::MayStop : Walk::Whole;
  // A list that is made must outlast the scratch memory of the rounds.
  const std::optional<Value> made =
      is_marked(list, ir::kStreamed) ? std::nullopt : std::optional(emit(body, list));
  const RoundScratch scratch(body, expr);
  const Exit end = body.new_exit("end_for");
  const Visit round = [&](const Value& element) {
    scratch.release();
    const auto local = expr.as<check::LocalId>();
    bind(body, local, convert(body, element, body.type_of(local), list.span));
    emit_round(body, expr[1], end);
  };
  if (made) {
    for_each(body, *made, walk, list.span, round);
  } else {
    for_each(body, list, walk, round);
  }
  body.arrive(end);
}

Value emit_attempt(Body& body, const Expr& expr) {
  const Variable outcome = body.variable(body.zero(expr.type));
  body.attempt([&] { body.set(outcome, some(body.llvm, expr.type, emit(body, expr[0]))); });
  return body.get(outcome);
}

Val emit_try(Body& body, const Expr& expr) {
  const auto run = [&] { emit(body, expr[0]); };
  if (!is_marked(expr, ir::kKeepsBudget)) return body.attempt(run);
  const Val frame = body.scope.frame;
  const Val depth = load_field(frame, &abi::Frame::depth_left, region::kFrame);
  const Val steps = load_field(frame, &abi::Frame::steps_left, region::kFrame);
  const Val fault = body.attempt(run);
  body.llvm.when(fault != body.llvm.i32(0), [&] {
    const Val left = load_field(frame, &abi::Frame::steps_left, region::kFrame);
    // A loop that is charged in advance fails with its steps unspent. It counts as one that has run out.
    const Val has_run_out = (fault & body.llvm.i32((1 << abi::kProblemBits) - 1)) ==
                            body.llvm.i32(static_cast<int32_t>(abi::Problem::TooManySteps));
    store_field(frame, &abi::Frame::steps_left,
                body.llvm.select(has_run_out, steps >> 1, larger(left, steps >> 1)), region::kFrame);
    store_field(frame, &abi::Frame::depth_left, depth, region::kFrame);
  });
  return fault;
}

}  // namespace

void bind(Body& body, check::LocalId id, Value value) {
  const check::Local& declared = body.generator.code.module.locals[id];
  if (value.type->is(TypeKind::Never)) value = body.zero(declared.type);
  Local local;
  if (declared.is_mutable) {
    local.variable = body.variable({declared.type, std::move(value.parts)});
    if (!body.in_lanes() && (declared.type->is(TypeKind::List) || declared.type->is(TypeKind::Map))) {
      local.owned = body.llvm.stack(Scalar::Bool);
      body.llvm.store(body.llvm.boolean(false), local.owned);
    }
  } else {
    local.value = std::move(value);
  }
  body.locals[id] = std::move(local);
}

Value read_local(Body& body, check::LocalId id) {
  const Local& local = body.locals.at(id);
  return local.variable ? body.get(*local.variable) : local.value;
}

void disown(Body& body, check::LocalId id) {
  const Val owned = body.locals.at(id).owned;
  if (owned.raw != nullptr) body.llvm.store(body.llvm.boolean(false), owned);
}

Value emit_control(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Block: return emit_block(body, expr);
    case Op::If:
    case Op::IfLet: return emit_if(body, expr);
    case Op::Returnable: return body.returnable(expr.type, [&] { return emit(body, expr[0]); });
    case Op::Attempt: return emit_attempt(body, expr);
    case Op::Try: return {expr.type, {emit_try(body, expr)}};
    case Op::Raise: body.raise_if_any(*emit(body, expr[0])); break;
    case Op::Let: bind(body, expr.as<check::LocalId>(), emit(body, expr[0])); break;
    case Op::While: emit_while(body, expr); break;
    case Op::For: emit_for(body, expr); break;
    case Op::Break: body.leave(body.scope.loops.back().end); break;
    case Op::Continue: body.leave(body.scope.loops.back().next); break;
    case Op::Return: body.return_with(expr.operands.empty() ? body.unit() : emit(body, expr[0])); break;
    default: untranslatable(expr);
  }
  return body.zero(expr.type);
}

}  // namespace gai::codegen
