#include "compiler/lower/nearby_vars.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// With the kernel for one row, which runs on the same copies where a lane gives up.
std::vector<InstanceId> nearby_functions(const CellCode& code) {
  std::vector<InstanceId> functions;
  if (code.needs_nearby_cells) {
    functions = {code.kernel.value(), code.lane_kernel.value()};
    for (const auto& [member, lazy] : code.lane_lazies) functions.push_back(lazy);
  }
  if (!code.brain) return functions;
  for (const OptionCode& option : code.brain->options) {
    if (option.score_ahead) functions.push_back(*option.score_ahead);
  }
  return functions;
}

}  // namespace

std::set<MemberId> find_nearby_vars(const ir::Module& module, const CellCode& code) {
  std::vector<InstanceId> unread = nearby_functions(code);
  std::set<InstanceId> seen;
  std::set<MemberId> members;
  const auto note = [&](const Expr& node) {
    if (node.op == Op::Member || node.op == Op::Given) {
      if (const auto* member = std::get_if<MemberId>(&node.detail)) members.insert(*member);
    }
    if (const auto* callee = std::get_if<InstanceId>(&node.detail)) unread.push_back(*callee);
    if (const auto* callees = std::get_if<Callees>(&node.detail))
      unread.insert(unread.end(), callees->begin(), callees->end());
    return false;
  };
  while (!unread.empty()) {
    const InstanceId id = unread.back();
    unread.pop_back();
    if (seen.insert(id).second) any_node(*module.functions[id].body, note);
  }
  return members;
}

}  // namespace gai::lower
