// The IR: the form of a script between the checker and LLVM.
//
// A Module is a list of Functions, each specialised for one cell type and one way of being run. A function's
// body is a tree of the checker's own typed nodes, so control flow stays structured and an analysis is a
// short walk. Lowering rewrites the trees until every decision stands in them, as an operation
// (check/ops.def) or as a Mark. Code generation then translates each node by itself. Nodes never change, and
// equal subtrees may be shared.
//
// `gai check --emit ir` prints a module.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/program.h"

namespace gai::ir {

using check::Expr;
using check::InstanceId;
using check::Op;
using check::TypeRef;

// What a pass has decided about a node. Each is a bit of `Expr::marks`.
enum Mark : uint32_t {
  kStreamed = 1U << 0,  // a list whose elements go straight to its consumer's loop, and that is never made
  kMayStop = 1U << 1,   // a For that may end early, and so pays for its steps one by one
  kFreesScratch = 1U << 2,    // a loop that gives back its temporary memory after each round
  kOverBindings = 1U << 3,    // a For over the `for` of an action or an option; its maker has set kMayStop
  kEager = 1U << 4,           // an And or Or that computes both sides, or an If that lanes never skip
  kUnlikely = 1U << 5,        // an If whose condition seldom holds
  kCopiesReceiver = 1U << 6,  // a later operand may change the first one, which must not be read in place
  kShown = 1U << 7,           // a failing `expect` shows its value
  kOwn = 1U << 8,             // a Write to the running cell
  kImagined = 1U << 9,        // a Call whose callee must read the imagined state too
  kHasStream = 1U << 10,      // an Isolate or ResetFrame whose code draws random numbers
  kMetered = 1U << 11,        // an Isolate whose code takes steps
  kNeedsAsker = 1U << 12,     // a PerLane whose value depends on the cell that asks
  kKeepsBudget = 1U << 13,    // a Try that leaves half of the step budget after a fault
  kConstant = 1U << 14,       // a GraphStep that can be laid out as data
};

inline bool is_marked(const Expr& expr, Mark mark) { return (expr.marks & mark) != 0; }

enum class Mode : uint8_t {
  Cell,   // the world stands still, and effects are logged
  Lanes,  // the same for a block of rows at once, in vectors
  Host,   // effects land at once, so rows and lists may move after each
};

// Who calls a function, and so what it is given. runtime/abi has the C type of each that the runtime calls.
enum class Kind : uint8_t {
  Definition,    // code as the script declares it, before it is specialised; nothing calls it
  Script,        // a function of the script
  Lazy,          // abi::Lazy::read
  Kernel,        // the `update` blocks and results of one row, or of a block of rows
  Handler,       // its inputs are the signal's arguments
  Entry,         // its inputs and outputs are a snippet's variables
  Initialiser,   // its outputs are a global, or the vars of a named cell
  Defaults,      // abi::Type::fill_defaults
  GraphBuilder,  // abi::Graph::build
  Clause,        // an abi::Routine, whose inputs are the parameters and bindings
  Variants,      // the same, and it writes each combination of bindings back as its outputs
  Score,         // its inputs are the running combination's bindings, and its outputs a proposed one's
  Ground,        // abi::Rule::ground; its outputs are the record of a variant
  PlanClause,    // a condition, effect or cost in an imagined state; its inputs are the record of a variant
  Derive,        // abi::Origin::derive
};

// How a lazy val avoids being computed twice.
struct Memo {
  enum class Kind : uint8_t {
    None,   // it is cheap, or has one reader
    Turn,   // only its own cell reads it, so each thread remembers the latest
    Shared  // a column; for a top-level one, a place in the world
  };

  Kind kind = Kind::None;
  uint32_t offset = 0;  // in `Context::turn_memos` or `View::memos`, or the column
};

// In the clauses of an offer, `self` is the object, and this is the cell that runs them.
struct Worker {
  check::LocalId local{};
  check::ClassId type{};
};

struct Function {
  // Its id. It is made of the script's own names, so it depends neither on other functions nor on the order
  // in which they are lowered.
  std::string name;
  Kind kind = Kind::Script;
  Mode mode = Mode::Cell;
  source::Span span{};

  // The class of `self`. It is a cell type and the caller passes a row, but host code passes any reference.
  std::optional<check::ClassId> self{};
  bool self_is_running = false;
  std::optional<Worker> worker{};

  std::vector<check::LocalId> parameters{};  // passed in registers
  std::vector<TypeRef> inputs{};             // the fields of the record that Input reads
  std::vector<TypeRef> outputs{};            // and of the one that Output writes
  std::vector<TypeRef> block_locals{};       // and of the locals that a `do` keeps
  TypeRef result = nullptr;                  // null if the value of the body is dropped

  Memo memo{};
  bool is_pure = false;
  bool draws = false;           // a kernel that needs a random stream
  bool expects_target = false;  // it is likely to read `Context::target`
  bool is_rarely_run = false;   // and so not worth optimising

  const Expr* body = nullptr;
};

struct Module {
  explicit Module(const check::Program& checked) : program(checked), locals(checked.locals) {}

  const Expr* add(Expr node) { return &nodes.emplace_back(std::move(node)); }

  const check::Program& program;
  check::Table<check::LocalId, check::Local> locals;  // the program's, and then those that passes add
  check::Table<InstanceId, Function> functions;
  std::deque<Expr> nodes;
};

}  // namespace gai::ir
