// Blocks, locals, conditions and loops.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

Value emit_block(Body& body, const Expr& expr) {
  Value last = body.unit();
  for (const Expr* statement : expr.operands) last = emit(body, *statement);
  if (last.type != expr.type) return body.zero(expr.type);
  return {expr.type, std::move(last.parts)};
}

Value emit_if(Body& body, const Expr& expr) {
  const Value subject = emit(body, expr[0]);
  const auto then = [&] {
    if (expr.op == Op::IfLet) bind(body, expr.as<check::LocalId>(), payload(subject));
    return emit_branch(body, expr[1]);
  };
  const auto otherwise = [&] { return expr.operands.size() > 2 ? emit_branch(body, expr[2]) : body.unit(); };
  return body.choose(expr.op == Op::IfLet ? is_some(subject) : *subject, expr.type, then, otherwise);
}

// Host code has no turns that end, so a loop gives back each round's scratch memory, unless a local may keep
// some.
class RoundScratch {
 public:
  RoundScratch(Body& body, const Expr& loop) : body_(body) {
    const auto keeps_list = [&](const Expr& node) {
      return node.op == Op::Assign && body.plan.layout(lower::root_of(node[0]).type).holds_lists;
    };
    const Expr& repeated = loop.op == Op::While ? loop : loop[1];
    const bool may_allocate =
        std::ranges::any_of(loop.op == Op::While ? loop.operands : std::vector{&repeated},
                            [&](const Expr* part) { return !body.plan.analysis.of(*part).is_flat; });
    if (body.in_host() && may_allocate && !lower::any_node(repeated, keeps_list)) {
      mark_ = body.service(&abi::Services::mark_scratch);
    }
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
    body.charge(body.ir.i32(1), expr[0].span);
    body.when(!emit_condition(body, expr[0]), [&] { body.leave(end); });
    emit_round(body, expr[1], end);
  });
  body.arrive(end);
}

// Whether the loop's body cannot tell that its list is computed as it goes.
bool can_stream(const Body& body, const Expr& list) {
  if (list.op == Op::Range) return true;
  const auto reads_var = [&](const Expr& node) {
    return node.op == Op::Local && body.program.locals[node.as<check::LocalId>()].is_mutable;
  };
  return !body.in_host() && !lower::any_node(list, [&](const Expr& node) {
    return node.op == Op::Lambda && lower::any_node(node, reads_var);
  });
}

void emit_for(Body& body, const Expr& expr) {
  const bool may_stop = lower::any_node(expr[1], [](const Expr& node) {
    return node.op == Op::Break || node.op == Op::Return || node.op == Op::Done || node.op == Op::Fail;
  });
  const Walk walk = may_stop ? Walk::MayStop : Walk::Whole;
  const std::optional<Value> made =
      can_stream(body, expr[0]) ? std::nullopt : std::optional(emit(body, expr[0]));
  const RoundScratch scratch(body, expr);
  const Exit end = body.new_exit("end_for");
  const Visit round = [&](const Value& element) {
    scratch.release();
    bind(body, expr.as<check::LocalId>(), element);
    emit_round(body, expr[1], end);
  };
  if (made) {
    for_each(body, *made, walk, expr[0].span, round);
  } else {
    for_each(body, expr[0], walk, round);
  }
  body.arrive(end);
}

}  // namespace

void bind(Body& body, check::LocalId id, Value value) {
  const check::Local& declared = body.program.locals[id];
  if (value.type->is(TypeKind::Never)) value = body.zero(declared.type);
  // `let me = self` is another reference, whose writes land with those of other cells.
  if (value.location) value.location->is_running = false;
  Local local;
  if (declared.is_mutable) {
    local.variable = body.variable(value);
    if (!body.in_lanes() && (declared.type->is(TypeKind::List) || declared.type->is(TypeKind::Map))) {
      local.owned = body.ir.stack(Scalar::Bool);
      body.ir.store(body.ir.boolean(false), local.owned);
    }
  } else {
    local.value = std::move(value);
  }
  body.scope.locals[id] = std::move(local);
}

Value read_local(Body& body, check::LocalId id) {
  const Local& local = body.scope.locals.at(id);
  return local.variable ? body.get(*local.variable) : local.value;
}

void disown(Body& body, check::LocalId id) {
  const auto local = body.scope.locals.find(id);
  if (local != body.scope.locals.end() && local->second.owned.raw != nullptr) {
    body.ir.store(body.ir.boolean(false), local->second.owned);
  }
}

Value emit_returnable(Body& body, const Expr& code, TypeRef result) {
  return body.expand(body.scope, result, [&] { return emit(body, code); });
}

Value emit_control(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Block: return emit_block(body, expr);
    case Op::If:
    case Op::IfLet: return emit_if(body, expr);
    case Op::Let: bind(body, expr.as<check::LocalId>(), emit(body, expr[0])); break;
    case Op::While: emit_while(body, expr); break;
    case Op::For: emit_for(body, expr); break;
    case Op::Break: body.leave(body.scope.loops.back().end); break;
    case Op::Continue: body.leave(body.scope.loops.back().next); break;
    case Op::Return: {
      const Value value = expr.operands.empty() ? body.unit() : emit(body, expr[0]);
      body.scope.on_return(value);
      break;
    }
    default: break;
  }
  return body.zero(expr.type);
}

}  // namespace gai::codegen
