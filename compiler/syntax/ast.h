// The syntax tree of a script: what was written and where, with no names resolved.
//
// A pointer is never null unless its comment starts with "Optional". What failed to parse is an
// `Error` node, and has been reported. Parentheses leave no node. `text` is never empty in a name,
// except after a dot, where it is still to be typed (`foo.`); that too has been reported.
#pragma once

#include "compiler/syntax/ast_brain.h"
#include "compiler/syntax/ast_code.h"

namespace gai::syntax::ast {

// ---- Declarations that stand both in a file and in a cell ----

struct Function {
  bool is_extern = false;
  Name name;
  std::vector<Parameter> parameters;
  TypePtr result;  // Optional.
  ExprPtr body;    // Optional, but only if extern or abstract. A `Block`, or the expression after `=`.
};
/// `lazy`, or in a cell `result`.
struct Lazy {
  bool is_result = false;
  Name name;
  TypePtr type;   // Optional.
  ExprPtr value;  // Optional, but only if abstract.
};
struct Const {
  Name name;
  TypePtr type;   // Optional.
  ExprPtr value;  // Optional, but only if abstract.
};
/// `removed name`: what a save holds under this name may be dropped.
struct Removed {
  Name name;
};

// ---- Members of cells and behaviours ----

/// `var name was old: type tracks graph = value`. It has a type, a value or both.
struct Var {
  Name name;
  FormerNames was;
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
struct Handler {
  Name signal;
  std::vector<HandlerParameter> parameters;
  Block body;
};

/// `abstract graph name`, or `override graph name = target`.
struct GraphMember {
  Name name;
  std::optional<Name> target;
};
/// `without choice name`
struct Without {
  std::variant<ActionKind, OptionKind> kind;
  Name name;
};

enum class Modifier : std::uint8_t { None, Override, Abstract };

struct Member {
  Span span;
  std::string doc;  // The `//` lines directly above, without their slashes.
  std::variant<Error, Var, Const, Lazy, Function, Seed, Update, Handler, Action, Option, Fact, Pick, Think,
               Removed, GraphMember, Without>
      node;
  Modifier modifier = Modifier::None;
};

// ---- Declarations of a file ----

/// `import "combat.gai"`, or `import std.opinion` with the path "std.opinion".
struct Import {
  bool is_file = false;
  Name path;
};
/// `module bees`
struct Module {
  Name title;
};
struct Global {
  Name name;
  FormerNames was;
  TypePtr type;  // Optional.
  ExprPtr value;
};
struct Signal {
  Name name;
  std::vector<Parameter> parameters;
  FormerNames was;
  std::vector<Name> removed;
};
struct Case {
  Name name;
  FormerNames was;
};
struct Enum {
  Name name;
  std::vector<Case> cases;
  FormerNames was;
};
struct Struct {
  Name name;
  std::vector<Parameter> fields;
  FormerNames was;
  std::vector<Name> removed;
};
struct Cell {
  bool is_behaviour = false;
  Name name;
  std::vector<Name> behaviours;
  std::vector<Member> members;
  FormerNames was;
};
/// `extend cell Farmer { }`. The name in `body` is that of the type that it adds to.
struct Extension {
  Cell body;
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
  FormerNames was;
};
struct Setup {
  Block body;
};
struct Test {
  Name title;
  Block body;
  ExprPtr seed;  // Optional: a number.
};
struct Always {
  Name title;
  Block body;
};
struct Explore {
  Block body;
};

struct Decl {
  Span span;
  std::string doc;  // The `//` lines directly above, without their slashes.
  std::variant<Error, Import, Const, Global, Lazy, Signal, Function, Enum, Struct, Cell, Graph, NamedSpawn,
               Setup, Test, Always, Explore, Removed, Module, Extension>
      node;
  bool is_private = false;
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
