#include "compiler/lower/nearby_rows.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// What some functions do, with all that they call.
struct Reach {
  std::set<MemberId> members{};
  bool has_query = false;
};

Reach reach_of(const ir::Module& module, std::vector<InstanceId> unread) {
  Reach reach;
  std::set<InstanceId> seen;
  const auto note = [&](const Expr& node) {
    reach.has_query |= node.is(Builtin::Within);
    if (const auto* member = std::get_if<MemberId>(&node.detail)) reach.members.insert(*member);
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
  return reach;
}

std::vector<InstanceId> kernel_functions(const CellCode& code) {
  std::vector<InstanceId> functions;
  if (code.kernel) functions.push_back(*code.kernel);
  if (code.lane_kernel) functions.push_back(*code.lane_kernel);
  for (const auto& [member, lazy] : code.lane_lazies) functions.push_back(lazy);
  return functions;
}

std::vector<InstanceId> scoring_functions(const CellCode& code) {
  std::vector<InstanceId> functions;
  if (!code.brain) return functions;
  for (const OptionCode& option : code.brain->options) {
    if (option.score_ahead) functions.push_back(*option.score_ahead);
  }
  return functions;
}

}  // namespace

void plan_nearby_rows(const Plan& plan, const ir::Module& module, const CellType& type, CellCode& code) {
  const std::optional<MemberId> position = position_of(plan.program, type.id);
  if (!position) return;
  code.nearby_vars = reach_of(module, scoring_functions(code)).members;
  Reach kernel = reach_of(module, kernel_functions(code));
  if (!kernel.has_query || !can_run_on_nearby_rows(type)) return;
  if (code.row_order == abi::RowOrder::Spawn) code.row_order = abi::RowOrder::NearbyIfLarge;
  code.nearby_vars.merge(kernel.members);
  code.nearby_vars.insert(*position);
}

}  // namespace gai::lower
