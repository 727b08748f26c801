// The syntax tree of types, expressions and statements. ast.h has the rules that all nodes keep.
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

/// Where it refers to a top-level declaration, it may begin with a module, as in `bees.Hive`.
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
struct Condition {
  std::optional<Name> binding;  // `let binding = value`
  ExprPtr value;
};
struct If {
  std::vector<Condition> conditions;  // At least one.
  ExprPtr then_branch;                // A `Block`.
  ExprPtr else_branch;                // Optional: a `Block` or an `If`.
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

// ---- Statements of a `do` ----

/// One item of a `do` list: `action(arguments)`, or `receiver.action(arguments)` in an offer. In a block the
/// same text is a Call, as only the checker can tell an action from a function.
struct Step {
  std::optional<Name> receiver;
  Name action;
  std::vector<Argument> arguments;
};
/// `wait seconds` or `wait until condition`
struct Wait {
  bool is_until = false;
  ExprPtr value;
};
/// What `on` or `wait on` calls an argument of its signal.
struct HandlerParameter {
  Name name;
  TypePtr type;  // Optional.
};
struct WaitOn {
  Name signal;
  std::vector<HandlerParameter> parameters;
};
struct Achieve {
  ExprPtr condition;
};
struct Branch {
  Block body;                   // Holds the branch's one statement.
  std::optional<Block> sequel;  // The same for what follows `=>`.
};
/// `together` or `race`.
struct Fork {
  bool is_race = false;
  std::vector<Branch> branches;
};
struct Try {
  Block body;
  std::optional<Block> otherwise;
};
struct Defer {
  Block body;
};

struct Stmt {
  Span span;
  std::variant<Error, ExprStmt, Local, Assign, For, While, Break, Continue, Return, Done, Fail, Despawn, Send,
               Emit, Expect, Step, Wait, WaitOn, Achieve, Fork, Try, Defer>
      node;
};

/// Of a function, signal, action or offer; also a struct's field.
/// The names after each `was`, the latest first.
using FormerNames = std::vector<Name>;

struct Parameter {
  Span span;
  Name name;
  TypePtr type;           // Optional, but only if there is a default.
  ExprPtr default_value;  // Optional.
  std::string doc;
  FormerNames was{};  // Only in a struct or a signal.
};

}  // namespace gai::syntax::ast
