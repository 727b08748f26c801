// What one cell type or behaviour declares itself.
#include <algorithm>

#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/declare/library_members.h"
#include "compiler/check/declare/overridable.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

class MemberDeclarer {
 public:
  MemberDeclarer(Context& cx, ClassId id) : cx_(cx), id_(id), info_(cx.classes[id]) {}

  void add(const ast::Error& node, const ast::Member& /*member*/) {
    // It may have been an action or an option, which have namespaces of their own.
    info_.is_incomplete = true;
    if (node.name) declare(cx_, info_.names, *node.name, {});
  }

  void add(const ast::Var& node, const ast::Member& member) {
    if (const auto var = restatable(node.name)) return restate(*var, node);
    const MemberId id = add_stored(node.name, MemberKind::Var, NameKind::Var, member.doc);
    Member& var = cx_.program.members[id];
    var.type = resolve_optional_type(cx_, node.type);
    var.was = texts_of(node.was);
    if (const auto graph = tracked_by(node)) cx_.tracked_graphs[id] = *graph;
    cx_.member_tasks.add(add_initialiser(id, node));
  }

  void add(const ast::Removed& node, const ast::Member& /*member*/) {
    info_.own.removed.push_back(node.name.text);
    later([&cx = cx_, &names = info_.names, &node] {
      const auto found = names.find(node.name.text);
      if (found == names.end() || found->second.kind != NameKind::Var) return;
      check_removed(cx, node.name, found->second.span, cx.program.members[found->second.as<MemberId>()].was);
    });
  }

  void add(const ast::Fact& node, const ast::Member& member) {
    cx_.program.members[add_stored(node.name, MemberKind::Fact, NameKind::Fact, member.doc)].type =
        cx_.bool_type;
    cx_.member_tasks.add({});
  }

  // Consts, lazy vals, functions, graphs, actions and options
  template <typename Node>
  void add(const Node& node, const ast::Member& member) {
    declare_overridable(cx_, id_, node, member);
  }

  void add(const ast::Without& node, const ast::Member& member) { leave_out(cx_, id_, node, member); }

  void add(const ast::Seed& node, const ast::Member& member) {
    if (cx_.program.classes[id_].is_behaviour)
      cx_.report(diag::Misplaced, member.span, "seed", "in a cell type");
    if (info_.seed) cx_.report(diag::Repeated, member.span, "a `seed`").label(*info_.seed, "it is here");
    info_.seed = member.span;
    later([&cx = cx_, id = id_, &node] {
      cx.program.classes[id].seed = known_int(cx, check_as(cx, *node.value, cx.int_type), "a seed");
    });
  }

  void add(const ast::Update& node, const ast::Member& member) {
    add_code([&cx = cx_, id = id_, &node, &member](Class& own) {
      const ExprRef every =
          not_negative(cx, check_pure(cx, node.interval, cx.float_type, "an interval"), "an interval");
      own.updates.push_back({member.span, every, check_procedure(cx, node.body, Code::Cell), nullptr, {id}});
    });
  }

  void add(const ast::Handler& node, const ast::Member& member) {
    const auto signal = resolve(cx_, node.signal, {{NameKind::Signal}, "signal"});
    const std::string_view name =
        signal ? cx_.program.signals[signal->as<SignalId>()].name : node.signal.text;
    if (const auto [first, is_new] = handled_.try_emplace(name, node.signal.span); !is_new) {
      cx_.report(diag::Repeated, node.signal.span, "a handler for " + backticked(node.signal.text))
          .label(first->second, "it is here");
    }
    add_code([&cx = cx_, &node, &member, signal](Class& own) {
      Handler handler{member.span, signal.value_or(Symbol{}).as<SignalId>()};
      const LocalScope scope(cx, node.body.span);
      handler.parameters = declare_signal_arguments(cx, node.signal, signal, node.parameters);
      handler.body = check_procedure(cx, node.body, Code::Cell);
      own.handlers.push_back(std::move(handler));
    });
  }

  void add(const ast::Pick& node, const ast::Member& member) {
    add_code([&cx = cx_, &node, &member](Class& own) {
      if (const auto pick = check_pick(cx, node, member.span)) own.brain.picks.push_back(*pick);
    });
  }

  void add(const ast::Think& node, const ast::Member& member) {
    add_code([&cx = cx_, &info = info_, &node, &member](Class& own) {
      ExprRef& every = own.brain.think_every;
      if (every != nullptr)
        cx.report(diag::Repeated, member.span, "a `think every`").label(info.think, "it is here");
      every = not_negative(cx, check_pure(cx, node.interval, cx.float_type, "an interval"), "an interval");
      info.think = member.span;
    });
  }

 private:
  // Nothing demands these tasks, so they run in source order.
  void later(std::function<void()> run) { cx_.tasks.add({.owner = id_, .run = std::move(run)}); }

  // Code that a type with overrides has checked again.
  TaskId add_code(const std::function<void(Class&)>& check, Task task = {}) {
    task.owner = id_;
    info_.unnamed_code.push_back({task, check});
    task.run = [check, &own = info_.own] { check(own); };
    return cx_.tasks.add(std::move(task));
  }

  MemberId add_stored(const ast::Name& name, MemberKind kind, NameKind name_kind, const std::string& doc) {
    const MemberId id = cx_.program.members.add({name.text, name.span, id_, kind});
    make_way(cx_, info_.names, name.text);
    if (declare(cx_, info_.names, name, {name_kind, index_of(id)}, doc)) info_.own.members.push_back(id);
    return id;
  }

  // An included var, or for an extension one of the type's own. Two extensions that each add a var of one
  // name do not mean the same var.
  std::optional<MemberId> restatable(const ast::Name& name) const {
    const auto found = info_.names.find(name.text);
    if (found == info_.names.end() || found->second.kind != NameKind::Var || gives_way(cx_, found->second))
      return std::nullopt;
    const auto id = found->second.as<MemberId>();
    const bool is_included = cx_.program.members[id].owner != id_;
    const bool is_extended = member_around(cx_, id_, name.span).first > 0 && !is_included &&
                             member_around(cx_, id_, found->second.span).first == 0;
    return is_included || is_extended ? std::optional(id) : std::nullopt;
  }

  // For an abstract graph, its placeholder.
  std::optional<GraphId> tracked_by(const ast::Var& node) {
    if (!node.tracks) return std::nullopt;
    Frame among_members{.owner = id_};
    const Override in_class(cx_.frame, &among_members);
    const auto graph = resolve(cx_, *node.tracks, {{NameKind::Graph}, "graph"});
    const auto version = graph ? version_at(cx_, graph->span) : std::nullopt;
    if (version) return static_cast<GraphId>(cx_.versions[cx_.versions[*version].first].id);
    return graph ? std::optional(graph->as<GraphId>()) : std::nullopt;
  }

  TaskId add_initialiser(MemberId id, const ast::Var& node) {
    const size_t position = info_.own.initialisers.size();
    info_.own.initialisers.push_back({.var = id, .was = texts_of(node.was)});
    if (node.value) info_.defaulted.insert(id);
    const auto check = [&cx = cx_, id, position, &node](Class& own) {
      if (!node.value) return;
      Member& var = cx.program.members[id];
      const ExprRef value = var.span == node.name.span
                                ? check_initial_value(cx, node.name, var.type, *node.value)
                                : check_restated_default(cx, id, node);
      own.initialisers[position].default_value = with_purity_limit(cx, value, Limit::Pure, "a var's default");
    };
    return add_code(check, {.name = node.name.text, .kind = NameKind::Var, .code = Code::Default});
  }

  static ExprRef check_restated_default(Context& cx, MemberId id, const ast::Var& node) {
    const Member& var = cx.program.members[id];
    const TypeRef type = demand_type(cx, var.type, cx.member_tasks[id], node.name.span);
    const TypeRef stated = node.type ? resolve_type(cx, *node.type) : type;
    if (stated == type || failed(stated) || failed(type)) return check_as(cx, *node.value, type);
    cx.report(diag::BadRestatement, node.type->span, var.name, cx.program.classes[var.owner].name)
        .label(var.span, "here it is " + backticked(cx.name_of(type)));
    return cx.error(node.value->span);
  }

  void restate(MemberId id, const ast::Var& node) {
    const Member& var = cx_.program.members[id];
    note_use(cx_, node.name.span, var.span);
    if (const auto [first, is_new] = restated_.try_emplace(id, node.name.span); !is_new) {
      cx_.report(diag::Duplicate, node.name.span, var.name).label(first->second, "first declared here");
    }
    const auto graph = tracked_by(node);
    const bool tracks_another =
        graph && !(cx_.tracked_graphs.contains(id) && cx_.tracked_graphs[id] == graph);
    if (!node.value || tracks_another) {
      cx_.report(diag::BadRestatement, node.name.span, var.name, cx_.program.classes[var.owner].name)
          .label(var.span, "declared here");
    }
    if (node.value) add_initialiser(id, node);
  }

  Context& cx_;
  ClassId id_;
  ClassInfo& info_;
  std::map<std::string_view, Span> handled_;
  std::map<MemberId, Span> restated_;
};

}  // namespace

void declare_members(Context& cx, ClassId id, const ast::Cell& body) {
  MemberDeclarer declarer(cx, id);
  // Graphs come first, as a var may track one that is declared below it.
  for (const bool graphs : {true, false}) {
    for (const ast::Member& member : body.members) {
      if (std::holds_alternative<ast::GraphMember>(member.node) != graphs) continue;
      std::visit([&](const auto& node) { declarer.add(node, member); }, member.node);
    }
  }
}

}  // namespace gai::check
