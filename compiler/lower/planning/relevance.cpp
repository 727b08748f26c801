#include "compiler/lower/planning/relevance.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

bool writes_own_cell(const Expr* write) {
  const Expr& root = root_of((*write)[0]);
  return root.op == Op::Member && is_self(root[0]);
}

bool may_plan_with(const Action& action, const Option& goal) {
  if (!is_plannable(action) || (action.offer && !takes_offers(goal))) return false;
  if (action.offer && action.layers.empty()) return true;
  return goal.layers.empty() || std::ranges::find_first_of(action.layers, goal.layers) != action.layers.end();
}

}  // namespace

// As in the real world, a cell's own writes land first, which shows where `other` is that cell.
std::vector<const Expr*> planned_writes(const Action& action) {
  std::vector<const Expr*> writes;
  std::ranges::copy_if(action.effects, std::back_inserter(writes), writes_own_cell);
  std::ranges::remove_copy_if(action.effects, std::back_inserter(writes), writes_own_cell);
  writes.insert(writes.end(), action.predicts.begin(), action.predicts.end());
  return writes;
}

ActionIndex::ActionIndex(const Plan& plan, ir::Module& module, ClassId type,
                         const std::vector<TakenOffer>& offers)
    : plan_(plan) {
  for (const ActionId id : plan.program.classes[type].brain.actions)
    actions_.push_back(&plan.program.actions[id]);
  for (const TakenOffer taken : offers) {
    const auto number = static_cast<uint32_t>(actions_.size());
    actions_.push_back(&offers_.emplace_back(WorkerView(module, taken, type).as_action(number)));
  }
  for (uint32_t number = 0; number < actions_.size(); ++number) {
    for (const Expr* write : planned_writes(action(number))) {
      writers_.insert({target_of(plan.program, *write), {number, write}});
      has_parameters_ |= !is_plannable(action(number));
    }
  }
}

uint32_t ActionIndex::unplanned_writer(const Option& goal, Subject subject,
                                       std::optional<bool> wanted) const {
  for (auto [entry, end] = writers_.equal_range(subject); entry != end; ++entry) {
    const auto [number, write] = entry->second;
    const bool is_opposite = wanted && (*write)[1].op == Op::Literal && (*write)[1].as<bool>() != *wanted;
    if (!is_opposite && !may_plan_with(action(number), goal)) return number + 1;
  }
  return 0;
}

// Works back from the goal, breadth first.
Relevance ActionIndex::relevant_to(const Option& goal, const Meter& meter) const {
  Relevance relevance;
  SubjectFinder finder(plan_, meter);
  Subjects seen;
  const auto need = [&](const Expr* code) {
    if (code == nullptr) return;
    for (const Subject subject : finder.more_in(*code)) {
      if (seen.insert(subject).second) relevance.needed.push_back(subject);
    }
  };
  need(goal.wants);
  for (size_t next = 0; next < relevance.needed.size(); ++next) {
    for (auto [entry, end] = writers_.equal_range(relevance.needed[next]); entry != end; ++entry) {
      const auto [number, write] = entry->second;
      meter();
      if (!may_plan_with(action(number), goal)) continue;
      const auto [writes, is_new] = relevance.writes.try_emplace(number);
      if (is_new) {
        need(action(number).requirement);
        need(action(number).cost);
      }
      writes->second.insert(write);
      need(write);
    }
  }
  return relevance;
}

}  // namespace gai::lower
