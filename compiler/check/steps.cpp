#include "compiler/check/steps.h"

#include <algorithm>

#include "compiler/check/digraph.h"

namespace gai::check {

bool has_steps(const Expr& code) {
  return code.is(Family::Step) ||
         std::ranges::any_of(code.operands, [](const Expr* operand) { return has_steps(*operand); });
}

std::vector<const Expr*> calls_in(const Expr* body) {
  std::vector<const Expr*> calls;
  for_each_node(body, [&](const Expr& node) {
    if (node.op == Op::Perform) calls.push_back(&node);
  });
  return calls;
}

bool has_simple_operands(const Expr& step) {
  bool is_simple = true;
  for_each_node(&step, [&](const Expr& node) { is_simple &= !node.has(kJumps) && node.op != Op::Assign; });
  return is_simple;
}

const Expr* opening_call(const Expr* body) {
  if (body == nullptr) return nullptr;
  if (body->op == Op::Block) {
    const auto first = std::ranges::find_if(body->operands, [](const Expr* statement) {
      return statement->op != Op::Commit && statement->op != Op::OnExit;
    });
    return first == body->operands.end() ? nullptr : opening_call(*first);
  }
  return body->op == Op::Perform && has_simple_operands(*body) ? body : nullptr;
}

const Expr* only_call(const Expr* body) {
  if (body == nullptr || body->op != Op::Block) return opening_call(body);
  return body->operands.size() == 1 ? only_call(body->operands.front()) : nullptr;
}

}  // namespace gai::check
