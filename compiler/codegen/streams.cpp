// A chain such as `within(...).filter(f).map(g)` is one loop: each stage wraps the code that visits an
// element and hands it to the stage before, until a source is reached that counts.
#include <limits>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

void for_each_taken(Body& body, const Expr& take, const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const Variable left = body.variable(emit(body, take[1]));
  const Exit end = body.new_exit("taken");
  const auto stop_if_none_left = [&] { body.when(*body.get(left) <= llvm.i32(0), [&] { body.leave(end); }); };
  stop_if_none_left();
  for_each(body, take[0], Walk::MayStop, [&](const Value& element) {
    body.set(left, {left.type, {*body.get(left) - llvm.i32(1)}});
    visit(element);
    stop_if_none_left();
  });
  body.arrive(end);
}

void for_each_after_skipped(Body& body, const Expr& skip, Walk walk, const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const Variable left = body.variable(emit(body, skip[1]));
  for_each(body, skip[0], walk, [&](const Value& element) {
    const Val count = *body.get(left);
    body.set(left, {left.type, {larger(count, llvm.i32(1)) - llvm.i32(1)}});
    body.when(count <= llvm.i32(0), [&] { visit(element); });
  });
}

void for_each_backwards(Body& body, const Value& list, Walk walk, source::Span span, const Visit& visit) {
  if (list.type->element->is(TypeKind::Never)) return;
  count_up(body, body.llvm.i32(0), list.length(), walk, span, [&](Val count) {
    const Val index = list.length() - count - body.llvm.i32(1);
    visit(body.load(list.type->element, element_address(body, list, index), region::kLists));
  });
}

void for_each_through_stage(Body& body, const Expr& list, Walk walk, const Visit& visit) {
  if (list.op == Op::Convert) {
    for_each(body, list[0], walk,
             [&](const Value& element) { visit(convert(body, element, list.type->element, list.span)); });
  } else if (list.is(Builtin::Filter)) {
    for_each(body, list[0], walk, [&](const Value& element) {
      const Value passes = apply_lambda(body, list[1], element);
      if (!passes.parts.empty()) body.when(*passes, [&] { visit(element); });
    });
  } else if (list.is(Builtin::Map)) {
    for_each(body, list[0], walk, [&](const Value& element) { visit(apply_lambda(body, list[1], element)); });
  } else if (list.is(Builtin::Without)) {
    const Value unwanted = emit(body, list[1]);
    for_each(body, list[0], walk, [&](const Value& element) {
      const Value widened = convert(body, element, list[1].type, list.span);
      body.when(!equals(body, widened, unwanted, list.span), [&] { visit(element); });
    });
  } else if (list.is(Builtin::Take)) {
    for_each_taken(body, list, visit);
  } else if (list.is(Builtin::Skip)) {
    for_each_after_skipped(body, list, walk, visit);
  } else if (list.is(Builtin::FlatMap)) {
    for_each(body, list[0], walk, [&](const Value& element) {
      for_each(body, apply_lambda(body, list[1], element), walk, list.span, visit);
    });
  } else {
    untranslatable(list);
  }
}

// `list` is an operation that has kSource.
void stream(Body& body, const Expr& list, Walk walk, const Visit& visit) {
  if (list.has(check::kStage)) {
    for_each_through_stage(body, list, walk, visit);
  } else if (list.op == Op::Range) {
    const std::vector<Value> ends = emit_operands(body, list);
    count_up(body, *ends[0], *ends[1], walk, list.span,
             [&](Val number) { visit({list.type->element, {number}}); });
  } else if (list.is(Builtin::Reversed)) {
    for_each_backwards(body, emit(body, list[0]), walk, list.span, visit);
  } else if (list.is(Builtin::Keys) || list.is(Builtin::Values)) {
    for_each_entry(body, emit(body, list[0]), walk, list.span, [&](const Value& key, const Value& value) {
      visit(list.is(Builtin::Keys) ? key : value);
    });
  } else {
    for_each_found(body, list, walk, visit);
  }
}

}  // namespace

// A loop that runs to its end pays for all its steps at once.
void count_up(Body& body, Val from, Val to, Walk walk, source::Span span,
              const std::function<void(Val)>& visit) {
  LlvmBuilder& llvm = body.llvm;
  if (walk == Walk::Whole) {
    const Val steps = larger(from, to) - from;
    body.charge(llvm.select(steps < llvm.i32(0), llvm.i32(std::numeric_limits<int32_t>::max()), steps), span);
  }
  const auto round = [&](Val index) {
    if (walk == Walk::MayStop) body.charge(llvm.i32(1), span);
    visit(index);
  };
  if (body.in_lanes()) {
    count_in_lanes(body, from, to, walk, round);
  } else {
    llvm.count(from, to, [&](Val index, Block /*next*/) { round(index); });
  }
}

void for_each(Body& body, const Value& list, Walk walk, source::Span span, const Visit& visit) {
  if (list.type->element->is(TypeKind::Never)) return;
  count_up(body, body.llvm.i32(0), list.length(), walk, span, [&](Val index) {
    visit(body.load(list.type->element, element_address(body, list, index), region::kLists,
                    list.length().is_varying() ? body.active() : Val{}));
  });
}

void for_each(Body& body, const Expr& list, Walk walk, const Visit& visit) {
  if (is_marked(list, ir::kStreamed)) return stream(body, list, walk, visit);
  for_each(body, emit(body, list), walk, list.span, visit);
}

Value collect(Body& body, const Expr& list) {
  ListBuilder builder(body, body.zero(list.type), list.span);
  stream(body, list, Walk::Whole, [&](const Value& element) { builder.add(element); });
  return builder.finish();
}

Value apply_lambda(Body& body, const Expr& lambda, const Value& argument) {
  const auto parameter = lambda.as<check::LocalId>();
  bind(body, parameter, convert(body, argument, body.type_of(parameter), lambda.span));
  return emit(body, lambda[0]);
}

}  // namespace gai::codegen
