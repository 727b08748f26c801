// Makes new nodes in a module, all at one position in the script. A fault in one of them is reported there.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/module.h"

namespace gai::ir {

using Nodes = std::vector<const Expr*>;

class Builder {
 public:
  Builder(Module& module, source::Span span) : module_(&module), span_(span) {}

  Builder at(source::Span span) const { return {*module_, span}; }
  TypeRef type(check::TypeKind kind) const { return module_->program.types.basic(kind); }

  const Expr* make(Op op, TypeRef type, Nodes operands = {}, Expr::Detail detail = {},
                   uint32_t marks = 0) const;
  // The same, of type Unit, Bool and Float.
  const Expr* statement(Op op, Nodes operands = {}, Expr::Detail detail = {}, uint32_t marks = 0) const;
  const Expr* test(Op op, Nodes operands = {}, Expr::Detail detail = {}, uint32_t marks = 0) const;
  const Expr* number(Op op, Nodes operands = {}, Expr::Detail detail = {}) const;

  const Expr* literal(bool value) const;
  const Expr* literal(int32_t value) const;
  const Expr* literal(float value) const;
  const Expr* self(check::ClassId type) const;
  const Expr* convert(const Expr* value, TypeRef to) const;

  check::LocalId declare(std::string name, TypeRef type, bool is_mutable = false) const;
  const Expr* read(check::LocalId local) const;
  const Expr* let(check::LocalId local, const Expr* value) const;
  const Expr* assign(check::LocalId local, const Expr* value) const;
  // Appends the Let of a new local to `statements`, and gives a read of it.
  const Expr* bind(Nodes& statements, std::string name, const Expr* value) const;

  const Expr* block(Nodes statements) const;
  const Expr* sequence(Nodes statements) const;  // a block with the value of its last statement
  const Expr* when(const Expr* condition, const Expr* then, const Expr* otherwise = nullptr,
                   uint32_t marks = 0) const;
  // Code of the script as a value of `type`, which `return` may give too.
  const Expr* returnable(const Expr* code, TypeRef type) const;
  const Expr* attempt(const Expr* code, uint32_t marks = 0) const;  // its Fault
  const Expr* is_fault(const Expr* fault) const;

  const Expr* input(size_t field, TypeRef type) const;
  const Expr* output(size_t field, const Expr* value) const;

 private:
  Module* module_;
  source::Span span_;
};

}  // namespace gai::ir
