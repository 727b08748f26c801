// Which definition of an overridden member a piece of typed code gets.
#include "compiler/check/program.h"

namespace gai::check {

MemberId version_in(const Program& program, ClassId type, MemberId member) {
  const auto& versions = program.members[member].versions;
  const auto found = versions.find(type);
  return found == versions.end() ? member : found->second;
}

// Code in which `self` has a behaviour's type runs only in cells that override nothing that it reads.
MemberId version_read(const Program& program, const Expr& read) {
  const auto id = read.as<MemberId>();
  const Member& member = program.members[id];
  if (member.versions.empty()) return id;
  const Expr* cell = read.operands[0];
  while (cell->op == Op::Convert && (*cell)[0].type->is(TypeKind::Class)) cell = cell->operands[0];
  const bool is_known = cell->type->is(TypeKind::Class) &&
                        (cell->op == Op::Self || !program.classes[cell->type->class_id()].is_behaviour);
  return is_known ? version_in(program, cell->type->class_id(), id) : member.any_version.value_or(id);
}

const Expr* value_read(const Program& program, const Expr& read) {
  return program.members[version_read(program, read)].value;
}

const Expr* case_for(const Expr& type_switch, ClassId type) {
  const Expr* rest = &type_switch;
  for (; rest->op == Op::If; rest = rest->operands[2]) {
    if ((*rest)[0].as<TypeRef>()->class_id() == type) return rest->operands[1];
  }
  return rest;
}

}  // namespace gai::check
