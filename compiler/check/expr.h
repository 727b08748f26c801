// Typed code. Statements are expressions too, and all sugar is gone: names are resolved, conversions are
// nodes, arguments are complete and in order, and `match`, `??` and `?.` are written with `If` and `IfLet`.
// Every node has one shape, so an analysis is a short walk.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compiler/check/ids.h"
#include "compiler/check/types.h"
#include "compiler/source/span.h"

namespace gai::check {

// Each comment gives <the detail> and (the operands). Operands have exactly the type that their place
// takes, or Never; only a statement, or a branch of an `If` of type Unit, may have a value that is dropped.
enum class Op : uint8_t {
  Error,

  // Values
  Literal,    // <bool, int32_t, float or string>; an enum case is its index, a tag its text without `#`
  None,       //
  Some,       // (value)
  MakeList,   // (element...)
  MakeMap,    // (key, value, key, value...)
  Construct,  // (field...) a struct, point or arrow, with every field in order
  Range,      // (from, to)

  // Reads
  Local,      // <LocalId>
  Self,       //
  NamedCell,  // <NamedCellId>
  Global,     // <GlobalId> a const, a global or a top-level lazy val
  Member,     // <MemberId> (cell) a var, fact, lazy val or result
  Field,      // <int32_t> (struct, point or arrow)
  Index,      // (list, index)
  Lookup,     // (map, key) an optional; as a place, the value itself
  Time,
  Iteration,
  Dt,

  // Operators. Both sides have one type, but for: point ± arrow, point - point, arrow * float,
  // arrow / float, instant ± float and instant - instant. `float * arrow`, `arrow + point` and
  // `float + instant` keep their order. Percents are converted to floats first.
  Add,  // also joins lists
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Negate,
  Not,
  And,
  Or,
  Equal,
  NotEqual,
  Less,  // this and the next three: ints, floats and instants
  LessEqual,
  Greater,
  GreaterEqual,
  Convert,  // (value) any widening, however deep, and float to percent and back
  Unwrap,   // (optional)
  Is,       // <TypeRef> (cell or optional cell)
  As,       // (cell or optional cell) to the node's optional type

  Attempt,  // (value) none if it faults; only lowering makes one

  // Control
  Block,     // (statement...) of the last one's value, unless its type is Unit
  Let,       // <LocalId> (value)
  If,        // (condition, then[, else])
  IfLet,     // <LocalId> (optional, then[, else])
  While,     // (condition, body)
  For,       // <LocalId> (list, body)
  Break,     //
  Continue,  //
  Return,    // ([value]) from a function, a lazy val, a handler, a hook, one `update` block or an entry
  Call,      // <FunctionId> ([cell,] argument...)
  Builtin,   // <Builtin> (see there)
  Lambda,    // <LocalId> (body) which holds no effect, and no jump out of it

  // Changes. A place is a Local, Global or Member, then any Field, Index and Lookup. The value of a plain
  // assignment has the place's type, and that of a compound one the type of the operator's right side.
  // Subtract on a list or a map, or an optional one, removes the elements or keys in the value, a list.
  Assign,   // <Assignment> (place, value) to a local
  Write,    // <Assignment> (place, value) `next`, a planned effect, or the host's `=`
  Spawn,    // <ClassId> (Given...) the vars that are left out have defaults
  Given,    // <MemberId> (value)
  Despawn,  // (cell or optional cell)
  Send,     // <SignalId> (cell, optional cell or list of cells, argument...)
  Emit,     // <SignalId> (argument...)
  Print,    // (value...)
  Graph,    // <GraphCall> (see GraphMethod)
  Expect,   // (condition)

  // The brain
  Done,
  Fail,
  Elapsed,
  Previous,
  Running,
  Site,
};

enum class Assignment : uint8_t { Set, Add, Subtract, Multiply, Divide };

// A method's receiver is its first operand. A function is given as a Lambda.
enum class Builtin : uint8_t {
  // Ints or floats, as the node's type; Min, Max and Clamp also instants
  Abs,
  Min,
  Max,
  Clamp,
  // Floats
  Lerp,  // (a, b, t) also points and arrows
  Floor,
  Ceil,
  Round,
  Sqrt,
  Pow,
  Exp,
  Log,
  Sin,
  Cos,
  Atan2,
  Near,       // (a, b, tolerance) also points and arrows
  ToInt,      // (float)
  ToInstant,  // (int or float)
  // Geometry, in two or three dimensions
  Distance,
  Length,
  Normalize,
  Dot,
  Cross,  // a float in two dimensions
  Angle,
  Rotate,  // two dimensions
  MoveTowards,
  // Chance
  Random,         // ()
  RandomBetween,  // (low, high) ints or floats
  Pick,
  // Lists; Len, IsEmpty, Contains and Without also maps
  Len,
  IsEmpty,
  Contains,
  Without,  // the argument may be of a wider type than a list's elements
  First,
  Last,
  Filter,
  Map,
  Any,
  All,
  Count,
  Sum,    // ints, floats or arrows
  Least,  // `xs.min()`; this and the keys of the next four: ints, floats or instants
  Greatest,
  MinBy,
  MaxBy,
  SortBy,
  Take,
  Keys,
  Values,
  Has,
  HasAll,
  HasAny,
  // Cells, of the element type of the node's type
  AllCells,  // ()
  Within,    // (point, radius)
  Nearest,   // (point)
  Exists,    // (cell or optional cell)
  // The host
  Step,    // (count, dt)
  Faults,  // ()
  // The brain: (cell[, name])
  Doing,
  Pursuing,
  LastAction,
  Plan,
  PlanFor,
  CostFor,
  Score,
  Explain,
};

enum class GraphMethod : uint8_t {
  Nodes,       // ()
  Neighbours,  // (node)
  HasEdge,     // (a, b)
  Position,    // (node)
  Nearest,     // (point)
  Distance,    // (a, b)
  Path,        // (a, b)
  NextStep,    // (a, b)
  Closest,     // (nodes, from)
  NodeOf,      // (cell or optional cell)
  Contains,    // (cell or optional cell)
  CellsAt,     // (node)
  Around,      // (node) cells of the element type of the node's type
  AddEdge,     // (a, b)
  RemoveEdge,  // (a, b)
  AddRef,      // (Self, node)
  Claim,       // (Self, node)
  ClearRef,    // (Self)
};

struct GraphCall {
  GraphId graph;
  GraphMethod method;
};

struct Expr {
  using Detail =
      std::variant<std::monostate, bool, int32_t, float, std::string, TypeRef, LocalId, NamedCellId, GlobalId,
                   MemberId, FunctionId, ClassId, SignalId, Assignment, Builtin, GraphCall>;

  Op op = Op::Error;
  TypeRef type = nullptr;
  source::Span span{};
  Detail detail{};
  std::vector<const Expr*> operands{};  // a node may be shared, as a default value is among its uses

  template <typename T>
  const T& as() const {
    return std::get<T>(detail);
  }
  const Expr& operator[](size_t index) const { return *operands[index]; }
  bool is(Builtin builtin) const { return op == Op::Builtin && as<Builtin>() == builtin; }
  bool is(GraphMethod method) const { return op == Op::Graph && as<GraphCall>().method == method; }
};

}  // namespace gai::check
