#include "compiler/check/rules/dependencies.h"

#include "compiler/check/rules/rules.h"

namespace gai::check {

Dependencies::Dependencies(const Program& program)
    : program_(program),
      first_member_(program.globals.size()),
      first_function_(first_member_ + program.members.size()) {
  for (const Global& global : program.globals) graph_.push_back(uses_in(global.value));
  for (const Member& member : program.members) graph_.push_back(uses_in(member.value));
  for (const Function& function : program.functions) graph_.push_back(uses_in(function.body));
  for (const MemberId id : program.members.ids()) {
    const auto add = [&](MemberId version) {
      originals_[first_member_ + index_of(version)] = first_member_ + index_of(id);
    };
    const Member& member = program.members[id];
    for (const auto& entry : member.versions) add(entry.second);
    if (member.any_version) add(*member.any_version);
  }
}

size_t Dependencies::original(size_t vertex) const {
  const auto found = originals_.find(vertex);
  return found == originals_.end() ? vertex : found->second;
}

std::optional<size_t> Dependencies::vertex_used_by(const Expr& node) const {
  switch (node.op) {
    case Op::Global: return index_of(node.as<GlobalId>());
    case Op::Member: return first_member_ + index_of(version_read(program_, node));
    case Op::Call: return first_function_ + index_of(node.as<FunctionId>());
    default: break;
  }
  // Spatial queries read the `pos` of the cells that they look for.
  if (!node.has(kReadsPositions)) return std::nullopt;
  const TypeRef found = node.type->element;
  if (found == nullptr || !found->is(TypeKind::Class)) return std::nullopt;
  for (const MemberId id : program_.classes[found->class_id()].members) {
    if (program_.members[id].name == "pos") return first_member_ + index_of(id);
  }
  return std::nullopt;
}

std::vector<Dependency> Dependencies::uses_in(ExprRef code) const {
  std::vector<Dependency> uses;
  for_each_node(code, [&](const Expr& node) {
    if (const auto vertex = vertex_used_by(node)) uses.push_back({*vertex, node.span});
  });
  return uses;
}

const Global* Dependencies::global(size_t vertex) const {
  return vertex < first_member_ ? &program_.globals[static_cast<GlobalId>(vertex)] : nullptr;
}

const Member* Dependencies::member(size_t vertex) const {
  const bool is_member = vertex >= first_member_ && vertex < first_function_;
  return is_member ? &program_.members[static_cast<MemberId>(vertex - first_member_)] : nullptr;
}

const Function* Dependencies::function(size_t vertex) const {
  return vertex >= first_function_ ? &program_.functions[static_cast<FunctionId>(vertex - first_function_)]
                                   : nullptr;
}

ExprRef Dependencies::code_run_by_use(size_t vertex) const {
  if (const Global* found = global(vertex)) return found->kind == GlobalKind::Lazy ? found->value : nullptr;
  if (const Member* found = member(vertex)) return found->value;
  return function(vertex)->body;
}

const std::string& Dependencies::name(size_t vertex) const {
  if (const Global* found = global(vertex)) return found->name;
  if (const Member* found = member(vertex)) return found->name;
  return function(vertex)->name;
}

void check_value_cycles(Context& cx) {
  const Dependencies dependencies(cx.program);
  const auto is_stored = [&](size_t vertex) {
    const Global* global = dependencies.global(vertex);
    return global != nullptr && global->kind != GlobalKind::Lazy;
  };
  const auto diagnostic = [&](size_t vertex) -> const source::DiagnosticKind* {
    if (is_stored(vertex)) return &diag::ValueCycle;
    return dependencies.global(vertex) != nullptr || dependencies.member(vertex) != nullptr ? &diag::LazyCycle
                                                                                            : nullptr;
  };
  const CycleRule rule{diagnostic, [&](size_t vertex) { return dependencies.name(vertex); }};
  for (const size_t vertex : dependency_order(cx, dependencies.graph(), rule)) {
    if (is_stored(vertex)) cx.program.global_order.push_back(static_cast<GlobalId>(vertex));
  }
}

}  // namespace gai::check
