// The syntax tree of actions and options. ast.h has the rules that all nodes keep.
#pragma once

#include "compiler/syntax/ast_code.h"

namespace gai::syntax::ast {

/// `for name in sequence`
struct Binding {
  Name name;
  ExprPtr sequence;
};
/// `claims cell for pool slots slots`, or `claims cell for pool amount amount of slots`
struct Claim {
  Span span;
  ExprPtr cell;
  ExprPtr pool;    // Optional.
  ExprPtr slots;   // Optional.
  ExprPtr amount;  // Optional.
};
/// One item of `effects` or `predicts`.
struct Effect {
  Span span;
  ExprPtr target;
  AssignOp op{};
  ExprPtr value;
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
  std::vector<Consideration> considerations;  // Also offers; so too `combines_mean` and `weight`.
  bool combines_mean = false;
  ExprPtr inertia;
  ExprPtr hold;
  std::optional<Penalty> penalty;
  ExprPtr rest;
  ExprPtr weight;  // Not in goals.
  std::optional<Name> channel;
  bool preempts = false;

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
  ExprPtr until;  // Also work.
  ExprPtr retry;  // Also work.
  // The `do`, also of work and choices. A list is a block of Steps. Never together with `until`.
  std::optional<Block> body;

  // Offers.
  std::vector<ExprPtr> tags;
  ExprPtr slots;

  // Work and goals.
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
  FormerNames was;
};
enum class OptionKind : std::uint8_t { Goal, Choice, Work };
struct Option {
  OptionKind kind{};
  Name name;
  std::unique_ptr<Clauses> clauses;
  FormerNames was;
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

}  // namespace gai::syntax::ast
