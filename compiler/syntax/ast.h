// The syntax tree of a script: what was written and where, with no names resolved.
//
// A pointer is never null unless its comment starts with "Optional". What failed to parse is an
// `Error` node, and has been reported. Parentheses leave no node. `text` is never empty in a name,
// except after a dot, where it is still to be typed (`foo.`); that too has been reported.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/source/span.h"

namespace gai::syntax::ast {

using source::Span;

struct Name {
  std::string text;
  Span span;
};

struct Error {
  /// What a broken declaration or local was going to be called, if that much could be read.
  /// Uses of this name should not be reported as unknown.
  std::optional<Name> name;
};

// ---- Types ----

struct Type;
using TypePtr = std::unique_ptr<Type>;

struct NamedType {
  Name name;
};
struct OptionalType {
  TypePtr inner;
};
struct ListType {
  TypePtr element;
};
struct MapType {
  TypePtr key;
  TypePtr value;
};

struct Type {
  Span span;
  std::variant<Error, NamedType, OptionalType, ListType, MapType> node;
};

// ---- Expressions ----

struct Expr;
struct Stmt;
using ExprPtr = std::unique_ptr<Expr>;

struct BoolLiteral {
  bool value = false;
};
/// A minus sign directly before the digits is part of the literal.
struct IntLiteral {
  std::int32_t value = 0;
};
struct FloatLiteral {
  float value = 0;  // Correctly rounded, in seconds or radians.
};
struct StringLiteral {
  std::string value;  // With its escapes resolved.
};
struct TagLiteral {
  std::string path;  // "state.stunned"
};
struct NoneLiteral {};
struct Self {};
struct Identifier {
  Name name;
};

struct ListLiteral {
  std::vector<ExprPtr> elements;
};
struct MapEntry {
  ExprPtr key;
  ExprPtr value;
};
struct MapLiteral {
  std::vector<MapEntry> entries;
};
/// `pos: p`. A lone `pos` stands for `pos: pos`.
struct FieldValue {
  Name name;
  ExprPtr value;
};
struct StructLiteral {
  Name type;
  std::vector<FieldValue> fields;
};
struct Spawn {
  Name type;
  std::vector<FieldValue> fields;
};

/// `-x`, `!x` and `x!`.
enum class UnaryOp : std::uint8_t { Negate, Not, Unwrap };
struct Unary {
  UnaryOp op{};
  Span op_span;
  ExprPtr operand;
};

enum class BinaryOp : std::uint8_t {
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Coalesce,
  Range,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};
struct Binary {
  BinaryOp op{};
  Span op_span;
  ExprPtr left;
  ExprPtr right;
};

struct Is {
  ExprPtr operand;
  TypePtr type;
};
struct As {
  ExprPtr operand;
  TypePtr type;
};

/// `object.name` or `object?.name`; also `Mood.calm`, and the callee of a method call.
struct Field {
  ExprPtr object;
  Name name;
  bool optional = false;
};
struct Index {
  ExprPtr object;
  ExprPtr index;
};
struct Argument {
  std::optional<Name> name;
  ExprPtr value;
};
struct Call {
  ExprPtr callee;
  std::vector<Argument> arguments;
};
/// Only ever the value of an `Argument`.
struct Lambda {
  Name parameter;
  ExprPtr body;
};

/// Its value is that of its last statement, if that is an `ExprStmt`.
struct Block {
  Span span;
  std::vector<Stmt> statements;
};
struct If {
  std::optional<Name> binding;  // `if let binding = condition`
  ExprPtr condition;
  ExprPtr then_branch;  // A `Block`.
  ExprPtr else_branch;  // Optional: a `Block` or an `If`.
};
struct MatchArm {
  Span span;
  std::vector<ExprPtr> patterns;  // `a, b => ...`; empty for `_`.
  ExprPtr body;                   // A statement after `=>` is wrapped in a `Block`.
};
struct Match {
  ExprPtr subject;
  std::vector<MatchArm> arms;
};

struct Expr {
  Span span;
  std::variant<Error, BoolLiteral, IntLiteral, FloatLiteral, StringLiteral, TagLiteral, NoneLiteral, Self,
               Identifier, ListLiteral, MapLiteral, StructLiteral, Spawn, Unary, Binary, Is, As, Field, Index,
               Call, Lambda, Block, If, Match>
      node;
};

// ---- Statements ----

struct ExprStmt {
  ExprPtr value;
};
/// `let` or `var`.
struct Local {
  bool is_mutable = false;
  Name name;
  TypePtr type;  // Optional.
  ExprPtr value;
};
enum class AssignOp : std::uint8_t { Set, Add, Subtract, Multiply, Divide };
/// The target may be any expression; whether it can be written is for the checker to say.
struct Assign {
  bool is_next = false;
  ExprPtr target;
  AssignOp op{};
  Span op_span;
  ExprPtr value;
};
struct For {
  Name variable;
  ExprPtr sequence;
  Block body;
};
struct While {
  ExprPtr condition;
  Block body;
};
struct Break {};
struct Continue {};
struct Return {
  ExprPtr value;  // Optional.
};
struct Done {};
struct Fail {};
struct Despawn {
  ExprPtr cell;
};
struct Send {
  Name signal;
  std::vector<Argument> arguments;
  ExprPtr target;
};
struct Emit {
  Name signal;
  std::vector<Argument> arguments;
};
struct Expect {
  ExprPtr condition;
};

struct Stmt {
  Span span;
  std::variant<Error, ExprStmt, Local, Assign, For, While, Break, Continue, Return, Done, Fail, Despawn, Send,
               Emit, Expect>
      node;
};

// ---- Declarations that stand both in a file and in a cell ----

/// Of a function, signal, action or offer; also a struct's field.
struct Parameter {
  Span span;
  Name name;
  TypePtr type;           // Optional, but only if there is a default.
  ExprPtr default_value;  // Optional.
  std::string doc;
};
struct Function {
  bool is_extern = false;
  Name name;
  std::vector<Parameter> parameters;
  TypePtr result;  // Optional.
  ExprPtr body;    // Optional, but only if extern. A `Block`, or the expression after `=`.
};
/// `lazy`, or in a cell `result`.
struct Lazy {
  bool is_result = false;
  Name name;
  TypePtr type;  // Optional.
  ExprPtr value;
};

// ---- The brain ----

/// `for name in sequence`
struct Binding {
  Name name;
  ExprPtr sequence;
};
/// `claims cell for pool slots slots`
struct Claim {
  Span span;
  ExprPtr cell;
  ExprPtr pool;   // Optional.
  ExprPtr slots;  // Optional.
};
/// One item of `effects` or `predicts`.
struct Effect {
  Span span;
  ExprPtr target;
  AssignOp op{};
  ExprPtr value;
};
/// One item of `do`: `action(arguments)`, or `receiver.action(arguments)` in an offer.
struct Step {
  Span span;
  std::optional<Name> receiver;
  Name action;
  std::vector<Argument> arguments;
};
struct Curve {
  Span span;
  Name function;
  std::vector<Argument> arguments;  // Without the input, which comes first.
};
struct Consideration {
  Span span;
  std::optional<std::string> label;
  ExprPtr input;
  ExprPtr from;  // Optional.
  ExprPtr to;    // Optional.
  std::optional<Curve> curve;
};
struct Penalty {
  ExprPtr amount;
  ExprPtr duration;
};
enum class Interruptible : std::uint8_t { Always, Never, Higher };

/// The body of an action, offer, goal, choice or work. Every pointer is optional. The parser has
/// refused clauses that the owner does not take, and repeats of those that are not lists here.
struct Clauses {
  bool has_errors = false;  // A clause failed to parse, so do not complain of a missing one.

  // Everywhere.
  std::vector<Binding> bindings;
  std::vector<Claim> claims;
  std::vector<ExprPtr> when;  // All must hold; so too `requirements` and `wants`.

  // Goals, choices and work.
  ExprPtr group;
  std::vector<Consideration> considerations;
  ExprPtr inertia;
  ExprPtr hold;
  std::optional<Penalty> penalty;
  ExprPtr rest;
  ExprPtr weight;  // Not in goals.

  // Goals.
  ExprPtr priority;
  std::vector<ExprPtr> wants;
  ExprPtr limit;

  // Actions and offers.
  std::vector<Name> layers;  // Also goals.
  std::vector<ExprPtr> requirements;
  std::vector<Effect> effects;
  std::vector<Effect> predicts;
  ExprPtr cost;
  ExprPtr duration;
  std::optional<Interruptible> interruptible;
  ExprPtr until;            // Also work.
  ExprPtr retry;            // Also work.
  std::vector<Step> steps;  // Also work and choices. Never together with `until`.

  // Offers.
  std::vector<ExprPtr> tags;
  ExprPtr slots;

  // Work.
  ExprPtr accepts;
  ExprPtr range;

  // Hooks. Actions and offers take all, goals all but `reached`, and work `tick`.
  std::optional<Block> start;
  std::optional<Block> tick;
  std::optional<Block> reached;
  std::optional<Block> finish;
  std::optional<Block> cancel;
};

enum class ActionKind : std::uint8_t { Plain, Extern, Offer };
struct Action {
  ActionKind kind{};
  Name name;
  std::vector<Parameter> parameters;
  std::unique_ptr<Clauses> clauses;
};
enum class OptionKind : std::uint8_t { Goal, Choice, Work };
struct Option {
  OptionKind kind{};
  Name name;
  std::unique_ptr<Clauses> clauses;
};
struct Fact {
  Name name;
};
enum class PickMethod : std::uint8_t { Highest, Weighted, Top, Within };
struct Pick {
  PickMethod method{};
  ExprPtr amount;  // Optional: there for `top` and `within`.
  ExprPtr group;   // Optional.
};
struct Think {
  ExprPtr interval;
};

// ---- Members of cells and behaviours ----

/// `var name was old: type tracks graph = value`. It has a type, a value or both.
struct Var {
  Name name;
  std::optional<Name> was;
  TypePtr type;  // Optional.
  std::optional<Name> tracks;
  ExprPtr value;  // Optional.
};
struct Seed {
  ExprPtr value;
};
struct Update {
  ExprPtr interval;  // Optional.
  Block body;
};
struct HandlerParameter {
  Name name;
  TypePtr type;  // Optional.
};
struct Handler {
  Name signal;
  std::vector<HandlerParameter> parameters;
  Block body;
};

struct Member {
  Span span;
  std::string doc;  // The `//` lines directly above, without their slashes.
  std::variant<Error, Var, Lazy, Function, Seed, Update, Handler, Action, Option, Fact, Pick, Think> node;
};

// ---- Declarations of a file ----

/// `import "combat.gai"`, or `import std.opinion` with the path "std.opinion".
struct Import {
  bool is_file = false;
  Name path;
};
struct Const {
  Name name;
  TypePtr type;  // Optional.
  ExprPtr value;
};
struct Global {
  Name name;
  std::optional<Name> was;
  TypePtr type;  // Optional.
  ExprPtr value;
};
struct Signal {
  Name name;
  std::vector<Parameter> parameters;
};
struct Enum {
  Name name;
  std::vector<Name> cases;
};
struct Struct {
  Name name;
  std::vector<Parameter> fields;
};
struct Cell {
  bool is_behaviour = false;
  Name name;
  std::vector<Name> behaviours;
  std::vector<Member> members;
};

struct GraphNode {
  Span span;
  ExprPtr id;
  ExprPtr position;  // Optional.
};
/// In `edge 1 -- 2, 2 -- 3 cost 5` the cost belongs to the second edge alone.
struct GraphEdge {
  Span span;
  ExprPtr from;
  ExprPtr to;
  bool one_way = false;
  ExprPtr cost;  // Optional.
};
/// Extern, or computed from `value`, or else listed.
struct Graph {
  bool is_extern = false;
  Name name;
  ExprPtr value;  // Optional.
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
};

struct NamedSpawn {
  Name type;
  Name name;
  std::vector<FieldValue> fields;
};
struct Setup {
  Block body;
};
struct Test {
  Name title;
  Block body;
};

struct Decl {
  Span span;
  std::string doc;  // The `//` lines directly above, without their slashes.
  std::variant<Error, Import, Const, Global, Lazy, Signal, Function, Enum, Struct, Cell, Graph, NamedSpawn,
               Setup, Test>
      node;
};

struct File {
  source::FileId id{};
  std::vector<Decl> declarations;
};

/// What is typed at a prompt: declarations, and statements to run as host code.
struct Entry {
  File file;
  Block body;
};

}  // namespace gai::syntax::ast
