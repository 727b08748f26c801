// The methods of lists and maps. Those that give one value consume a stream, and so make no list.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

using Test = std::function<Val(const Value&)>;

Test passes(Body& body, const Expr& lambda) {
  return [&](const Value& element) {
    const Value outcome = apply_lambda(body, lambda, element);
    return outcome.parts.empty() ? body.llvm.boolean(false) : *outcome;
  };
}

// What `found` makes of the first element that passes the test, or zero.
Value find_first(Body& body, const Expr& list, TypeRef result, const Test& test,
                 const std::function<Value(const Value&)>& found) {
  const Variable answer = body.variable(body.zero(result));
  const Exit end = body.new_exit("searched");
  for_each(body, list, Walk::MayStop, [&](const Value& element) {
    body.when(test(element), [&] {
      body.set(answer, found(element));
      body.leave(end);
    });
  });
  body.arrive(end);
  return body.get(answer);
}

Val any_passes(Body& body, const Expr& list, const Test& test) {
  const TypeRef truth = body.generator.type(TypeKind::Bool);
  return *find_first(body, list, truth, test,
                     [&](const Value&) { return Value{truth, {body.llvm.boolean(true)}}; });
}

Value sum_of(Body& body, const Expr& list, TypeRef type, const std::function<Value(const Value&)>& term) {
  const Variable sum = body.variable(body.zero(type));
  for_each(body, list, Walk::Whole, [&](const Value& element) {
    const Value added = term(element);
    if (!added.parts.empty()) body.set(sum, arithmetic(body, Op::Add, body.get(sum), added, type, list.span));
  });
  return body.get(sum);
}

// Lanes count in bytes, of which a vector holds four times as many, and carry over before those can overflow.
Val count_in_bytes(Body& body, const Expr& list, const Test& test) {
  LlvmBuilder& llvm = body.llvm;
  const Val carried = llvm.stack_lanes(Scalar::I32);
  const Val bytes = llvm.stack_lanes(Scalar::I8);
  const Val room = llvm.stack(Scalar::I32);
  const auto total = [&] {
    return llvm.load_lanes(Scalar::I32, carried) +
           llvm.convert(llvm.load_lanes(Scalar::I8, bytes), Scalar::I32);
  };
  const auto carry = [&](Val so_far) {
    llvm.store_lanes(so_far, carried);
    llvm.store_lanes(llvm.i8(0), bytes);
    llvm.store(llvm.i32(UINT8_MAX), room);
  };
  carry(llvm.i32(0));
  for_each(body, list, Walk::Whole, [&](const Value& element) {
    const Val passes = test(element);
    llvm.store_lanes(llvm.load_lanes(Scalar::I8, bytes) + llvm.convert(body.active() & passes, Scalar::I8),
                     bytes);
    llvm.store(llvm.load(Scalar::I32, room) - llvm.i32(1), room);
    llvm.when(llvm.load(Scalar::I32, room) == llvm.i32(0), [&] { carry(total()); }, {}, Likely::False);
  });
  return total();
}

Val count_of(Body& body, const Expr& list, const Test& test) {
  if (body.in_lanes()) return count_in_bytes(body, list, test);
  const TypeRef whole = body.generator.type(TypeKind::Int);
  return *sum_of(body, list, whole, [&](const Value& element) {
    return Value{whole, {body.llvm.convert(test(element), Scalar::I32)}};
  });
}

Value wrapped(Body& body, const Value& element, const Expr& expr) {
  return some(body.llvm, expr.type, convert(body, element, expr.type->element, expr.span));
}

// The first wins a tie. A NaN loses to any number.
Value emit_extreme(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const bool has_key = expr.operands.size() > 1;
  const bool wants_least = expr.is(Builtin::Least) || expr.is(Builtin::MinBy);
  const Variable best = body.variable(body.zero(expr.type));
  const Variable best_key = body.variable(body.zero(has_key ? expr[1][0].type : expr[0].type->element));
  for_each(body, expr[0], Walk::Whole, [&](const Value& element) {
    const Value key = has_key ? apply_lambda(body, expr[1], element) : element;
    if (key.parts.empty()) return;
    const Value so_far = body.get(best);
    const Value bar = body.get(best_key);
    Val wins = (!is_some(so_far)) | (wants_least ? *key < *bar : *key > *bar);
    if ((*key).type() == Scalar::F32) wins = wins | (is_nan(*bar) & !is_nan(*key));
    body.set(best, select(wins, wrapped(body, element, expr), so_far));
    body.set(best_key, {bar.type, {llvm.select(wins, *key, *bar)}});
  });
  return body.get(best);
}

Value emit_sort(Body& body, const Expr& expr) {
  const TypeRef key_type = expr[1][0].type;
  ListBuilder elements(body, body.zero(expr.type), expr.span);
  ListBuilder keys(body, body.zero(body.program.types.list(key_type)), expr.span);
  for_each(body, expr[0], Walk::Whole, [&](const Value& element) {
    keys.add(apply_lambda(body, expr[1], element));
    elements.add(element);
  });
  abi::Kind kind =
      key_type->is(TypeKind::Int) || key_type->is(TypeKind::Enum) ? abi::Kind::Int : abi::Kind::Float;
  if (key_type->is(TypeKind::Instant)) kind = abi::Kind::Instant;
  const Value unsorted = elements.finish();
  body.charge(unsorted.length(), expr.span);
  const Val sorted = body.spill(unsorted);
  body.request(expr.span, &abi::Services::sort, sorted,
               body.llvm.i32(body.plan.layout(expr.type->element).size), keys.finish().data(),
               body.llvm.i32(static_cast<int64_t>(kind)));
  return body.load(expr.type, sorted);
}

Val emit_has(Body& body, const Expr& expr) {
  const Value owned = borrow_receiver(body, expr);
  const Test has = [&](const Value& tag) {
    body.charge(owned.length(), expr.span);
    return body.service(&abi::Services::has_tag, owned.data(), owned.length(), *tag) != body.llvm.i32(0);
  };
  if (expr.is(Builtin::Has)) return has(emit(body, expr[1]));
  if (expr.is(Builtin::HasAny)) return any_passes(body, expr[1], has);
  return !any_passes(body, expr[1], [&](const Value& tag) { return !has(tag); });
}

Val emit_contains(Body& body, const Expr& expr) {
  if (expr[0].type->is(TypeKind::Map)) {
    const Value map = borrow_receiver(body, expr);
    return find_in_map(body, map, emit(body, expr[1]), expr.span) != body.llvm.zero(Scalar::Pointer);
  }
  const Value wanted = emit(body, expr[1]);
  return any_passes(body, expr[0],
                    [&](const Value& element) { return equals(body, element, wanted, expr.span); });
}

Value emit_index_of(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Value wanted = emit(body, expr[1]);
  const Variable index = body.variable(Value{expr.type->element, {llvm.i32(-1)}});
  const Test is_wanted = [&](const Value& element) {
    body.set(index, {index.type, {*body.get(index) + llvm.i32(1)}});
    return equals(body, element, wanted, expr.span);
  };
  return find_first(body, expr[0], expr.type, is_wanted,
                    [&](const Value&) { return some(llvm, expr.type, body.get(index)); });
}

// The methods that give a bool or an int.
Val emit_question(Body& body, const Expr& expr) {
  const Expr& list = expr[0];
  const Test always = [&](const Value&) { return body.llvm.boolean(true); };
  switch (expr.as<Builtin>()) {
    case Builtin::Len:
      return is_marked(list, ir::kStreamed) ? count_of(body, list, always) : borrow(body, list).length();
    case Builtin::IsEmpty:
      return is_marked(list, ir::kStreamed) ? !any_passes(body, list, always)
                                            : borrow(body, list).length() == body.llvm.i32(0);
    case Builtin::Contains: return emit_contains(body, expr);
    case Builtin::Any: return any_passes(body, list, passes(body, expr[1]));
    case Builtin::All:
      return !any_passes(body, list, [&](const Value& one) { return !passes(body, expr[1])(one); });
    case Builtin::Count: return count_of(body, list, passes(body, expr[1]));
    case Builtin::Has:
    case Builtin::HasAll:
    case Builtin::HasAny: return emit_has(body, expr);
    default: untranslatable(expr);
  }
}

Value emit_end(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  if (expr.is(Builtin::First) && is_marked(expr[0], ir::kStreamed)) {
    return find_first(
        body, expr[0], expr.type, [&](const Value&) { return llvm.boolean(true); },
        [&](const Value& element) { return wrapped(body, element, expr); });
  }
  const Value list = borrow(body, expr[0]);
  return element_if_any(body, list, expr.is(Builtin::First) ? llvm.i32(0) : list.length() - llvm.i32(1),
                        expr.type);
}

}  // namespace

Value emit_list_builtin(Body& body, const Expr& expr) {
  switch (expr.as<Builtin>()) {
    case Builtin::Without:
      if (expr.type->is(TypeKind::Map)) {
        const std::vector<Value> in = emit_operands(body, expr);
        return map_without(body, in[0], in[1], expr.span);
      }
      [[fallthrough]];
    case Builtin::Filter:
    case Builtin::Map:
    case Builtin::Take:
    case Builtin::Skip:
    case Builtin::FlatMap:
    case Builtin::Reversed:
    case Builtin::Keys:
    case Builtin::Values: return collect(body, expr);
    case Builtin::First:
    case Builtin::Last: return emit_end(body, expr);
    case Builtin::IndexOf: return emit_index_of(body, expr);
    case Builtin::Sum: return sum_of(body, expr[0], expr.type, [](const Value& element) { return element; });
    case Builtin::Least:
    case Builtin::Greatest:
    case Builtin::MinBy:
    case Builtin::MaxBy: return emit_extreme(body, expr);
    case Builtin::SortBy: return emit_sort(body, expr);
    default: return {expr.type, {emit_question(body, expr)}};
  }
}

}  // namespace gai::codegen
