#include "tools/explore/script_facts.h"

#include <algorithm>

#include "compiler/check/digraph.h"
#include "compiler/driver/program.h"

namespace gai::tools::explore {
namespace {

using check::Op;

bool is_lasting(const gai_program& program, const check::Action& action) {
  if (!program.sources.path(action.span.file).starts_with("std.")) return false;
  bool has_done = false;
  for (const check::Expr* hook : {action.hooks.start, action.hooks.tick}) {
    if (hook != nullptr)
      check::for_each_node(hook, [&](const check::Expr& node) { has_done |= node.op == Op::Done; });
  }
  return action.until != nullptr && action.until->op == Op::Literal && !action.until->as<bool>() && !has_done;
}

}  // namespace

std::set<std::pair<std::string, std::string>> lasting_actions(const gai_program& program) {
  const check::Program& checked = *program.checked;
  std::vector<check::ActionId> offers = checked.actions.ids();
  std::erase_if(offers, [&](check::ActionId id) { return !checked.actions[id].offer; });

  std::set<std::pair<std::string, std::string>> lasting;
  std::set<std::pair<std::string, std::string>> ending;
  for (const check::ClassId type : checked.classes.ids()) {
    // Any cell may come to run any offer.
    for (const std::vector<check::ActionId>& actions : {checked.classes[type].brain.actions, offers}) {
      for (const check::ActionId id : actions) {
        const check::Action& action = checked.actions[id];
        if (!action.is_replaced)
          (is_lasting(program, action) ? lasting : ending).emplace(checked.classes[type].name, action.name);
      }
    }
  }
  std::erase_if(lasting, [&](const auto& key) { return ending.contains(key); });
  return lasting;
}

bool hides_function(const gai_program& program, std::string_view name) {
  return std::ranges::any_of(program.checked->functions.ids(), [&](check::FunctionId id) {
    const check::Function& function = program.checked->functions[id];
    const std::string& file = program.sources.path(function.span.file);
    if (function.owner || file == "std.explore") return false;
    // A private name, or one in a module, has a prefix, and counts only in its own file.
    return function.name == name ||
           (file == program.origin.path && program.sources.text(function.span) == name);
  });
}

}  // namespace gai::tools::explore
