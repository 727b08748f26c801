// Tells whether two expressions in one piece of cell code must have the same value. The world is frozen while
// that code runs, so they do if they are built alike and draw no random number. A local that was declared
// with `let` counts as the expression that it names.
#pragma once

#include "compiler/check/rules/randomness.h"

namespace gai::check {

// `[]` or `[:]`
bool is_empty_literal(const Expr& node);

bool are_different_constants(const Expr& a, const Expr& b);

class Aliases {
 public:
  explicit Aliases(const Program& program);

  // Takes in the locals of code that was made after the constructor ran.
  void learn(ExprRef code);
  bool draws_in_iteration(ExprRef code) const { return randomness_.is_random(code); }

  // Null for a local that can change, or that no `let` declares.
  ExprRef initial_value(LocalId local) const;
  // What a local names, if evaluating that again would give the same. Otherwise `value` itself.
  ExprRef resolved(ExprRef value) const;
  // Conversions, `!`, `?.` and `?? []` make no difference, so a read matches the place that it reads.
  bool are_same(ExprRef a, ExprRef b) const;
  // Whether the node stands for `x?.y` or `x ?? []`.
  bool is_fallback_to_empty(const Expr& node) const;

 private:
  void note_declaration(const Expr& node);
  bool is_repeatable(ExprRef value, bool may_read_vars) const;
  ExprRef stripped(ExprRef value) const;
  bool match(ExprRef a, ExprRef b, int& nodes_left) const;

  const Program& program_;
  Randomness randomness_;
  std::map<LocalId, ExprRef> declarations_;  // the Let or IfLet of each local that cannot change
};

}  // namespace gai::check
