#include "compiler/check/rules/randomness.h"

namespace gai::check {

Randomness::Randomness(const Program& program, Period period)
    : dependencies_(program), is_random_(dependencies_.graph().size()) {
  std::vector<std::vector<size_t>> users(is_random_.size());
  std::vector<size_t> pending;
  for (size_t thing = 0; thing < is_random_.size(); ++thing) {
    if (period == Period::WithinIteration && dependencies_.function(thing) == nullptr) continue;
    const ExprRef code = dependencies_.code_run_by_use(thing);
    if (code == nullptr) continue;
    for (const Dependency& used : dependencies_.graph()[thing]) users[used.on].push_back(thing);
    if (is_random(code)) pending.push_back(thing);
  }
  while (!pending.empty()) {
    const size_t thing = pending.back();
    pending.pop_back();
    if (is_random_[thing]) continue;
    is_random_[thing] = true;
    pending.insert(pending.end(), users[thing].begin(), users[thing].end());
  }
}

bool Randomness::is_random(ExprRef code) const {
  bool found = false;
  for_each_node(code, [&](const Expr& node) {
    const std::optional<size_t> thing = dependencies_.thing_used_by(node);
    found |= node.has(kDraws) || (thing && is_random_[*thing]);
  });
  return found;
}

}  // namespace gai::check
