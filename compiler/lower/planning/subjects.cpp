#include "compiler/lower/planning/subjects.h"

#include <utility>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

std::optional<Subject> subject_of(const Program& program, const Expr& node) {
  if (node.op == Op::Member) return Subject{false, index_of(node.as<MemberId>())};
  if (node.op == Op::Global && program.globals[node.as<GlobalId>()].kind != GlobalKind::Const) {
    return Subject{true, index_of(node.as<GlobalId>())};
  }
  if (!node.has(kReadsPositions)) return std::nullopt;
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
  return program.members[member.any_version.value_or(subject.member())].value;
}

const Expr* definition_read(const Program& program, const Expr& read) {
  return read.op == Op::Member ? value_read(program, read)
                               : definition_of(program, *subject_of(program, read));
}

bool is_fact(const Program& program, Subject subject) {
  return !subject.is_global && program.members[subject.member()].kind == MemberKind::Fact;
}

Subjects SubjectFinder::more_in(const Expr& code) {
  Subjects found;
  std::vector<const Expr*> open{&code};
  while (!open.empty()) {
    const Expr& node = *open.back();
    open.pop_back();
    meter_();
    if (const auto subject = subject_of(plan_.program, node)) found.insert(*subject);
    open.insert(open.end(), node.operands.begin(), node.operands.end());
    const Expr* definition = plan_.analysis.definition(node);
    if (definition != nullptr && entered_.insert(definition).second) open.push_back(definition);
  }
  return found;
}

bool ChangeDependence::reads_changed(const Expr& node) const {
  const std::optional<Subject> subject = subject_of(plan_->program, node);
  return subject && changes(*subject);
}

bool ChangeDependence::reaches(const Expr& code) const {
  return any_node(code, [&](const Expr& node) {
    if (reads_changed(node)) return true;
    const Expr* definition = plan_->analysis.definition(node);
    if (definition == nullptr) return false;
    if (!definitions_.contains(definition)) learn_definitions_from(*definition);
    return definitions_.at(definition);
  });
}

// Functions may call each other in circles, so the answers spread back from those that read a change.
void ChangeDependence::learn_definitions_from(const Expr& first) const {
  std::map<const Expr*, std::vector<const Expr*>> users;
  std::vector<const Expr*> reached;
  definitions_.emplace(&first, false);
  for (std::vector<const Expr*> open{&first}; !open.empty();) {
    const Expr* user = open.back();
    open.pop_back();
    const bool is_reached = any_node(*user, [&](const Expr& node) {
      if (reads_changed(node)) return true;
      const Expr* used = plan_->analysis.definition(node);
      if (used == nullptr) return false;
      const auto [known, is_new] = definitions_.try_emplace(used, false);
      if (is_new) open.push_back(used);
      users[used].push_back(user);
      return known->second;
    });
    if (is_reached) reached.push_back(user);
  }
  while (!reached.empty()) {
    const Expr* used = reached.back();
    reached.pop_back();
    if (!std::exchange(definitions_[used], true)) std::ranges::copy(users[used], std::back_inserter(reached));
  }
}

}  // namespace gai::lower
