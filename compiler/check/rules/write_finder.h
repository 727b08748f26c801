// Finds the writes of a piece of cell code, with those of the functions that it calls.
#pragma once

#include "compiler/check/rules/aliases.h"
#include "compiler/check/rules/dependencies.h"

namespace gai::check {

struct Condition {
  ExprRef test;
  bool holds;
};

struct FoundWrite {
  ExprRef write;
  size_t variable;  // its number in Dependencies
  bool is_own;      // to the running cell, so it lands before all other writes
  bool erases;      // it is a `=` that reads its place
  std::vector<Condition> conditions;
};

// Whether two places, or a place and a read, may have a part in common. They start from one variable.
bool may_overlap(ExprRef a, ExprRef b);

class WriteFinder {
 public:
  WriteFinder(const Program& program, const Dependencies& dependencies, const Aliases& aliases)
      : program_(program), dependencies_(dependencies), aliases_(aliases) {}

  const std::vector<FoundWrite>& writes_of(ExprRef block);

 private:
  // A script so large that it passes this gets only some of its warnings.
  bool is_exhausted(int depth) { return --nodes_left_ < 0 || depth > 400; }

  void visit(ExprRef node, std::vector<FoundWrite>& found, int depth);
  static bool leaves(const Expr& branch);
  void assume(ExprRef test, bool holds);
  void add(ExprRef write, std::vector<FoundWrite>& found);
  // Also through locals, and through the running cell's lazy vals and functions.
  bool reads(ExprRef value, ExprRef place, int depth);

  const Program& program_;
  const Dependencies& dependencies_;
  const Aliases& aliases_;
  std::map<ExprRef, std::vector<FoundWrite>> writes_;
  std::vector<Condition> conditions_;
  std::set<const Function*> called_;
  std::set<ExprRef> followed_;
  int64_t nodes_left_ = 2'000'000;
};

}  // namespace gai::check
