// A `do`, compiled to a state machine. Its control flow is a graph of nodes, which the runtime walks
// (runtime/brain/blocks.cpp). The code between two nodes is a small compiled function, and the locals that
// outlive one lie in an ordinary typed struct, so hashes, saves and reloads treat them as any other value.
#pragma once

#include "runtime/abi/clauses.h"

namespace gai::abi {

inline constexpr uint32_t kNoNode = UINT32_MAX;
// How deep `together` and `race` may nest, also through the actions that they call.
inline constexpr int kDeepestBranch = 64;

enum class NodeKind : uint32_t {
  // Steps. A block waits at one, and stays at it once it has ended until the block's next turn.
  Perform,    // `subject` is the action, and `code` fills the parameters in its record
  Wait,       // `code` gives the seconds
  WaitUntil,  // `code` is the condition
  WaitOn,     // `subject` is the signal, and `targets` are the locals for its first arguments
  Achieve,    // `code` is the condition, and `subject` its goal in `Brain::achievements`
  Together,   // `targets` are the Branch nodes
  Race,       // the same

  // The other resume points, which begin a part of the block.
  Branch,  // `subject` is its Together or Race, and `otherwise` its Sequel if it has one
  Sequel,  // the code after `=>`
  Else,    // of a `try`

  // A block passes these without a stop.
  Code,      // `code` gives an Outcome
  Pass,      // the head of an endless loop, or the place of a `defer`
  Commit,    //
  BeginFor,  // as Code, which has put a list in the local `targets[0]`; that is then reversed
  NextItem,  // moves that list's last element to `targets[1]`, or goes to `otherwise`
  End,       // of the block or of a branch
};

// Where a block keeps a cell.
struct CellPath {
  uint32_t variable;       // the fields of the owner's record are numbered first, then the locals
  Array<uint32_t> fields;  // that lead to it, if the variable is a struct
};

// What the rest of a block may use, from some point on.
struct Liveness {
  Array<CellPath> cells;   // that must still be there
  Array<uint32_t> locals;  // fields of `Block::locals`
};

struct Node {
  NodeKind kind;
  uint32_t subject;
  Routine code;
  Routine arguments;  // of an Achieve: fills its goal's bindings, but for the last
  Array<uint32_t> targets;
  // The node that follows for each Outcome of its code or its step.
  uint32_t next;
  uint32_t otherwise;
  uint32_t on_break;
  uint32_t on_continue;
  uint32_t on_failure;  // an Else; with none, the branch or the whole `do` fails
  uint32_t branch;      // the Branch node of the innermost branch around it, if any
  uint32_t loop_end;    // if it is the head of a loop, the first node after that; else 0
  uint32_t defers;      // the latest `defer` of that branch that is in force, as 1 plus its index; or 0
  // As ClauseKind::Entry, what the code from here to the next step reads. It is filled in only where a turn
  // can take up the block.
  Array<Read> reads;

  Phrase phrase;     // only a resume point has the text, and the fields that follow
  uint32_t digest;   // a hash of its tokens, by which it is found again after an edit
  uint32_t context;  // the same of the condition or the list of the innermost `if` or loop around it, or 0
  // Of a Wait: a hash of its seconds, with the functions and consts that they use. It is 0 if they use a
  // local, which the block may not keep while it waits.
  uint32_t length_digest;
  Liveness while_waiting;
  Liveness once_ended;
};

struct Deferred {
  Routine code;
  uint32_t needs_object;  // it is in an offer, and cannot run once the object is gone
  uint32_t earlier;       // the `defer` that was in force before it, as in `Node::defers`
  Array<Read> reads;
};

// All zeros for an action or an option without a `do`.
struct Block {
  bool empty() const { return nodes.size == 0; }
  // The call with which the block begins, as `check::opening_call` finds it; else null.
  const Node* opening_call() const { return opening == 0 ? nullptr : &nodes[opening - 1]; }

  Array<Node> nodes;  // in source order, and it begins at the first
  Array<Deferred> defers;
  const Type* locals;  // a Struct, or null if there are none; the compiler's own have names that begin with %
  uint32_t digest;     // a hash of all its tokens
  uint32_t opening;    // 1 plus the node of the opening call, or 0
  uint32_t needs_cells;  // whether any `Liveness::cells` has an entry
};

constexpr bool is_fork(NodeKind kind) { return kind == NodeKind::Together || kind == NodeKind::Race; }

constexpr bool has_children(NodeKind kind) { return is_fork(kind) || kind == NodeKind::Achieve; }
constexpr bool has_condition(NodeKind kind) {
  return kind == NodeKind::WaitUntil || kind == NodeKind::Achieve;
}

constexpr bool is_step(NodeKind kind) {
  using enum NodeKind;
  return kind == Perform || kind == Wait || kind == WaitUntil || kind == WaitOn || has_children(kind);
}

constexpr bool is_resume_point(NodeKind kind) {
  return is_step(kind) || kind == NodeKind::Branch || kind == NodeKind::Sequel || kind == NodeKind::Else;
}

}  // namespace gai::abi
