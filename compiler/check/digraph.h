// Orders things that depend on each other, and finds the circles among them.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

struct Dependency {
  size_t on;
  Span use;
};
// For each thing, what it depends on.
using Digraph = std::vector<std::vector<Dependency>>;

struct CycleRule {
  // Of the cycle that starts at a thing. Null if that thing may depend on itself.
  std::function<const source::DiagnosticKind*(size_t)> diagnostic;
  std::function<std::string(size_t)> name;
  std::string_view hint{};
};

// Everything, each after what it depends on but for cycles. Reports a shortest cycle of each tangle.
std::vector<size_t> dependency_order(Context& cx, const Digraph& graph, const CycleRule& rule);

// Visits a tree from the top down.
template <typename Visit>
void for_each_node(ExprRef root, const Visit& visit) {
  if (root == nullptr) return;
  visit(*root);
  for (const ExprRef operand : root->operands) for_each_node(operand, visit);
}

}  // namespace gai::check
