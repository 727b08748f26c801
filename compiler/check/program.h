// A checked script and all that it imports. The later stages take it as correct, and report no errors.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/brain.h"
#include "compiler/check/expr.h"

namespace gai::check {

struct Local {
  std::string name;
  source::Span span{};
  TypeRef type = nullptr;
  bool is_mutable = false;
  bool outlives_step = false;  // it is in scope at a step of a `do`, so the world may change while it lives
};

struct Enum {
  std::string name;
  source::Span span{};
  std::vector<std::string> cases{};
  FormerNames was{};
  std::vector<FormerNames> cases_were{};  // by case
};

struct Field {
  std::string name;
  source::Span span{};
  TypeRef type = nullptr;
  const Expr* default_value = nullptr;
  FormerNames was{};
};

// A struct may contain itself only through a list or a map.
struct Struct {
  std::string name;
  source::Span span{};
  std::vector<Field> fields{};
  FormerNames was{};
  std::vector<std::string> removed{};  // fields
};

struct Signal {
  std::string name;
  source::Span span{};
  std::vector<Field> parameters{};
  FormerNames was{};
  std::vector<std::string> removed{};  // parameters
};

// Whether the stored values of a var or a global follow an edit of its default. See abi::Tuning.
enum class Tuning : uint8_t { None, Computed, Constant };

enum class GlobalKind : uint8_t { Const, Var, Lazy };

struct Global {
  std::string name;
  source::Span span{};
  GlobalKind kind = GlobalKind::Var;
  TypeRef type = nullptr;
  const Expr* value = nullptr;  // a const's reads no world and draws no random number
  FormerNames was{};
  Tuning tuning = Tuning::None;
  bool is_member = false;  // it holds a const of a cell type or a behaviour
};

enum class Purity : uint8_t {
  Pure,
  Effects,  // cell code may call it; so may the host, and then its effects land at once
  Host,     // it does what only host code may
};

struct Function {
  std::string name;
  source::Span span{};
  std::optional<ClassId> owner{};
  std::vector<LocalId> parameters{};
  TypeRef result = nullptr;
  const Expr* body = nullptr;  // null for an extern without one
  Purity purity = Purity::Pure;
  bool is_extern = false;
  bool reads_world = false;  // or draws a random number, so a const may not call it
  bool is_switch = false;    // its body is a type switch that calls each cell type's version
};

enum class MemberKind : uint8_t { Var, Lazy, Result, Fact };

// A behaviour's member is one member in all the types that include it, also where they override it. Such a
// type's definition is a *version*: a lazy val that no class lists. A const is a lazy val that reads a
// global.
struct Member {
  std::string name;
  source::Span span{};
  ClassId owner{};
  MemberKind kind = MemberKind::Var;
  TypeRef type = nullptr;
  const Expr* value = nullptr;  // of a lazy val or a result; `version_read` says whose value a read gets
  FormerNames was{};
  bool is_const = false;
  bool is_version = false;
  std::map<ClassId, MemberId> versions{};  // for the classes that do not use `value`
  std::optional<MemberId> any_version{};   // a type switch over those, for analyses; it is never compiled
};

struct Initialiser {
  MemberId var{};
  // Null if the var must be given. Of its cell it reads only vars that come earlier, as Member(Self).
  const Expr* default_value = nullptr;
  Tuning tuning = Tuning::None;  // only in a cell type
  FormerNames was{};             // the var's own, after any that this type gives it by restating it
  std::string module{};          // that adds the var to a cell type from outside, if any
};

// What an `update every` is recognised by after an edit. See abi::UpdateBlock.
struct UpdateIdentity {
  ClassId owner{};
  float seconds = 0;
  uint32_t interval_digest = 0;
  uint32_t body_digest = 0;
  std::vector<std::string> writes{};
};

struct Update {
  source::Span span{};
  const Expr* every = nullptr;
  const Expr* body = nullptr;
  // An upper bound of `every` that draws no random number, or null if none is known. It is read in each
  // iteration, to notice an interval that has shrunk.
  const Expr* longest = nullptr;
  UpdateIdentity identity{};
};

struct Handler {
  source::Span span{};
  SignalId signal{};
  std::vector<LocalId> parameters{};  // the signal's first ones
  const Expr* body = nullptr;
};

// A cell type or a behaviour. Its lists hold what it includes, then its own, each in source order.
struct Class {
  std::string name;
  source::Span span{};
  bool is_behaviour = false;
  std::vector<ClassId> includes{};  // every behaviour that it reaches
  std::optional<int32_t> seed{};
  std::vector<MemberId> members{};
  std::vector<Initialiser> initialisers{};  // one for each var, in an order that their defaults allow
  std::vector<FunctionId> functions{};
  std::vector<Update> updates{};
  std::vector<Handler> handlers{};
  Brain brain{};
  FormerNames was{};
  std::vector<std::string> removed{};  // vars
  std::map<MemberId, GraphId> tracks{};
};

struct NamedCell {
  std::string name;
  source::Span span{};
  ClassId type{};
  const Expr* spawn = nullptr;
  FormerNames was{};
};

// A graph is built by steps, whose operands are constant expressions.
struct GraphStep {
  enum class Kind : uint8_t {
    Node,         // (node[, position])
    Edge,         // (a, b[, cost]) both ways
    Arc,          // (from, to[, cost])
    Grid,         // (width, height, diagonal, wrap)
    Costs,        // (a list with a `float?` for each tile)
    Map,          // () of `Graph::map`
    Copy,         // () of `Graph::base`
    Invert,       // ()
    WithoutEdge,  // (a, b)
    WithoutNode,  // (node)
  };
  Kind kind = Kind::Node;
  source::Span span{};
  std::vector<const Expr*> operands{};
};

struct TileMap {
  int32_t width = 0;
  int32_t height = 0;
  std::string open{};  // a byte for each tile, row by row: 1 or 0
};

struct Graph {
  std::string name;
  source::Span span{};
  bool is_extern = false;
  TypeRef position = nullptr;  // point or point3
  std::optional<GraphId> base{};
  TileMap map{};
  std::vector<GraphStep> steps{};  // nodes come before edges
};

enum class EntryKind : uint8_t { Setup, Test, Snippet };

// Host code that is run by itself: a `setup` block, a test, or text given beside the script.
struct Entry {
  EntryKind kind = EntryKind::Setup;
  std::string name{};
  source::Span span{};
  const Expr* body = nullptr;  // a snippet's value is the body's
  // A snippet's locals that outlive it. The caller gives values for the first `given` of them.
  std::vector<LocalId> variables{};
  size_t given = 0;
  std::optional<int32_t> seed{};  // of a test's world
};

// A file that `load_table` or its kin has read. Its values are among the nodes, with the span of the call.
struct DataFile {
  source::FileId file{};
  source::Span call{};
};

struct Program {
  Types types;
  Table<LocalId, Local> locals;
  Table<EnumId, Enum> enums;
  Table<StructId, Struct> structs;
  Table<SignalId, Signal> signals;
  Table<GlobalId, Global> globals;
  Table<FunctionId, Function> functions;
  Table<MemberId, Member> members;
  Table<ClassId, Class> classes;
  Table<NamedCellId, NamedCell> named_cells;
  Table<GraphId, Graph> graphs;
  Table<ActionId, Action> actions;
  Table<OptionId, Option> options;
  std::vector<GlobalId> global_order;  // consts and vars, each after those that its value reads
  std::vector<GraphId> graph_order;    // each after its base
  std::vector<Entry> entries;
  std::vector<DataFile> data_files;
  std::vector<std::string> removed;  // cell types, globals, named cells and modules
  std::vector<std::string> modules;
  uint32_t script_digest = 0;  // see abi::Brain::script_digest
  std::deque<Expr> nodes;

  const Expr* add(Expr node) { return &nodes.emplace_back(std::move(node)); }
};

// As a script writes it: `[Soldier?]`.
std::string type_name(const Program& program, TypeRef type);

// The member whose `value` defines `member` in a class.
MemberId version_in(const Program& program, ClassId type, MemberId member);
// The same for the cell that an Op::Member reads, as far as its static type tells.
MemberId version_read(const Program& program, const Expr& read);
// The `value` of that version. Null for a var or a fact.
const Expr* value_read(const Program& program, const Expr& read);
// What a type switch does for a cell type. A switch is a chain of `if self is T { ... } else ...`.
const Expr* case_for(const Expr& type_switch, ClassId type);

}  // namespace gai::check
