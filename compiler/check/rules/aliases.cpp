#include "compiler/check/rules/aliases.h"

namespace gai::check {
namespace {

bool have_same_detail(const Expr& a, const Expr& b) {
  const auto equals_other = [&]<typename Detail>(const Detail& mine) {
    const Detail* other = std::get_if<Detail>(&b.detail);
    if constexpr (std::is_same_v<Detail, GraphCall>) {
      return other != nullptr && mine.graph == other->graph && mine.method == other->method;
    } else {
      return other != nullptr && mine == *other;
    }
  };
  return std::visit(equals_other, a.detail);
}

}  // namespace

bool is_empty_literal(const Expr& node) {
  return (node.op == Op::MakeList || node.op == Op::MakeMap) && node.operands.empty();
}

bool are_different_constants(const Expr& a, const Expr& b) {
  return a.op == b.op && (a.op == Op::Literal || a.op == Op::NamedCell) && !have_same_detail(a, b);
}

Aliases::Aliases(const Program& program)
    : program_(program), randomness_(program, Randomness::Period::WithinIteration) {
  for (const Expr& node : program.nodes) note_declaration(node);
}

void Aliases::learn(ExprRef code) {
  for_each_node(code, [&](const Expr& node) { note_declaration(node); });
}

void Aliases::note_declaration(const Expr& node) {
  const bool declares = node.op == Op::Let || node.op == Op::IfLet;
  if (!declares) return;
  const Local& local = program_.locals[node.as<LocalId>()];
  if (!local.is_mutable && !local.outlives_step) declarations_[node.as<LocalId>()] = &node;
}

bool Aliases::is_repeatable(ExprRef value, bool may_read_vars) const {
  bool repeatable = !randomness_.is_random(value);
  for_each_node(value, [&](const Expr& node) {
    if (node.op == Op::Local) repeatable &= may_read_vars || !program_.locals[node.as<LocalId>()].is_mutable;
    if (node.op == Op::Call) repeatable &= program_.functions[node.as<FunctionId>()].purity == Purity::Pure;
    const bool is_statement = node.type != nullptr && node.type->is(TypeKind::Unit);
    repeatable &= !is_statement || node.op == Op::Let;
  });
  return repeatable;
}

ExprRef Aliases::initial_value(LocalId local) const {
  const auto found = declarations_.find(local);
  return found != declarations_.end() ? found->second->operands[0] : nullptr;
}

ExprRef Aliases::resolved(ExprRef value) const {
  while (value->op == Op::Local) {
    const auto found = declarations_.find(value->as<LocalId>());
    if (found == declarations_.end()) break;
    // The local of a `?.` or a `??` is used in the same statement, before any `var` can change.
    const Span name = program_.locals[found->first].span;
    const bool is_used_at_once = found->second->op == Op::IfLet && name.begin == name.end;
    if (!is_repeatable(found->second->operands[0], is_used_at_once)) break;
    value = found->second->operands[0];
  }
  return value;
}

bool Aliases::is_fallback_to_empty(const Expr& node) const {
  if (node.op != Op::IfLet || node.operands.size() != 3) return false;
  const Span name = program_.locals[node.as<LocalId>()].span;
  return name.begin == name.end && (node[2].op == Op::None || is_empty_literal(node[2]));
}

ExprRef Aliases::stripped(ExprRef value) const {
  for (;;) {
    value = resolved(value);
    if (value->op == Op::Convert || value->op == Op::Some || value->op == Op::Unwrap) {
      value = value->operands[0];
    } else if (is_fallback_to_empty(*value)) {
      value = value->operands[1];
    } else {
      return value;
    }
  }
}

bool Aliases::match(ExprRef a, ExprRef b, int& nodes_left) const {
  if (--nodes_left < 0) return false;
  a = stripped(a);
  b = stripped(b);
  if (a->op != b->op || a->operands.size() != b->operands.size() || !have_same_detail(*a, *b)) return false;
  // As a place, `m[k]` is the value. As a read it is an optional.
  if (a->type != b->type && a->op != Op::Lookup && a->op != Op::Literal) return false;
  for (size_t i = 0; i < a->operands.size(); ++i) {
    if (!match(a->operands[i], b->operands[i], nodes_left)) return false;
  }
  return true;
}

bool Aliases::are_same(ExprRef a, ExprRef b) const {
  int nodes_left = 200;  // locals that name each other can make a value far larger than its text
  return match(a, b, nodes_left) && is_repeatable(a, true) && is_repeatable(b, true);
}

}  // namespace gai::check
