// Topological ordering of a dependency graph, with a diagnostic for each cycle. The checker uses it for lazy
// vals, globals, actions and more.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

struct Dependency {
  size_t on;
  Span use;
};
// For each vertex, the vertices that it depends on.
using Digraph = std::vector<std::vector<Dependency>>;

struct CycleRule {
  // The diagnostic for a cycle that starts at a vertex, or null if that vertex may depend on itself.
  std::function<const source::DiagnosticKind*(size_t)> diagnostic;
  std::function<std::string(size_t)> name;
  std::string_view hint{};
};

// All vertices, each after those that it depends on, as far as cycles allow. Reports a shortest cycle of each
// strongly connected component.
std::vector<size_t> dependency_order(Context& cx, const Digraph& graph, const CycleRule& rule);

// Visits a tree from the top down.
template <typename Visit>
void for_each_node(ExprRef root, const Visit& visit) {
  if (root == nullptr) return;
  visit(*root);
  for (const ExprRef operand : root->operands) for_each_node(operand, visit);
}

}  // namespace gai::check
