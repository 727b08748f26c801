#include "tools/graphviz/state.h"

namespace gai::tools::graphviz {

std::set<StateId> state_read_by(const check::Program& program, const check::Expr* code) {
  using check::Op;
  std::set<StateId> read;
  std::set<const check::Expr*> seen;
  for (std::vector<const check::Expr*> due{code}; !due.empty();) {
    const check::Expr* expr = due.back();
    due.pop_back();
    if (expr == nullptr || !seen.insert(expr).second) continue;
    due.insert(due.end(), expr->operands.begin(), expr->operands.end());
    if (expr->op == Op::Call) due.push_back(program.functions[expr->as<check::FunctionId>()].body);
    if (expr->op == Op::Member) {
      const auto id = expr->as<check::MemberId>();
      const check::MemberId version = version_read(program, *expr);
      if (version == program.members[id].any_version)
        due.push_back(program.members[version].value);
      else if (!program.members[id].is_const)
        read.insert(version);
    }
    if (expr->op == Op::Graph) read.insert(expr->as<check::GraphCall>().graph);
    if (expr->op == Op::Global &&
        program.globals[expr->as<check::GlobalId>()].kind != check::GlobalKind::Const) {
      read.insert(expr->as<check::GlobalId>());
    }
  }
  return read;
}

State state_of(const check::Program& program, StateId id) {
  if (const auto* graph = std::get_if<check::GraphId>(&id))
    return {program.graphs[*graph].name, {}, "graph", Shape::Graph};
  if (const auto* global_id = std::get_if<check::GlobalId>(&id)) {
    const check::Global& global = program.globals[*global_id];
    const bool is_lazy = global.kind == check::GlobalKind::Lazy;
    return {global.name,
            {},
            type_name(program, global.type),
            is_lazy ? Shape::Derived : Shape::Stored,
            is_lazy ? global.value : nullptr};
  }
  const check::Member& member = program.members[std::get<check::MemberId>(id)];
  State state{member.name, program.classes[member.owner].name, type_name(program, member.type), Shape::Stored,
              member.value};
  // An override has its owner's name in front already.
  if (state.name.starts_with(state.owner + ".")) state.name.erase(0, state.owner.size() + 1);
  if (member.kind == check::MemberKind::Lazy) state.shape = Shape::Derived;
  if (member.kind == check::MemberKind::Result) state.shape = Shape::Result;
  if (member.kind == check::MemberKind::Fact) state.shape = Shape::Fact;
  return state;
}

}  // namespace gai::tools::graphviz
