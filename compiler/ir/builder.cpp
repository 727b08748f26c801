#include "compiler/ir/builder.h"

#include <utility>

namespace gai::ir {

using check::LocalId;
using check::TypeKind;

const Expr* Builder::make(Op op, TypeRef type, Nodes operands, Expr::Detail detail, uint32_t marks) const {
  return module_->add({op, type, span_, std::move(detail), std::move(operands), marks});
}

const Expr* Builder::statement(Op op, Nodes operands, Expr::Detail detail, uint32_t marks) const {
  return make(op, type(TypeKind::Unit), std::move(operands), std::move(detail), marks);
}

const Expr* Builder::test(Op op, Nodes operands, Expr::Detail detail, uint32_t marks) const {
  return make(op, type(TypeKind::Bool), std::move(operands), std::move(detail), marks);
}

const Expr* Builder::number(Op op, Nodes operands, Expr::Detail detail) const {
  return make(op, type(TypeKind::Float), std::move(operands), std::move(detail));
}

const Expr* Builder::literal(bool value) const { return test(Op::Literal, {}, value); }
const Expr* Builder::literal(int32_t value) const {
  return make(Op::Literal, type(TypeKind::Int), {}, value);
}
const Expr* Builder::literal(float value) const { return number(Op::Literal, {}, value); }

const Expr* Builder::self(check::ClassId type) const {
  return make(Op::Self, module_->program.types.of(type));
}

const Expr* Builder::convert(const Expr* value, TypeRef to) const {
  return value->type == to ? value : make(Op::Convert, to, {value});
}

LocalId Builder::declare(std::string name, TypeRef type, bool is_mutable) const {
  return module_->locals.add({std::move(name), span_, type, is_mutable});
}

const Expr* Builder::read(LocalId local) const {
  return make(Op::Local, module_->locals[local].type, {}, local);
}

const Expr* Builder::let(LocalId local, const Expr* value) const {
  return statement(Op::Let, {value}, local);
}

const Expr* Builder::assign(LocalId local, const Expr* value) const {
  return statement(Op::Assign, {read(local), value}, check::Assignment::Set);
}

const Expr* Builder::bind(Nodes& statements, std::string name, const Expr* value) const {
  const LocalId local = declare(std::move(name), value->type);
  statements.push_back(let(local, value));
  return read(local);
}

const Expr* Builder::block(Nodes statements) const {
  if (statements.size() == 1 && statements[0]->type->is(TypeKind::Unit)) return statements[0];
  return statement(Op::Block, std::move(statements));
}

const Expr* Builder::sequence(Nodes statements) const {
  if (statements.size() == 1) return statements[0];
  const TypeRef last = statements.back()->type;
  return make(Op::Block, last, std::move(statements));
}

const Expr* Builder::when(const Expr* condition, const Expr* then, const Expr* otherwise,
                          uint32_t marks) const {
  return statement(Op::If, otherwise == nullptr ? Nodes{condition, then} : Nodes{condition, then, otherwise},
                   {}, marks);
}

const Expr* Builder::returnable(const Expr* code, TypeRef type) const {
  return at(code->span).make(Op::Returnable, type, {code});
}

const Expr* Builder::attempt(const Expr* code, uint32_t marks) const {
  return make(Op::Try, type(TypeKind::Int), {code}, {}, marks);
}

const Expr* Builder::is_fault(const Expr* fault) const { return test(Op::NotEqual, {fault, literal(0)}); }

const Expr* Builder::input(size_t field, TypeRef type) const {
  return make(Op::Input, type, {}, static_cast<int32_t>(field));
}

const Expr* Builder::output(size_t field, const Expr* value) const {
  return statement(Op::Output, {value}, static_cast<int32_t>(field));
}

}  // namespace gai::ir
