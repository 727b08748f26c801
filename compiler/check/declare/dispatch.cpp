// Ties calls and reads to the versions that instances.cpp has made. Where the cell's type is known that is
// one version. Through a reference of a behaviour's type it is a switch over the cell types.
#include <algorithm>

#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"

namespace gai::check {
namespace {

std::vector<ClassId> cell_types_with(const Context& cx, ClassId part) {
  std::vector<ClassId> types = cx.classes.ids();
  std::erase_if(types, [&](ClassId id) {
    const Class& type = cx.program.classes[id];
    return type.is_behaviour || (id != part && std::ranges::count(type.includes, part) == 0);
  });
  return types;
}

// `if self is A { use(self as A) } else ...`, for at least one type.
ExprRef type_switch(Context& cx, ClassId owner, const std::vector<ClassId>& types, Span span,
                    const std::function<ExprRef(ExprRef)>& use) {
  const auto self_as = [&](ClassId type) { return cx.make(Op::Self, cx.types.of(type), span); };
  ExprRef chain = use(self_as(types.back()));
  for (size_t i = types.size() - 1; i-- > 0;) {
    const ExprRef test = cx.make(Op::Is, cx.bool_type, span, {self_as(owner)}, cx.types.of(types[i]));
    chain = cx.make(Op::If, chain->type, span, {test, use(self_as(types[i])), chain});
  }
  return chain;
}

void add_any_version(Context& cx, MemberId id) {
  Member& member = cx.program.members[id];
  const std::vector<ClassId> types = cell_types_with(cx, member.owner);
  if (std::ranges::none_of(types, [&](ClassId type) { return member.versions.contains(type); })) return;
  const auto read = [&](ExprRef self) { return cx.make(Op::Member, member.type, member.span, {self}, id); };
  member.any_version =
      cx.program.members.add({.name = member.name,
                              .span = member.span,
                              .owner = member.owner,
                              .kind = MemberKind::Lazy,
                              .type = member.type,
                              .value = type_switch(cx, member.owner, types, member.span, read),
                              .is_version = true});
  cx.member_tasks.add(cx.member_tasks[id]);
}

void bind_members(Context& cx) {
  for (const ClassId type : cx.classes.ids()) {
    for (const auto& entry : cx.classes[type].versions) {
      const Version& first = cx.versions[entry.first];
      if (!Kinds{NameKind::Const, NameKind::Lazy, NameKind::Result}.has(first.kind)) continue;
      if (const uint32_t id = instance_id(cx, type, entry.first); id != first.id)
        cx.program.members[static_cast<MemberId>(first.id)].versions[type] = static_cast<MemberId>(id);
    }
  }
  for (const MemberId id : cx.program.members.ids()) {
    if (!cx.program.members[id].versions.empty()) add_any_version(cx, id);
  }
}

class CallBinder {
 public:
  explicit CallBinder(Context& cx) : cx_(cx) {}

  void bind(Expr& call) {
    const Function& named = cx_.program.functions[call.as<FunctionId>()];
    if (!named.owner || !call[0].type->is(TypeKind::Class) || cx_.super_calls.contains(&call)) return;
    const VersionId version = *version_at(cx_, named.span);
    const ClassId type = call[0].type->class_id();
    const bool is_known = call[0].op == Op::Self || !cx_.program.classes[type].is_behaviour;
    call.detail = is_known ? function_in(type, version) : through_reference(type, version);
  }

 private:
  FunctionId function_in(ClassId type, VersionId version) const {
    return static_cast<FunctionId>(instance_id(cx_, type, version));
  }

  FunctionId through_reference(ClassId behaviour, VersionId version) {
    const FunctionId declared = function_in(behaviour, version);
    const auto [known, is_new] = switches_.try_emplace({behaviour, declared}, declared);
    if (!is_new) return known->second;
    const std::vector<ClassId> types = cell_types_with(cx_, behaviour);
    if (std::ranges::any_of(types, [&](ClassId type) { return function_in(type, version) != declared; }))
      known->second = add_switch(behaviour, types, version);
    return known->second;
  }

  FunctionId add_switch(ClassId behaviour, const std::vector<ClassId>& types, VersionId version) {
    Function function = cx_.program.functions[function_in(behaviour, version)];
    function.name += ".switch";
    function.owner = behaviour;
    function.is_switch = true;
    for (LocalId& parameter : function.parameters)
      parameter = cx_.program.locals.add(Local(cx_.program.locals[parameter]));
    function.body = type_switch(cx_, behaviour, types, function.span, [&](ExprRef self) {
      Expr* call = cx_.make(Op::Call, function.result, function.span, {self},
                            function_in(self->type->class_id(), version));
      for (const LocalId parameter : function.parameters)
        call->operands.push_back(read_local(cx_, parameter, function.span));
      return call;
    });
    cx_.functions.add({});
    return cx_.program.functions.add(std::move(function));
  }

  Context& cx_;
  std::map<std::pair<ClassId, FunctionId>, FunctionId> switches_;
};

}  // namespace

void bind_versions(Context& cx) {
  if (std::ranges::none_of(cx.classes, &ClassInfo::has_overrides)) return;
  bind_members(cx);
  CallBinder binder(cx);
  // The calls in switches are added after these, and are bound already.
  for (size_t i = 0, count = cx.program.nodes.size(); i < count; ++i) {
    if (cx.program.nodes[i].op == Op::Call) binder.bind(cx.program.nodes[i]);
  }
}

void erase_abstract_uses(Context& cx) {
  if (cx.abstract_consts.empty() && cx.abstract_graphs.empty()) return;
  for (Expr& node : cx.program.nodes) {
    const bool is_abstract =
        (node.op == Op::Global && cx.abstract_consts.contains(node.as<GlobalId>())) ||
        (node.op == Op::Graph && cx.abstract_graphs.contains(node.as<GraphCall>().graph));
    if (is_abstract) node = {node.type == cx.unit_type ? Op::Block : Op::Zero, node.type, node.span};
  }
  std::erase_if(cx.program.global_order, [&](GlobalId id) { return cx.abstract_consts.contains(id); });
  // Members are declared after the top level, so these are the last graphs.
  cx.program.graphs.truncate(cx.program.graphs.size() - cx.abstract_graphs.size());
}

}  // namespace gai::check
