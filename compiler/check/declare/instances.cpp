#include "compiler/check/declare/instances.h"

#include <algorithm>

#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/overridable.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

bool is_cell_type(const Context& cx, ClassId id) { return !cx.program.classes[id].is_behaviour; }

// Makes the tasks that `add` leaves behind copies for `type`.
template <typename Add>
auto add_copy(Context& cx, ClassId type, const Add& add, std::optional<ClassId> worker = std::nullopt) {
  auto task = static_cast<uint32_t>(cx.tasks.size());
  const auto added = add();
  for (; task < cx.tasks.size(); ++task) {
    cx.tasks[static_cast<TaskId>(task)].instance = type;
    cx.tasks[static_cast<TaskId>(task)].worker = worker;
  }
  return added;
}

bool names_override(Context& cx, ClassId type, const Version& version) {
  if (cx.tasks[version.task].state == Task::State::Waiting) demand(cx, version.task, version.name->span);
  return std::ranges::any_of(cx.tasks[version.task].own_members,
                             [&](VersionId used) { return chosen_version(cx, type, used) != used; });
}

// Whether the version's code, or any that it uses, names a member that `type` has an override of.
bool depends_on_override(Context& cx, ClassId type, VersionId start) {
  if (!cx.classes[type].has_overrides || cx.versions[start].owner == type) return false;
  std::map<VersionId, bool>& known = cx.classes[type].needs_copy;
  std::map<VersionId, VersionId> user_of{{start, start}};
  for (std::vector<VersionId> open{start}; !open.empty();) {
    VersionId id = open.back();
    open.pop_back();
    const auto answer = known.find(id);
    if (answer != known.end() ? answer->second : names_override(cx, type, cx.versions[id])) {
      for (; id != start; id = user_of.at(id)) known[id] = true;
      return known[start] = true;
    }
    if (answer != known.end()) continue;
    for (const VersionId used : cx.tasks[cx.versions[id].task].own_members) {
      if (cx.versions[used].kind != NameKind::Graph && user_of.try_emplace(used, id).second)
        open.push_back(used);
    }
  }
  for (const auto& entry : user_of) known[entry.first] = false;
  return false;
}

// A replaced version has its owner's name in front, which tells it from the override.
std::string copy_name(const Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  const bool is_chosen = chosen_version(cx, type, id) == id;
  return is_chosen ? version.name->text : cx.program.classes[version.owner].name + "." + version.name->text;
}

GlobalId const_value(Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  // Its value tells whether it reads an abstract const.
  if (cx.tasks[version.task].state == Task::State::Waiting) demand(cx, version.task, version.name->span);
  if (const auto known = cx.classes[type].const_values.find(id); known != cx.classes[type].const_values.end())
    return known->second;
  if (!depends_on_override(cx, type, id)) return version.value;
  const GlobalId copy =
      cx.program.globals.add({cx.program.classes[type].name + "." + copy_name(cx, type, id),
                              version.name->span, GlobalKind::Const, cx.program.globals[version.value].type});
  cx.classes[type].const_values[id] = copy;
  const auto& written = std::get<ast::Const>(version.syntax->node);
  cx.global_tasks.add(add_copy(cx, type, [&] { return const_task(cx, written, version.owner, copy); }));
  demand(cx, cx.global_tasks[copy], version.name->span);
  return copy;
}

MemberId add_version_member(Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  const auto first = static_cast<MemberId>(cx.versions[version.first].id);
  const TypeRef value_type =
      demand_type(cx, cx.program.members[first].type, cx.member_tasks[first], version.name->span);
  const MemberId copy = cx.program.members.add({.name = copy_name(cx, type, id),
                                                .span = version.name->span,
                                                .owner = type,
                                                .kind = MemberKind::Lazy,
                                                .type = value_type,
                                                .is_version = true});
  cx.member_tasks.add(cx.member_tasks[first]);
  return copy;
}

uint32_t copy_const(Context& cx, ClassId type, VersionId id) {
  const MemberId copy = add_version_member(cx, type, id);
  Member& member = cx.program.members[copy];
  member.value = cx.make(Op::Global, member.type, member.span, {}, const_value(cx, type, id));
  return index_of(copy);
}

uint32_t copy_lazy(Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  const MemberId copy = add_version_member(cx, type, id);
  Member& member = cx.program.members[copy];
  const auto& written = std::get<ast::Lazy>(version.syntax->node);
  add_copy(cx, type, [&] { return lazy_task(cx, written, version.owner, member.type, member.value); });
  return index_of(copy);
}

uint32_t copy_function(Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  const auto original = static_cast<FunctionId>(version.id);
  const TypeRef result =
      demand_type(cx, cx.program.functions[original].result, version.task, version.name->span);
  return add_copy(cx, type, [&] {
    const auto& written = std::get<ast::Function>(version.syntax->node);
    const FunctionId copy = add_function(cx, written, version.owner);
    declare_function(cx, copy, written);
    Function& function = cx.program.functions[copy];
    function.name = copy_name(cx, type, id);
    function.owner = type;
    function.result = result;
    return index_of(copy);
  });
}

// An override goes on with the saved state of what it replaces, under any of its names.
template <typename Id, typename Declared>
Id like_original(Table<Id, Declared>& table, Id copy, const Version& version) {
  table[copy].name = table[static_cast<Id>(version.id)].name;
  table[copy].was = table[static_cast<Id>(version.id)].was;
  return copy;
}

ActionId copy_action(Context& cx, ClassId type, const Version& version, std::optional<ClassId> worker) {
  const auto add = [&] { return add_action(cx, version.owner, std::get<ast::Action>(version.syntax->node)); };
  return like_original(cx.program.actions, add_copy(cx, type, add, worker), version);
}

OptionId copy_option(Context& cx, ClassId type, const Version& version) {
  const auto add = [&] { return add_option(cx, version.owner, std::get<ast::Option>(version.syntax->node)); };
  return like_original(cx.program.options, add_copy(cx, type, add), version);
}

// The id of the version's copy for `type`, which is made the first time.
uint32_t copy_of(Context& cx, ClassId type, VersionId id) {
  if (const auto known = cx.classes[type].copies.find(id); known != cx.classes[type].copies.end())
    return known->second;
  const Version& version = cx.versions[id];
  const auto make = [&] {
    switch (version.kind) {
      case NameKind::Const: return copy_const(cx, type, id);
      case NameKind::Function: return copy_function(cx, type, id);
      case NameKind::Action: return index_of(copy_action(cx, type, version, std::nullopt));
      case NameKind::Option: return index_of(copy_option(cx, type, version));
      default: return copy_lazy(cx, type, id);
    }
  };
  const uint32_t copy = make();
  return cx.classes[type].copies[id] = copy;
}

// The id of an action, an option or a replaced function in `type`.
uint32_t own_or_copy(Context& cx, ClassId type, VersionId id) {
  const Version& version = cx.versions[id];
  const bool is_shared = !is_cell_type(cx, type) || !cx.classes[type].has_overrides || version.is_abstract();
  return is_shared || version.owner == type ? version.id : copy_of(cx, type, id);
}

ActionId chosen_action(Context& cx, ClassId type, ActionId named, Span call) {
  const VersionId id = chosen_version(cx, type, *version_at(cx, cx.program.actions[named].span));
  const Version& version = cx.versions[id];
  if (!version.is_left_out()) return static_cast<ActionId>(own_or_copy(cx, type, id));
  cx.report(diag::CallsLeftOut, version.name->span, cx.program.classes[version.owner].name,
            version.name->text)
      .label(call, "called here")
      .hint("override the action instead, or leave out what calls it too");
  return named;
}

template <typename Id, typename Declared>
void use_copies(Context& cx, ClassId type, const Table<Id, Declared>& table, std::vector<Id>& list) {
  for (Id& id : list) id = static_cast<Id>(own_or_copy(cx, type, *version_at(cx, table[id].span)));
}

void copy_unnamed_code(Context& cx, ClassId type, ClassId part) {
  Class& copy = cx.classes[type].copied_parts[part];
  copy.initialisers = cx.classes[part].own.initialisers;
  for (const UnnamedCode& code : cx.classes[part].unnamed_code) {
    Task task = code.task;
    task.instance = type;
    task.run = [&code, &copy] { code.check(copy); };
    cx.tasks.add(std::move(task));
  }
}

void instantiate(Context& cx, ClassId type) {
  Class& declared = cx.program.classes[type];
  for (const auto& [first, rivals] : cx.classes[type].versions) {
    const NameKind kind = cx.versions[first].kind;
    const bool is_value = kind != NameKind::Action && kind != NameKind::Option && kind != NameKind::Graph;
    if (is_value && depends_on_override(cx, type, rivals.back())) copy_of(cx, type, rivals.back());
  }
  use_copies(cx, type, cx.program.actions, declared.brain.actions);
  use_copies(cx, type, cx.program.actions, declared.brain.offers);
  use_copies(cx, type, cx.program.options, declared.brain.options);
  for (const ClassId part : declared.includes) copy_unnamed_code(cx, type, part);
}

// An offer runs its worker's actions, so a worker with overrides needs a copy of it.
void copy_for_workers(Context& cx, ClassId object, ActionId id, const std::vector<ClassId>& workers) {
  Action& offer = cx.program.actions[id];
  const Version& version = cx.versions[*version_at(cx, offer.span)];
  if (!cx.tasks[version.task].runs_worker_actions) return;
  const ClassId wanted = cx.program.locals[offer.parameters[0]].type->class_id();
  const ClassId instance = index_of(id) == version.id ? version.owner : object;
  for (const ClassId worker : workers) {
    if (std::ranges::count(cx.program.classes[worker].includes, wanted) > 0 &&
        !offer.for_workers.contains(worker))
      offer.for_workers[worker] = copy_action(cx, instance, version, worker);
  }
}

// What needs an abstract const while it is checked, such as a file's name, gives no type and no error.
void require_types(Context& cx) {
  const auto require = [&](const auto& declared, TypeRef type) {
    if (type != nullptr && failed(type))
      cx.report(diag::NeedsType, declared.span, declared.name).hint("write its type");
  };
  for (const Member& member : cx.program.members) require(member, member.type);
  for (const Function& function : cx.program.functions) require(function, function.result);
}

}  // namespace

ExprRef own_cell(Context& cx, Span span) { return cx.make(Op::Self, cx.types.of(*cx.frame->instance), span); }

void note_own_use(Context& cx, Span declaration) {
  if (const auto version = version_at(cx, declaration))
    running_task(cx).own_members.insert(cx.versions[*version].first);
}

ExprRef read_const(Context& cx, ClassId type, VersionId version, bool is_exact, Span span) {
  const GlobalId id = const_value(cx, type, is_exact ? version : chosen_version(cx, type, version));
  running_task(cx).reads_abstract_const |= cx.abstract_consts.contains(id);
  const TypeRef value_type = demand_type(cx, cx.program.globals[id].type, cx.global_tasks[id], span);
  return failed(value_type) ? cx.error(span) : cx.make(Op::Global, value_type, span, {}, id);
}

GraphId graph_in(const Context& cx, std::optional<ClassId> type, Symbol graph) {
  const auto version = type ? version_at(cx, graph.span) : std::nullopt;
  return version ? static_cast<GraphId>(cx.versions[chosen_version(cx, *type, *version)].id)
                 : graph.as<GraphId>();
}

MemberId replaced_lazy(Context& cx, VersionId id) {
  const ClassId type = *cx.frame->instance;
  const Version& version = cx.versions[id];
  if (chosen_version(cx, type, id) == id) return static_cast<MemberId>(cx.versions[version.first].id);
  // The first version's id stands for the whole member, so it cannot name that one definition.
  const bool is_usable = id != version.first && (version.owner == type || !is_cell_type(cx, type));
  return static_cast<MemberId>(is_usable ? version.id : copy_of(cx, type, id));
}

FunctionId replaced_function(Context& cx, VersionId id) {
  return static_cast<FunctionId>(own_or_copy(cx, *cx.frame->instance, id));
}

std::optional<ActionId> super_action(Context& cx, const ast::Name& name) {
  const Namespace& actions = cx.classes[*cx.frame->owner].actions;
  const auto version = resolve_super(cx, actions, name, {{NameKind::Action}, "action"});
  if (!version) return std::nullopt;
  const auto id = static_cast<ActionId>(cx.versions[*version].id);
  if (!cx.program.actions[id].offer) return id;
  cx.report(diag::WrongKind, name.span, name.text, "an offer", "an action")
      .hint("to share steps between two offers, make them an action of the worker");
  return std::nullopt;
}

ActionId own_action(Context& cx, ActionId named, bool through_super, Span call) {
  const ClassId type = *cx.frame->instance;
  const VersionId version = *version_at(cx, cx.program.actions[named].span);
  if (!through_super || chosen_version(cx, type, version) == version)
    return chosen_action(cx, type, named, call);
  const auto id = static_cast<ActionId>(own_or_copy(cx, type, version));
  if (is_cell_type(cx, type) && !std::exchange(cx.program.actions[id].is_replaced, true))
    cx.classes[type].replaced_actions.push_back(id);
  return id;
}

ActionId worker_action(Context& cx, ClassId worker, ActionId named, Span call) {
  running_task(cx).runs_worker_actions = true;
  return chosen_action(cx, cx.frame->worker.value_or(worker), named, call);
}

void instantiate_consts(Context& cx) {
  for (const ClassId id : cx.classes.ids()) {
    if (!cx.classes[id].has_overrides || !has_room_for_copies(cx, id)) continue;
    for (const auto& [first, rivals] : cx.classes[id].versions) {
      if (cx.versions[first].kind == NameKind::Const) const_value(cx, id, rivals.back());
    }
  }
}

void instantiate_classes(Context& cx) {
  const auto is_worker = [&](OptionId id) { return takes_offers(cx.program.options[id]); };
  if (!cx.abstract_consts.empty()) require_types(cx);
  std::vector<ClassId> workers;
  for (const ClassId id : cx.classes.ids()) {
    if (!is_cell_type(cx, id) || !cx.classes[id].has_overrides || !has_room_for_copies(cx, id)) continue;
    if (std::ranges::any_of(cx.program.classes[id].brain.options, is_worker)) workers.push_back(id);
    instantiate(cx, id);
  }
  run_tasks(cx);
  if (cx.diagnostics.has_errors()) return;
  for (const ClassId id : cx.classes.ids()) {
    if (!is_cell_type(cx, id) || workers.empty() || !has_room_for_copies(cx, id)) continue;
    for (const ActionId offer : cx.program.classes[id].brain.offers) copy_for_workers(cx, id, offer, workers);
  }
  run_tasks(cx);
  // After the overrides, so that those keep the places and the saved state of what they replace.
  for (const ClassId id : cx.classes.ids()) {
    for (const ActionId action : cx.classes[id].replaced_actions) {
      cx.program.actions[action].was.clear();
      cx.program.classes[id].brain.actions.push_back(action);
    }
  }
}

uint32_t instance_id(const Context& cx, ClassId type, VersionId any) {
  const VersionId chosen = chosen_version(cx, type, any);
  const auto copy = cx.classes[type].copies.find(chosen);
  return copy == cx.classes[type].copies.end() ? cx.versions[chosen].id : copy->second;
}

}  // namespace gai::check
