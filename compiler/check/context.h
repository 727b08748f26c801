// What the checker knows while it works. It declares every name first, leaving a task for each piece of
// code. A task runs in its turn, or earlier if another needs the type that it infers. Rules about the whole
// program come last.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/check/diagnostics.h"
#include "compiler/check/index.h"
#include "compiler/check/program.h"
#include "compiler/source/sources.h"
#include "compiler/syntax/ast.h"

namespace gai::check {

namespace ast = syntax::ast;
using source::Span;
using ExprRef = const Expr*;
using Report = source::Diagnostics::Builder;

// What a name stands for. Its kind says which table the id is for.
struct Symbol {
  NameKind kind = NameKind::Broken;
  uint32_t id = 0;
  Span span{};
  std::optional<source::FileId> extension{};  // of a member that an `extend` has added

  template <typename Id>
  Id as() const {
    return static_cast<Id>(id);
  }
};
using Namespace = std::map<std::string, Symbol, std::less<>>;

// Who runs a piece of code, which decides how it writes and what it sees.
enum class Code : uint8_t {
  Pure,
  Default,   // a var's, which runs before its cell exists
  Cell,      // updates, handlers, hooks and a cell's functions
  Function,  // at the top level, where the body decides who may call it
  Host,
};

// The words that mean something in some of a brain's clauses only.
struct BrainWords {
  bool done = false;
  bool fail = false;
  bool progress = false;  // `elapsed` and `previous`
  bool running = false;
  bool site = false;
  bool job = false;
  bool facts = false;
  std::string_view without_bindings{};  // the clause's name, if it may not use them
};

// Where the code stands in a `do`.
struct DoScope {
  bool is_open = false;
  bool in_branch = false;
  bool in_defer = false;
  bool in_wait = false;
  std::optional<LocalId> worker{};  // the parameter of an offer, whose steps are that cell's actions
};

// The scope and the permissions of the code that is being checked. Each task has its own Frame.
struct Frame {
  Code code = Code::Pure;
  std::optional<ClassId> owner{};     // where the code is written, which decides what its names mean
  std::optional<ClassId> instance{};  // whose versions of those members it gets: `owner`, or a type with it
  std::optional<ClassId> worker{};    // the same for an offer's worker, if not the type that is written
  BrainWords words{};
  DoScope in_do{};

  std::unordered_map<std::string, std::vector<LocalId>> locals{};  // the last of each name is visible
  std::vector<LocalId> declared{};
  std::vector<LocalId> bindings{};
  std::optional<size_t> lambda_start{};  // locals with smaller ids are outside the innermost lambda
  bool* loop_breaks = nullptr;           // of the innermost loop
  size_t open_patterns = 0;              // of the matches around here

  bool can_return = false;
  TypeRef result = nullptr;  // null while it is being inferred from `returns`
  std::vector<Expr*> returns{};
};

enum class TaskId : uint32_t {};
enum class VersionId : uint32_t {};

struct Task {
  enum class State : uint8_t { Waiting, Running, Done };
  std::string name{};
  NameKind kind = NameKind::Broken;
  Code code = Code::Pure;
  std::optional<ClassId> owner{};
  std::function<void()> run{};
  State state = State::Waiting;

  // Set in a copy: code that is checked once more, for a type with overrides. See `Frame`.
  std::optional<ClassId> instance{};
  std::optional<ClassId> worker{};
  // What the code turned out to use.
  std::set<VersionId> own_members{};  // the first version of each
  bool reads_abstract_const = false;
  bool runs_worker_actions = false;
};

// One declaration of a member that can be overridden, or a `without`.
struct Version {
  NameKind kind = NameKind::Broken;
  const ast::Name* name = nullptr;
  ClassId owner{};
  const ast::Member* syntax = nullptr;
  uint32_t id = 0;  // as in its Symbol
  TaskId task{};
  GlobalId value{};  // a const's
  VersionId first{};
  std::vector<VersionId> replaced{};  // several if the included behaviours disagree

  bool is_abstract() const { return syntax->modifier == ast::Modifier::Abstract; }
  bool is_left_out() const { return std::holds_alternative<ast::Without>(syntax->node); }
};

// Checks a part of a class that has no name, such as an `update` block, and stores it in `own`.
struct UnnamedCode {
  Task task;
  std::function<void(Class& own)> check;
};

// A parameter or a struct's field. Its task checks the default, and so gives a type that was left out.
struct Parameter {
  Field field;
  std::optional<TaskId> task{};
};
using Signature = std::vector<Parameter>;

struct FunctionInfo {
  Signature signature{};
  TaskId task{};
};

struct ClassInfo {
  std::vector<const ast::Cell*> bodies{};  // its declaration, and then its extensions
  // These namespaces include what the class has from its behaviours.
  Namespace names{};
  Namespace actions{};
  Namespace options{};
  std::set<MemberId> defaulted{};
  bool is_incomplete = false;  // a part could not be read, so a missing member is no news
  Class own{};                 // without its behaviours
  Span think{};
  std::optional<Span> seed{};

  // By each member's first version, those that no other one replaces here. The last one counts.
  std::map<VersionId, std::vector<VersionId>> versions{};
  bool has_overrides = false;  // itself or in a behaviour
  std::vector<UnnamedCode> unnamed_code{};
  // What was checked again for this class: see declare/instances.h.
  std::map<VersionId, bool> needs_copy{};
  std::map<VersionId, uint32_t> copies{};
  std::map<VersionId, GlobalId> const_values{};
  std::map<ClassId, Class> copied_parts{};
  std::vector<ActionId> replaced_actions{};
};

// The names that only one file sees.
struct FileScope {
  std::string module{};
  Namespace private_names{};
};

struct ModuleInfo {
  Span span{};
  Namespace names{};
};

struct GraphInfo {
  TaskId task{};
  std::vector<MemberId> trackers{};
  bool has_positions = true;
};

enum class Limit : uint8_t { Constant, Pure, Cell, None };

// A piece of code with its purity limit, which `check_purity` enforces.
struct Root {
  ExprRef code = nullptr;
  Limit limit = Limit::None;
  std::string_view what{};  // "a lazy val"
};

class TagSpellings;

struct Context {
  Program& program;
  source::Sources& sources;
  const source::Loader& loader;
  source::Diagnostics& diagnostics;
  Index* index = nullptr;

  const Types& types = program.types;
  TypeRef error_type = types.basic(TypeKind::Error);
  TypeRef never_type = types.basic(TypeKind::Never);
  TypeRef unit_type = types.basic(TypeKind::Unit);
  TypeRef bool_type = types.basic(TypeKind::Bool);
  TypeRef int_type = types.basic(TypeKind::Int);
  TypeRef float_type = types.basic(TypeKind::Float);
  TypeRef string_type = types.basic(TypeKind::String);
  TypeRef tag_type = types.basic(TypeKind::Tag);
  TypeRef cell_type = types.basic(TypeKind::AnyCell);

  Namespace script_names{};
  Namespace standard_names{};
  std::map<std::string, ModuleInfo, std::less<>> modules{};
  std::map<source::FileId, FileScope> files{};
  std::optional<source::FileId> root_file{};  // whose scope a prompt shares, as it is not among `files`
  std::set<source::FileId> standard_files{};
  bool is_incomplete = false;  // a file or a declaration could not be read, so an unknown name is no news

  // These grow in step with the program's tables.
  Table<EnumId, Namespace> cases{};
  Table<StructId, Signature> struct_fields{};
  Table<SignalId, Signature> signal_parameters{};
  Table<ActionId, Signature> action_parameters{};
  Table<FunctionId, FunctionInfo> functions{};
  Table<ClassId, ClassInfo> classes{};
  Table<GraphId, GraphInfo> graphs{};
  Table<GlobalId, TaskId> global_tasks{};
  Table<MemberId, TaskId> member_tasks{};

  Table<VersionId, Version> versions{};
  std::map<std::pair<source::FileId, uint32_t>, VersionId> versions_by_name{};  // by where the name begins
  std::map<MemberId, GraphId> tracked_graphs{};                                 // which may be abstract
  std::set<GlobalId> abstract_consts{};                                         // also those that read one
  std::set<GraphId> abstract_graphs{};
  std::set<ExprRef> super_calls{};
  std::vector<Symbol> hidden_members{};  // see declare/library_members.h

  struct Demand {
    TaskId task;
    Span use;
  };
  Table<TaskId, Task> tasks{};
  std::vector<Demand> running{};
  Frame* frame = nullptr;
  size_t depth = 0;  // of the expressions that are open, in all running tasks

  std::vector<Root> roots{};
  std::set<ExprRef> immediate_writes{};  // those written without `next`
  std::map<GlobalId, std::optional<double>> folded{};
  std::shared_ptr<TagSpellings> tag_spellings{};  // null until a data file has a tag

  Expr* make(Op op, TypeRef type, Span span, std::vector<ExprRef> operands = {}, Expr::Detail detail = {});
  ExprRef error(Span span) { return make(Op::Error, error_type, span); }
  std::string name_of(TypeRef type) const { return type_name(program, type); }

  template <typename... Args>
  Report report(const source::DiagnosticKind& kind, Span span, const Args&... args) {
    return diagnostics.report(kind, span, args...);
  }
};

inline bool failed(TypeRef type) { return type->is(TypeKind::Error); }
inline bool failed(ExprRef expr) { return failed(expr->type); }

// Sets a variable for the length of a scope.
template <typename T>
class Override {
 public:
  Override(T& variable, std::type_identity_t<T> value)
      : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(old_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T old_;
};

// Runs the task unless it has run. False, with an error at `use`, if that would go round in a circle.
bool demand(Context& cx, TaskId task, Span use);
// `type`, after running the task that infers it if it is still null.
TypeRef demand_type(Context& cx, const TypeRef& type, TaskId task, Span use);
// Runs all that have not run, also those that they add.
void run_tasks(Context& cx);
// False after an error, which it reports itself if the copies for `type` would pass the limit.
bool has_room_for_copies(Context& cx, ClassId type);
// The task whose code is being checked.
inline Task& running_task(Context& cx) { return cx.tasks[cx.running.back().task]; }

}  // namespace gai::check
