#include "compiler/lower/passes/lane_cost.h"

#include <algorithm>
#include <span>

#include "compiler/lower/kernel.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// Code that runs for each lane in turn gains nothing, so there must be this much work beside each piece of
// it.
constexpr uint32_t kWorkForEachScalarCall = 12;

// Whether the node only arranges other code, and costs nothing itself.
bool is_scaffolding(const Expr& code) {
  return code.op == Op::IfAnyLane || code.op == Op::Returnable || code.op == Op::Speculate ||
         code.op == Op::Given;
}

}  // namespace

bool LaneCost::add(const Expr& code) {
  size_ += is_scaffolding(code) ? 0 : 1;
  if (code.op == Op::GiveUp) return false;
  if (code.op == Op::PerLane || code.op == Op::Defer) {
    ++scalar_calls_;
    const std::span inputs = std::span(code.operands).first(code.operands.size() - 1);
    return std::ranges::all_of(inputs, [&](const Expr* let) { return add((*let)[0]); });
  }
  if (code.has(kBranches) && code.op != Op::For && code.op != Op::While) {
    bool some_branch_passes = code.operands.size() == 2;
    for (size_t i = 1; i < code.operands.size(); ++i) some_branch_passes |= add(code[i]);
    return add(code[0]) && some_branch_passes;
  }
  bool passes = true;
  bool may_have_left = false;
  for (const Expr* operand : code.operands) {
    passes &= add(*operand) || may_have_left;
    may_have_left |= code.op == Op::Block && may_jump(*operand);
  }
  // These give up only for the cells that go on to use them.
  return passes || code.op == Op::Speculate;
}

bool LaneCost::pays() const {
  return size_ <= kLargestLanes && size_ >= scalar_calls_ * kWorkForEachScalarCall;
}

}  // namespace gai::lower
