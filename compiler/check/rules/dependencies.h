// What each global, member and function reads or calls, as one graph.
#pragma once

#include "compiler/check/digraph.h"

namespace gai::check {

// Its things are the globals, then the members, then the functions.
class Dependencies {
 public:
  explicit Dependencies(const Program& program);

  const Digraph& graph() const { return graph_; }
  std::optional<size_t> thing_used_by(const Expr& node) const;
  std::vector<Dependency> uses_in(ExprRef code) const;

  // Null for a thing of another kind.
  const Global* global(size_t thing) const;
  const Member* member(size_t thing) const;
  const Function* function(size_t thing) const;
  const std::string& name(size_t thing) const;
  // The body of a function or a lazy val. Null for what is stored, as reading that runs nothing.
  ExprRef code_run_by_use(size_t thing) const;

 private:
  const Program& program_;
  size_t first_member_;
  size_t first_function_;
  Digraph graph_;
};

}  // namespace gai::check
