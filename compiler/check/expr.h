// Typed code. Statements are expressions too, and all sugar is gone: names are resolved, conversions are
// nodes, arguments are complete and in order, and `match`, `??` and `?.` are written with `If` and `IfLet`.
// Every node has one shape, so an analysis is a short walk. ops.def lists the operations and their operands.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compiler/check/ids.h"
#include "compiler/check/operations.h"
#include "compiler/check/types.h"
#include "compiler/source/span.h"

namespace gai::check {

// Prepend puts a list in front of a list. It has no operator, and comes of `next p = ys + p.without(x)`.
enum class Assignment : uint8_t { Set, Add, Subtract, Multiply, Divide, Prepend };

struct GraphCall {
  GraphId graph;
  GraphMethod method;
};

// What a call runs for each cell type that its receiver may have.
using Callees = std::vector<InstanceId>;

struct Expr {
  using Detail = std::variant<std::monostate, bool, int32_t, float, std::string, TypeRef, LocalId,
                              NamedCellId, GlobalId, MemberId, FunctionId, ClassId, SignalId, Assignment,
                              Builtin, GraphCall, GraphId, ActionId, InstanceId, Callees>;

  Op op = Op::Error;
  TypeRef type = nullptr;
  source::Span span{};
  Detail detail{};
  std::vector<const Expr*> operands{};  // a node may be shared, as a default value is among its uses
  uint32_t marks = 0;                   // of ir::Mark

  template <typename T>
  const T& as() const {
    return std::get<T>(detail);
  }
  const Expr& operator[](size_t index) const { return *operands[index]; }

  const Operation& operation() const {
    if (op == Op::Builtin) return operation_of(as<Builtin>());
    return op == Op::Graph ? operation_of(as<GraphCall>().method) : operation_of(op);
  }
  // Whether the operation has all of these.
  bool has(Properties wanted) const { return (operation().properties & wanted) == wanted; }
  bool is(Family family) const { return operation().family == family; }
  bool is(Builtin builtin) const { return op == Op::Builtin && as<Builtin>() == builtin; }
  bool is(GraphMethod method) const { return op == Op::Graph && as<GraphCall>().method == method; }
};

}  // namespace gai::check
