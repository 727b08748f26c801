#include "compiler/lower/planning/subjects.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

std::optional<Subject> subject_of(const Program& program, const Expr& node) {
  if (node.op == Op::Member) return Subject{false, index_of(node.as<MemberId>())};
  if (node.op == Op::Global && program.globals[node.as<GlobalId>()].kind != GlobalKind::Const) {
    return Subject{true, index_of(node.as<GlobalId>())};
  }
  if (!node.is(Builtin::Within) && !node.is(Builtin::Nearest)) return std::nullopt;
  const std::optional<ClassId> queried = queried_class(node);
  const std::optional<MemberId> position = queried ? position_of(program, *queried) : std::nullopt;
  return position ? std::optional(Subject{false, index_of(*position)}) : std::nullopt;
}

Subject target_of(const Program& program, const Expr& write) {
  return subject_of(program, root_of(write[0])).value_or(Subject{});
}

TypeRef type_of(const Program& program, Subject subject) {
  return subject.is_global ? program.globals[subject.global()].type : program.members[subject.member()].type;
}

const Expr* definition_of(const Program& program, Subject subject) {
  if (subject.is_global) {
    const Global& global = program.globals[subject.global()];
    return global.kind == GlobalKind::Lazy ? global.value : nullptr;
  }
  const Member& member = program.members[subject.member()];
  return is_derived(member) ? member.value : nullptr;
}

bool is_fact(const Program& program, Subject subject) {
  return !subject.is_global && program.members[subject.member()].kind == MemberKind::Fact;
}

Subjects subjects_in(const Plan& plan, const Expr& code) {
  Subjects found;
  std::set<const Expr*> entered;
  std::vector<const Expr*> open{&code};
  while (!open.empty()) {
    const Expr& node = *open.back();
    open.pop_back();
    if (const auto subject = subject_of(plan.program, node)) found.insert(*subject);
    open.insert(open.end(), node.operands.begin(), node.operands.end());
    const Expr* definition = plan.analysis.definition(node);
    if (definition != nullptr && entered.insert(definition).second) open.push_back(definition);
  }
  return found;
}

bool Influence::reaches(const Expr& code) const {
  return any_node(code, [&](const Expr& node) {
    const std::optional<Subject> subject = subject_of(plan_->program, node);
    if (subject && changes(*subject)) return true;
    const Expr* definition = plan_->analysis.definition(node);
    return definition != nullptr && reaches_definition(*definition);
  });
}

bool Influence::reaches_definition(const Expr& definition) const {
  const auto [known, is_new] = definitions_.try_emplace(&definition, false);
  if (is_new) {
    known->second =
        std::ranges::any_of(subjects_in(*plan_, definition), [&](Subject read) { return changes(read); });
  }
  return known->second;
}

}  // namespace gai::lower
