// `x = e`, `next x = e` and planned effects. The target is checked as a read, and then made a place.
#include "compiler/check/code/code.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// A `?.` in a target: the write is skipped if `optional` is none.
struct Guard {
  LocalId present;
  ExprRef optional;
};

ExprRef check_target(Context& cx, const ast::Expr& target, std::vector<Guard>& guards);

ExprRef check_target_object(Context& cx, const ast::Expr& written, bool is_optional,
                            std::vector<Guard>& guards) {
  const ExprRef object = check_target(cx, written, guards);
  if (!object->type->is(TypeKind::Optional))
    return is_optional ? report_never_none(cx, object, "`?.`") : object;
  const TypeRef present = object->type->element;
  if (is_optional) {
    guards.push_back({temporary(cx, present, object->span), object});
    return read_local(cx, guards.back().present, object->span);
  }
  // `m[k].x` is a part of the map's value.
  return object->op == Op::Lookup && !present->is_cell()
             ? cx.make(Op::Unwrap, present, object->span, {object})
             : object;
}

ExprRef check_target(Context& cx, const ast::Expr& target, std::vector<Guard>& guards) {
  const Override deeper(cx.depth, cx.depth + 1);
  ExprRef read = nullptr;
  const auto* field = std::get_if<ast::Field>(&target.node);
  if (field != nullptr && !is_path(cx, *field)) {
    read = field_of(cx, check_target_object(cx, *field->object, field->optional, guards), field->name,
                    target.span);
  } else if (const auto* index = std::get_if<ast::Index>(&target.node)) {
    read = element_of(cx, check_target_object(cx, *index->object, false, guards), *index->index, target.span);
  } else {
    // With a percent as the expected type, a read of a percent is not converted to a float.
    return check_value(cx, target, cx.types.basic(TypeKind::Percent));
  }
  if (cx.index != nullptr && !failed(read)) cx.index->expressions.push_back({target.span, read->type});
  return read;
}

bool is_part(ExprRef place) {
  return place->op == Op::Field || place->op == Op::Index || place->op == Op::Lookup;
}

ExprRef as_place(Context& cx, ExprRef read) {
  if (read->op == Op::Unwrap && (*read)[0].op == Op::Lookup) read = read->operands[0];
  if (!is_part(read)) return read;
  Expr* place = cx.make(read->op, read->op == Op::Lookup ? read->type->element : read->type, read->span,
                        read->operands, read->detail);
  place->operands[0] = as_place(cx, read->operands[0]);
  // A write may store the key, so here a percent is clamped.
  if (place->op == Op::Lookup && !failed(place->operands[0]))
    place->operands[1] = coerce(cx, place->operands[1], (*place)[0].type->key);
  return place;
}

bool refuse(Context& cx, ExprRef root, std::string_view kind, const std::string& name, Span declared,
            std::string hint) {
  cx.report(diag::NotAssignable, root->span, std::string(kind) + " " + backticked(name))
      .label(declared, "declared here")
      .hint(std::move(hint));
  return false;
}

bool refuse_inside_optional(Context& cx, ExprRef root) {
  cx.report(diag::NotAssignable, root->span, "a part of an optional value")
      .hint("give the whole optional a new value");
  return false;
}

bool is_writable(Context& cx, ExprRef root, bool allows_lazy) {
  const std::string derived = "it is derived from other values: change those";
  if (root->op == Op::Global) {
    const Global& global = cx.program.globals[root->as<GlobalId>()];
    if (global.kind == GlobalKind::Const) {
      return refuse(cx, root, "the const", global.name, global.span,
                    version_at(cx, global.span) ? "declare it with `var`" : "declare it with `global`");
    }
    return global.kind == GlobalKind::Var || allows_lazy ||
           refuse(cx, root, "the lazy val", global.name, global.span, derived);
  }
  if (root->op == Op::Member) {
    const Member& member = cx.program.members[root->as<MemberId>()];
    if (member.is_const)
      return refuse(cx, root, "the const", member.name, member.span, "declare it with `var`");
    if (member.kind == MemberKind::Var || member.kind == MemberKind::Fact || allows_lazy) return true;
    return refuse(cx, root, member.kind == MemberKind::Lazy ? "the lazy val" : "the result", member.name,
                  member.span, derived);
  }
  if (root->op == Op::Unwrap) return refuse_inside_optional(cx, root);
  cx.report(diag::NotAssignable, root->span, backticked(excerpt(cx, root->span, "this value")))
      .hint("only vars, globals and their parts can change");
  return false;
}

std::string advice_on_next(const Context& cx, const Local& local, bool writes_part) {
  if (cx.frame->owner && cx.classes[*cx.frame->owner].names.contains(local.name))
    return "it hides the cell's member, which is " + backticked("self." + local.name);
  if (writes_part) return "it holds a copy; to change a var, write through that, as in `next xs[i].field`";
  return local.is_mutable ? "leave out `next`" : "declare a local with `var`, and leave out `next`";
}

bool is_assignable_local(Context& cx, ExprRef place, bool is_next) {
  const ExprRef root = root_of(place);
  const auto id = root->as<LocalId>();
  const Local& local = cx.program.locals[id];
  // This is the temporary that holds the value of a `?.`.
  if (local.name == "it" && local.span.begin == local.span.end && !local.is_mutable)
    return refuse_inside_optional(cx, root);
  if (is_next) {
    cx.report(diag::NextOnLocal, root->span, local.name)
        .label(local.span, "declared here")
        .hint(advice_on_next(cx, local, place != root));
    return false;
  }
  if (!local.is_mutable) {
    return refuse(cx, root, "the local", local.name, local.span,
                  "only a local that is declared with `var` can change");
  }
  if (index_of(id) >= cx.frame->lambda_start.value_or(0)) return true;
  cx.report(diag::LambdaChangesLocal, root->span, local.name).hint("use a `for` loop");
  return false;
}

std::pair<Assignment, Op> meaning_of(ast::AssignOp op) {
  switch (op) {
    case ast::AssignOp::Add: return {Assignment::Add, Op::Add};
    case ast::AssignOp::Subtract: return {Assignment::Subtract, Op::Subtract};
    case ast::AssignOp::Multiply: return {Assignment::Multiply, Op::Multiply};
    case ast::AssignOp::Divide: return {Assignment::Divide, Op::Divide};
    case ast::AssignOp::Set: break;
  }
  return {Assignment::Set, Op::Error};
}

ExprRef check_assigned_value(Context& cx, ExprRef place, Op op, Span op_span, const ast::Expr& written) {
  const TypeRef type = place->type;
  if (op == Op::Error || (op == Op::Add && type->is(TypeKind::List))) return check_as(cx, written, type);
  if (op == Op::Subtract && (type->is(TypeKind::List) || type->is(TypeKind::Map)))
    return check_as(cx, written, removed_type(cx, type));
  const ExprRef value = check_value(cx, written);
  const ExprRef outcome = apply_operator(cx, op, decay(cx, place), value, op_span, value->span);
  return failed(coerce(cx, outcome, type)) ? cx.error(written.span) : outcome->operands[1];
}

// Cell code has to write `next`, and host code must not.
bool has_right_timing(Context& cx, const ast::Assign& node, Span span) {
  const std::string rest = excerpt(cx, join(node.target->span, span), "x = ...");
  if (node.is_next && cx.frame->code == Code::Host) {
    cx.report(diag::NextInHostCode, span).hint("write " + backticked(rest) + ", which lands at once");
    return false;
  }
  if (!node.is_next && cx.frame->code == Code::Cell) {
    cx.report(diag::AssignNeedsNext, span, excerpt(cx, node.target->span))
        .hint("write " + backticked("next " + rest));
    return false;
  }
  return true;
}

}  // namespace

ExprRef root_of(ExprRef place) {
  while (is_part(place)) place = place->operands[0];
  return place;
}

ExprRef check_node(Context& cx, const ast::Assign& node, Span span, TypeRef /*expected*/) {
  std::vector<Guard> guards;
  const ExprRef place = as_place(cx, check_target(cx, *node.target, guards));
  const ExprRef root = root_of(place);
  const bool is_local = root->op == Op::Local;
  const bool is_valid =
      !failed(place) && (is_local ? is_assignable_local(cx, place, node.is_next)
                                  : is_writable(cx, root, false) && has_right_timing(cx, node, span));
  const auto [assignment, op] = meaning_of(node.op);
  const ExprRef value = check_assigned_value(cx, place, op, node.op_span, *node.value);
  if (!is_valid) return cx.error(span);

  ExprRef write = cx.make(is_local ? Op::Assign : Op::Write, cx.unit_type, span, {place, value}, assignment);
  if (!is_local && !node.is_next) cx.immediate_writes.insert(write);
  for (auto guard = guards.rbegin(); guard != guards.rend(); ++guard) {
    write = cx.make(Op::IfLet, cx.unit_type, span, {guard->optional, write}, guard->present);
  }
  return write;
}

ExprRef check_planned_write(Context& cx, const ast::Effect& effect, bool is_prediction) {
  std::vector<Guard> guards;
  const ExprRef place = as_place(cx, check_target(cx, *effect.target, guards));
  const bool is_valid = !failed(place) && is_writable(cx, root_of(place), is_prediction);
  const auto [assignment, op] = meaning_of(effect.op);
  const ExprRef value = check_assigned_value(cx, place, op, effect.span, *effect.value);
  if (is_valid && !guards.empty()) report_may_be_none(cx, guards[0].optional);
  if (!is_valid || !guards.empty()) return cx.error(effect.span);
  for (const ExprRef part : {place, value}) with_purity_limit(cx, part, Limit::Pure, "a planned value");
  return cx.make(Op::Write, cx.unit_type, effect.span, {place, value}, assignment);
}

}  // namespace gai::check
