// What has to hold among a brain's actions, and warnings of goals that none of them serves.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/rules/dependencies.h"
#include "compiler/check/rules/rules.h"
#include "compiler/check/steps.h"
#include "compiler/check/wording.h"
#include "runtime/abi/block.h"

namespace gai::check {
namespace {

// The writes in an action's `effects` and `predicts`.
std::vector<ExprRef> planned_writes(const Action& action) {
  std::vector<ExprRef> all;
  for (const auto* writes : {&action.effects, &action.predicts}) {
    for (const ExprRef write : *writes) {
      if (!failed(write)) all.push_back(write);
    }
  }
  return all;
}

// How deep `together` and `race` nest in the code, given that of each action. Reports where that is too deep.
int fork_depth(Context& cx, ExprRef code, const std::vector<int>& of_actions) {
  if (code == nullptr) return 0;
  int depth = code->op == Op::Perform ? of_actions[index_of(code->as<ActionId>())] : 0;
  for (const ExprRef operand : code->operands) depth = std::max(depth, fork_depth(cx, operand, of_actions));
  if (code->op != Op::Together && code->op != Op::Race) return depth;
  if (depth == abi::kDeepestBranch)
    cx.report(diag::TooMany, code->span, abi::kDeepestBranch, "levels of `together` and `race`");
  return depth + 1;
}

void check_action_cycles(Context& cx) {
  Digraph steps;
  for (const Action& action : cx.program.actions) {
    steps.emplace_back();
    for (const ExprRef call : calls_in(action.body))
      steps.back().push_back({index_of(call->as<ActionId>()), call->span});
  }
  const CycleRule rule{[](size_t) { return &diag::ActionCycle; },
                       [&](size_t i) { return cx.program.actions[static_cast<ActionId>(i)].name; }};
  std::vector<int> fork_depths(steps.size());
  for (const size_t action : dependency_order(cx, steps, rule))
    fork_depths[action] = fork_depth(cx, cx.program.actions[static_cast<ActionId>(action)].body, fork_depths);
  for (const Option& option : cx.program.options) fork_depth(cx, option.body, fork_depths);
}

void check_target_cell(Context& cx, ExprRef cell, const std::map<MemberId, Span>& planned) {
  if (cell->op == Op::Unwrap) cell = cell->operands[0];
  if (cell->op == Op::Self || cell->op == Op::Local || cell->op == Op::NamedCell) return;
  const bool is_own_var = cell->op == Op::Member && (*cell)[0].op == Op::Self &&
                          cx.program.members[cell->as<MemberId>()].kind == MemberKind::Var;
  const auto change = is_own_var ? planned.find(cell->as<MemberId>()) : planned.end();
  if (is_own_var && change == planned.end()) return;
  Report report = cx.report(diag::BadEffectTarget, cell->span);
  if (change != planned.end()) report.label(change->second, "a plan may change it here");
  report.hint("use a binding, a named cell, or a var that no plan changes");
}

void check_target_cells(Context& cx, const Class& type) {
  std::vector<ExprRef> members;
  std::map<MemberId, Span> planned;
  for (const ActionId id : type.brain.actions) {
    const Action& action = cx.program.actions[id];
    for (const ExprRef write : planned_writes(action)) {
      const ExprRef target = root_of(write->operands[0]);
      if (target->op != Op::Member) continue;
      members.push_back(target);
      if (is_plannable(action) && (*target)[0].op == Op::Self)
        planned.try_emplace(target->as<MemberId>(), target->span);
    }
  }
  for (const ExprRef member : members) check_target_cell(cx, member->operands[0], planned);
}

// The given dependencies, and all that they read through lazy vals and functions.
std::set<size_t> symbols_read(const Dependencies& dependencies, std::vector<Dependency> open) {
  std::set<size_t> seen;
  while (!open.empty()) {
    const size_t vertex = open.back().on;
    open.pop_back();
    const Global* global = dependencies.global(vertex);
    if (!seen.insert(vertex).second || (global != nullptr && global->kind != GlobalKind::Lazy)) continue;
    const auto& further = dependencies.graph()[vertex];
    open.insert(open.end(), further.begin(), further.end());
  }
  return seen;
}

// The directions in which a var changes or has to change, as bits. False counts as below true.
using Directions = unsigned;
constexpr Directions kUp = 1;
constexpr Directions kDown = 2;
constexpr Directions kBoth = kUp | kDown;
// By vertex. A prediction holds for whichever override a cell has, so versions go by their original.
using Moves = std::map<size_t, Directions>;

Directions directions_of(const Expr& write) {
  ExprRef value = write.operands[1];
  while (value->op == Op::Convert) value = value->operands[0];
  if (value->op != Op::Literal || root_of(write.operands[0]) != write.operands[0]) return kBoth;
  const auto assignment = write.as<Assignment>();
  if (const bool* truth = std::get_if<bool>(&value->detail)) return *truth ? kUp : kDown;
  const auto* whole = std::get_if<int32_t>(&value->detail);
  const auto* real = std::get_if<float>(&value->detail);
  if ((whole == nullptr || *whole <= 0) && (real == nullptr || *real <= 0)) return kBoth;
  if (assignment == Assignment::Add) return kUp;
  return assignment == Assignment::Subtract ? kDown : kBoth;
}

// Finds what can move `part` in the direction `way`. A plain var goes into `moves` with its direction, and a
// read whose direction is unknown goes into `others`.
void classify_reads(const Dependencies& dependencies, ExprRef part, Directions way, Moves& moves,
                    std::vector<Dependency>& others) {
  const auto sort = [&](size_t operand, bool is_reversed) {
    classify_reads(dependencies, part->operands[operand], is_reversed ? way ^ kBoth : way, moves, others);
  };
  const bool is_greater = part->op == Op::Greater || part->op == Op::GreaterEqual;
  const bool is_less = part->op == Op::Less || part->op == Op::LessEqual;
  if (part->op == Op::Not || part->op == Op::Convert) return sort(0, part->op == Op::Not);
  if (is_greater || is_less || part->op == Op::And || part->op == Op::Or) {
    sort(0, is_less);
    return sort(1, is_greater);
  }
  const std::vector<Dependency> uses = dependencies.uses_in(part);
  const bool is_read = uses.size() == 1 && (part->op == Op::Member || part->op == Op::Global);
  if (is_read && dependencies.graph()[uses.front().on].empty()) {
    moves[dependencies.original(uses.front().on)] |= way;
  } else {
    others.insert(others.end(), uses.begin(), uses.end());
  }
}

Moves helpful_moves(const Dependencies& dependencies, ExprRef wants) {
  Moves moves;
  std::vector<Dependency> others;
  classify_reads(dependencies, wants, kUp, moves, others);
  for (const size_t vertex : symbols_read(dependencies, std::move(others)))
    moves[dependencies.original(vertex)] = kBoth;
  return moves;
}

// What the plannable actions of one cell type change, by layer. The empty name stands for all layers.
using Changes = std::map<std::string, Moves>;

void add_changes(Changes& changes, const Action& action, const std::vector<std::string>& layers,
                 const Dependencies& dependencies) {
  for (const std::string& layer : layers) changes.try_emplace(layer);
  if (!is_plannable(action)) return;
  for (const ExprRef write : planned_writes(action)) {
    const size_t vertex =
        dependencies.original(dependencies.vertex_used_by(*root_of(write->operands[0])).value_or(0));
    changes[""][vertex] |= directions_of(*write);
    for (const std::string& layer : layers) changes[layer][vertex] |= directions_of(*write);
  }
}

Changes changes_by_layer(const Context& cx, const Class& type, const Dependencies& dependencies) {
  Changes changes{{"", {}}};
  for (const ActionId id : type.brain.actions)
    add_changes(changes, cx.program.actions[id], cx.program.actions[id].layers, dependencies);
  return changes;
}

// An offer without a layer is in all those of the goal.
Changes with_offers(const Context& cx, Changes changes, const Option& goal,
                    const Dependencies& dependencies) {
  for (const Action& action : cx.program.actions) {
    if (action.offer)
      add_changes(changes, action, action.layers.empty() ? goal.layers : action.layers, dependencies);
  }
  return changes;
}

// Whether an offer changes something that the condition reads.
bool is_served_by_offer(const Context& cx, const Moves& helpful, const Dependencies& dependencies) {
  const Moves moves = with_offers(cx, {}, {}, dependencies)[""];
  return std::ranges::any_of(helpful, [&](const auto& move) { return moves.contains(move.first); });
}

void warn_of_goal(Context& cx, const Class& type, const Option& goal, const Changes& changes,
                  const Moves& helpful, const Dependencies& dependencies) {
  bool is_touched = false;
  bool is_explained = false;
  for (const std::string& layer : goal.layers.empty() ? std::vector<std::string>{""} : goal.layers) {
    if (const auto changed = changes.find(layer); changed != changes.end()) {
      for (const auto& [vertex, ways] : helpful) {
        const auto moved = changed->second.find(vertex);
        is_touched |= moved != changed->second.end();
        is_explained |= moved != changed->second.end() && (moved->second & ways) != 0;
      }
      continue;
    }
    std::vector<std::string> known;
    for (const auto& entry : changes) known.push_back(entry.first);
    cx.report(diag::EmptyLayer, goal.span, layer, type.name).suggest(layer, std::span(known).subspan(1));
    is_explained = true;
  }
  if (is_explained) return;
  const char* hint = goal.layers.empty()
                         ? "a plan uses only actions without parameters"
                         : "a plan uses only actions without parameters that are in the goal's layer";
  if (!goal.name.empty() && !takes_offers(goal) && is_served_by_offer(cx, helpful, dependencies))
    hint = "an offer changes it, but a goal plans with offers only if it has `accepts` or `range`";
  Report report = goal.name.empty() ? cx.report(diag::AchieveOutOfReach, goal.span, type.name)
                                    : cx.report(diag::GoalOutOfReach, goal.span, type.name, goal.name);
  report
      .label(goal.wants->span, is_touched ? "`effects` and `predicts` only lead away from this"
                                          : "no `effects` or `predicts` change what this reads")
      .hint(hint);
}

// Each `achieve` in the type's own code, as a goal without a name.
std::vector<Option> achievements_of(const Context& cx, const Class& type) {
  std::vector<Option> goals;
  const auto add = [&](const Expr& node) {
    if (node.op == Op::Achieve) goals.push_back({.name = "", .span = node.span, .wants = node.operands[0]});
  };
  for (const ActionId id : type.brain.actions) for_each_node(cx.program.actions[id].body, add);
  for (const OptionId id : type.brain.options) for_each_node(cx.program.options[id].body, add);
  return goals;
}

}  // namespace

void check_actions(Context& cx) {
  check_action_cycles(cx);
  for (const Class& type : cx.program.classes) check_target_cells(cx, type);
}

void warn_of_idle_goals(Context& cx) {
  const Dependencies dependencies(cx.program);
  int64_t reads_left = 2'000'000;  // Goals that read more than that are too large to compile anyway.
  for (const Class& type : cx.program.classes) {
    if (type.is_behaviour) continue;
    const Changes changes = changes_by_layer(cx, type, dependencies);
    std::vector<Option> goals = achievements_of(cx, type);
    for (const OptionId id : type.brain.options) {
      if (cx.program.options[id].kind == OptionKind::Goal) goals.push_back(cx.program.options[id]);
    }
    for (const Option& goal : goals) {
      const Moves helpful = helpful_moves(dependencies, goal.wants);
      if (takes_offers(goal)) {
        warn_of_goal(cx, type, goal, with_offers(cx, changes, goal, dependencies), helpful, dependencies);
      } else {
        warn_of_goal(cx, type, goal, changes, helpful, dependencies);
      }
      if ((reads_left -= std::ssize(helpful)) < 0) return;
    }
  }
}

}  // namespace gai::check
