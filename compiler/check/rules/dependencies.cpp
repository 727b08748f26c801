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
}

std::optional<size_t> Dependencies::thing_used_by(const Expr& node) const {
  switch (node.op) {
    case Op::Global: return index_of(node.as<GlobalId>());
    case Op::Member: return first_member_ + index_of(node.as<MemberId>());
    case Op::Call: return first_function_ + index_of(node.as<FunctionId>());
    default: break;
  }
  // These go by the `pos` of what they look for.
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
    if (const auto thing = thing_used_by(node)) uses.push_back({*thing, node.span});
  });
  return uses;
}

const Global* Dependencies::global(size_t thing) const {
  return thing < first_member_ ? &program_.globals[static_cast<GlobalId>(thing)] : nullptr;
}

const Member* Dependencies::member(size_t thing) const {
  const bool is_member = thing >= first_member_ && thing < first_function_;
  return is_member ? &program_.members[static_cast<MemberId>(thing - first_member_)] : nullptr;
}

const Function* Dependencies::function(size_t thing) const {
  return thing >= first_function_ ? &program_.functions[static_cast<FunctionId>(thing - first_function_)]
                                  : nullptr;
}

ExprRef Dependencies::code_run_by_use(size_t thing) const {
  if (const Global* found = global(thing)) return found->kind == GlobalKind::Lazy ? found->value : nullptr;
  if (const Member* found = member(thing)) return found->value;
  return function(thing)->body;
}

const std::string& Dependencies::name(size_t thing) const {
  if (const Global* found = global(thing)) return found->name;
  if (const Member* found = member(thing)) return found->name;
  return function(thing)->name;
}

void check_value_cycles(Context& cx) {
  const Dependencies dependencies(cx.program);
  const auto is_stored = [&](size_t thing) {
    const Global* global = dependencies.global(thing);
    return global != nullptr && global->kind != GlobalKind::Lazy;
  };
  const auto diagnostic = [&](size_t thing) -> const source::DiagnosticKind* {
    if (is_stored(thing)) return &diag::ValueCycle;
    return dependencies.global(thing) != nullptr || dependencies.member(thing) != nullptr ? &diag::LazyCycle
                                                                                          : nullptr;
  };
  const CycleRule rule{diagnostic, [&](size_t thing) { return dependencies.name(thing); }};
  for (const size_t thing : dependency_order(cx, dependencies.graph(), rule)) {
    if (is_stored(thing)) cx.program.global_order.push_back(static_cast<GlobalId>(thing));
  }
}

}  // namespace gai::check
