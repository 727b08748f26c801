// The dependency graph of a program: an edge leads from each global, member and function to those that its
// code reads or calls. Rules use it to find cycles, and to follow reads through lazy vals and functions.
#pragma once

#include "compiler/check/digraph.h"

namespace gai::check {

// The vertices are numbered with the globals first, then the members, then the functions.
class Dependencies {
 public:
  explicit Dependencies(const Program& program);

  const Digraph& graph() const { return graph_; }
  std::optional<size_t> vertex_used_by(const Expr& node) const;
  std::vector<Dependency> uses_in(ExprRef code) const;

  // The member that a vertex is a version of, or else the vertex itself.
  size_t original(size_t vertex) const;

  // These return null for a vertex of another kind.
  const Global* global(size_t vertex) const;
  const Member* member(size_t vertex) const;
  const Function* function(size_t vertex) const;
  const std::string& name(size_t vertex) const;
  // The body of a function or a lazy val. Null for what is stored, as reading that runs nothing.
  ExprRef code_run_by_use(size_t vertex) const;

 private:
  const Program& program_;
  size_t first_member_;
  size_t first_function_;
  Digraph graph_;
  std::map<size_t, size_t> originals_;  // by version
};

}  // namespace gai::check
