#include "compiler/check/declare/overridable.h"

#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/typing/written_types.h"

namespace gai::check {
namespace {

bool is_first(const Version& version) { return version.replaced.empty(); }

// The latest declaration that the version replaces.
const Version& replaced_by(const Context& cx, const Version& version) {
  const Version& replaced = cx.versions[version.replaced.back()];
  return replaced.is_left_out() ? replaced_by(cx, replaced) : replaced;
}

TaskId last_task(const Context& cx) { return static_cast<TaskId>(cx.tasks.size() - 1); }

void run_before(Context& cx, TaskId id, std::function<void()> first) {
  Task& task = cx.tasks[id];
  task.run = [first = std::move(first), rest = std::move(task.run)] {
    first();
    rest();
  };
}

// `type` is where the version's task looks for its type.
void declare_value(Context& cx, Version declared, TypeRef& type) {
  const auto id = static_cast<MemberId>(declared.id);
  cx.member_tasks.add(declared.task);
  const VersionId version_id = declare_version(cx, std::move(declared));
  const Version& version = cx.versions[version_id];
  if (is_first(version)) {
    if (cx.classes[version.owner].versions.contains(version_id))
      cx.classes[version.owner].own.members.push_back(id);
    return;
  }
  // The name gives `super` a random stream of its own.
  Member& member = cx.program.members[id];
  member.name = cx.program.classes[version.owner].name + "." + member.name;
  member.kind = MemberKind::Lazy;
  member.is_version = true;
  run_before(cx, version.task, [&cx, &version, &type] {
    const auto first = static_cast<MemberId>(cx.versions[version.first].id);
    const Span use = version.name->span;
    match_type(cx, version, type,
               demand_type(cx, cx.program.members[first].type, cx.member_tasks[first], use), "its type");
  });
}

// Stands in for the graph in the behaviour's code as it is written. Its positions are those of an override.
GraphId add_abstract_graph(Context& cx, const ast::Name& name) {
  const GraphId id = cx.program.graphs.add({name.text, name.span, true});
  const auto take_position = [&cx, id, &name] {
    Graph& graph = cx.program.graphs[id];
    const VersionId first = *version_at(cx, name.span);
    for (const Version& version : cx.versions) {
      const auto target = static_cast<GraphId>(version.id);
      if (version.first != first || cx.abstract_graphs.contains(target) || graph.position != nullptr)
        continue;
      graph.position = demand_type(cx, cx.program.graphs[target].position, cx.graphs[target].task, name.span);
    }
    if (graph.position == nullptr) graph.position = cx.types.basic(TypeKind::Point);
  };
  cx.graphs.add({cx.tasks.add({.name = name.text, .kind = NameKind::Graph, .run = take_position})});
  cx.abstract_graphs.insert(id);
  return id;
}

void check_may_be_abstract(Context& cx, ClassId owner, const ast::Member& member) {
  if (member.modifier == ast::Modifier::Abstract && !cx.program.classes[owner].is_behaviour)
    cx.report(diag::Misplaced, member.span, "abstract", "in a behaviour");
}

// An override goes on with the saved state of what it replaces, under any of its names.
template <typename Id, typename Declared>
void take_former_names(const Context& cx, Table<Id, Declared>& table, const Version& version) {
  if (is_first(version)) return;
  Declared& declared = table[static_cast<Id>(version.id)];
  const Declared& replaced = table[static_cast<Id>(replaced_by(cx, version).id)];
  declared.was.insert(declared.was.end(), replaced.was.begin(), replaced.was.end());
}

}  // namespace

TaskId const_task(Context& cx, const ast::Const& written, ClassId owner, GlobalId value) {
  cx.program.globals[value].is_member = true;
  const auto check = [&cx, &written, value] {
    Global& global = cx.program.globals[value];
    global.value = written.value ? check_initial_value(cx, written.name, global.type, *written.value)
                                 : placeholder(cx, global.type, written.name.span);
    with_purity_limit(cx, global.value, Limit::Constant, "a const");
    if (!written.value || running_task(cx).reads_abstract_const) cx.abstract_consts.insert(value);
  };
  return cx.tasks.add({.name = written.name.text, .kind = NameKind::Const, .owner = owner, .run = check});
}

void declare_overridable(Context& cx, ClassId owner, const ast::Const& node, const ast::Member& member) {
  check_may_be_abstract(cx, owner, member);
  const std::string name = cx.program.classes[owner].name + "." + node.name.text;
  const GlobalId value =
      cx.program.globals.add({name, node.name.span, GlobalKind::Const, resolve_optional_type(cx, node.type)});
  Global& global = cx.program.globals[value];
  const MemberId id = cx.program.members.add({.name = node.name.text,
                                              .span = node.name.span,
                                              .owner = owner,
                                              .kind = MemberKind::Lazy,
                                              .is_const = true});
  const TaskId task = const_task(cx, node, owner, value);
  cx.global_tasks.add(task);
  cx.tasks[task].run = [&cx, &global, value, id, check = std::move(cx.tasks[task].run)] {
    check();
    cx.program.members[id].type = global.type;
    cx.program.members[id].value = cx.make(Op::Global, global.type, global.span, {}, value);
  };
  declare_value(cx, {NameKind::Const, &node.name, owner, &member, index_of(id), task, value}, global.type);
}

void declare_overridable(Context& cx, ClassId owner, const ast::Lazy& node, const ast::Member& member) {
  check_may_be_abstract(cx, owner, member);
  const MemberId id = cx.program.members.add({node.name.text, node.name.span, owner,
                                              node.is_result ? MemberKind::Result : MemberKind::Lazy,
                                              resolve_optional_type(cx, node.type)});
  Member& lazy = cx.program.members[id];
  const TaskId task = lazy_task(cx, node, owner, lazy.type, lazy.value);
  const NameKind kind = node.is_result ? NameKind::Result : NameKind::Lazy;
  declare_value(cx, {kind, &node.name, owner, &member, index_of(id), task}, lazy.type);
}

void declare_overridable(Context& cx, ClassId owner, const ast::Function& node, const ast::Member& member) {
  check_may_be_abstract(cx, owner, member);
  const FunctionId id = add_function(cx, node, owner);
  const Version& version = cx.versions[declare_version(
      cx, {NameKind::Function, &node.name, owner, &member, index_of(id), cx.functions[id].task})];
  declare_function(cx, id, node);
  Function& function = cx.program.functions[id];
  if (!node.body) function.body = placeholder(cx, function.result, node.name.span);
  if (is_first(version)) return cx.classes[owner].own.functions.push_back(id);
  match_signature(cx, version, cx.functions[id].signature,
                  cx.functions[static_cast<FunctionId>(replaced_by(cx, version).id)].signature);
  run_before(cx, version.task, [&cx, &version, &function] {
    const Version& first = cx.versions[version.first];
    const TypeRef& result = cx.program.functions[static_cast<FunctionId>(first.id)].result;
    match_type(cx, version, function.result, demand_type(cx, result, first.task, function.span),
               "its result");
  });
}

void declare_overridable(Context& cx, ClassId owner, const ast::GraphMember& node,
                         const ast::Member& member) {
  check_may_be_abstract(cx, owner, member);
  const auto target = node.target ? resolve(cx, *node.target, {{NameKind::Graph}, "graph"}) : std::nullopt;
  const GraphId id = target ? target->as<GraphId>() : add_abstract_graph(cx, node.name);
  declare_version(cx, {NameKind::Graph, &node.name, owner, &member, index_of(id)});
}

void declare_overridable(Context& cx, ClassId owner, const ast::Action& node, const ast::Member& member) {
  check_may_be_abstract(cx, owner, member);
  const ActionId id = add_action(cx, owner, node);
  const TaskId task = last_task(cx);
  const Version& version =
      cx.versions[declare_version(cx, {NameKind::Action, &node.name, owner, &member, index_of(id), task})];
  take_former_names(cx, cx.program.actions, version);
  // How long an abstract action takes is not known, so no rule may take it for an empty one.
  cx.program.actions[id].is_extern |= version.is_abstract();
  Brain& own = cx.classes[owner].own.brain;
  if (is_first(version))
    return (node.kind == ast::ActionKind::Offer ? own.offers : own.actions).push_back(id);
  match_signature(cx, version, cx.action_parameters[id],
                  cx.action_parameters[static_cast<ActionId>(replaced_by(cx, version).id)]);
}

void declare_overridable(Context& cx, ClassId owner, const ast::Option& node, const ast::Member& member) {
  const OptionId id = add_option(cx, owner, node);
  const Version& version = cx.versions[declare_version(
      cx, {NameKind::Option, &node.name, owner, &member, index_of(id), last_task(cx)})];
  take_former_names(cx, cx.program.options, version);
  if (is_first(version)) cx.classes[owner].own.brain.options.push_back(id);
}

}  // namespace gai::check
