#include "compiler/check/rules/randomness.h"

namespace gai::check {

Randomness::Randomness(const Program& program, Period period)
    : dependencies_(program), is_random_(dependencies_.graph().size()) {
  std::vector<std::vector<size_t>> users(is_random_.size());
  std::vector<size_t> pending;
  for (size_t vertex = 0; vertex < is_random_.size(); ++vertex) {
    if (period == Period::WithinIteration && dependencies_.function(vertex) == nullptr) continue;
    const ExprRef code = dependencies_.code_run_by_use(vertex);
    if (code == nullptr) continue;
    for (const Dependency& used : dependencies_.graph()[vertex]) users[used.on].push_back(vertex);
    if (is_random(code)) pending.push_back(vertex);
  }
  while (!pending.empty()) {
    const size_t vertex = pending.back();
    pending.pop_back();
    if (is_random_[vertex]) continue;
    is_random_[vertex] = true;
    pending.insert(pending.end(), users[vertex].begin(), users[vertex].end());
  }
}

bool Randomness::is_random(ExprRef code) const {
  bool found = false;
  for_each_node(code, [&](const Expr& node) {
    const std::optional<size_t> vertex = dependencies_.vertex_used_by(node);
    found |= node.has(kDraws) || (vertex && is_random_[*vertex]);
  });
  return found;
}

}  // namespace gai::check
