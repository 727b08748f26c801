// What one cell type or behaviour declares itself.
#include <algorithm>

#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

void declare_handler_parameters(Context& cx, Handler& handler, const ast::Handler& written,
                                std::optional<Symbol> signal) {
  const Signature none;
  const Signature& sent = signal ? cx.signal_parameters[handler.signal] : none;
  std::map<std::string_view, Span> names;
  for (size_t i = 0; i < written.parameters.size(); ++i) {
    const auto& [name, written_type] = written.parameters[i];
    const TypeRef type = i < sent.size() ? parameter_type(cx, sent[i], name.span) : cx.error_type;
    const TypeRef stated = written_type ? resolve_type(cx, *written_type) : type;
    if (signal && i == sent.size()) {
      cx.report(diag::HandlerMismatch, name.span, written.signal.text, counted(sent.size(), "parameter"))
          .label(signal->span, "declared here");
    } else if (stated != type && !failed(stated) && !failed(type)) {
      cx.report(diag::HandlerMismatch, written_type->span, written.signal.text,
                backticked(cx.name_of(type)) + " here")
          .label(sent[i].field.span, "declared here");
    }
    if (const auto [first, is_new] = names.try_emplace(name.text, name.span); !is_new && name.text != "_") {
      cx.report(diag::Duplicate, name.span, name.text).label(first->second, "first declared here");
    }
    handler.parameters.push_back(declare_local(cx, name, stated));
  }
}

class MemberDeclarer {
 public:
  MemberDeclarer(Context& cx, ClassId id) : cx_(cx), id_(id), info_(cx.classes[id]) {}

  void add(const ast::Error& node, const ast::Member& /*member*/) {
    // It may have been an action or an option, which have namespaces of their own.
    info_.is_incomplete = true;
    if (node.name) declare(cx_, info_.names, *node.name, {});
  }

  void add(const ast::Var& node, const ast::Member& member) {
    const auto inherited = info_.names.find(node.name.text);
    if (inherited != info_.names.end() && inherited->second.kind == NameKind::Var &&
        cx_.program.members[inherited->second.as<MemberId>()].owner != id_) {
      restate(inherited->second.as<MemberId>(), node);
      return;
    }
    const MemberId id = add_member(node.name, MemberKind::Var, NameKind::Var, member.doc);
    Member& var = cx_.program.members[id];
    var.type = resolve_optional_type(cx_, node.type);
    var.was = texts_of(node.was);
    if (const auto graph =
            node.tracks ? resolve(cx_, *node.tracks, {{NameKind::Graph}, "graph"}) : std::nullopt) {
      var.tracks = graph->as<GraphId>();
      cx_.graphs[*var.tracks].trackers.push_back(id);
    }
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

  void add(const ast::Lazy& node, const ast::Member& member) {
    const MemberId id = node.is_result
                            ? add_member(node.name, MemberKind::Result, NameKind::Result, member.doc)
                            : add_member(node.name, MemberKind::Lazy, NameKind::Lazy, member.doc);
    Member& lazy = cx_.program.members[id];
    lazy.type = resolve_optional_type(cx_, node.type);
    cx_.member_tasks.add(lazy_task(cx_, node, id_, lazy.type, lazy.value));
  }

  void add(const ast::Fact& node, const ast::Member& member) {
    cx_.program.members[add_member(node.name, MemberKind::Fact, NameKind::Fact, member.doc)].type =
        cx_.bool_type;
    cx_.member_tasks.add({});
  }

  void add(const ast::Function& node, const ast::Member& member) {
    const FunctionId id = add_function(cx_, node, id_);
    declare(cx_, info_.names, node.name, {NameKind::Function, index_of(id)}, member.doc);
    declare_function(cx_, id, node);
    info_.own.functions.push_back(id);
  }

  void add(const ast::Seed& node, const ast::Member& member) {
    if (info_.syntax->is_behaviour) cx_.report(diag::Misplaced, member.span, "seed", "in a cell type");
    if (seed_) cx_.report(diag::Repeated, member.span, "a `seed`").label(*seed_, "it is here");
    seed_ = member.span;
    later([&cx = cx_, id = id_, &node] {
      cx.program.classes[id].seed = known_int(cx, check_as(cx, *node.value, cx.int_type), "a seed");
    });
  }

  void add(const ast::Update& node, const ast::Member& member) {
    later([&cx = cx_, &own = info_.own, &node, &member] {
      const ExprRef every =
          not_negative(cx, check_pure(cx, node.interval, cx.float_type, "an interval"), "an interval");
      own.updates.push_back({member.span, every, check_procedure(cx, node.body, Code::Cell)});
    });
  }

  void add(const ast::Handler& node, const ast::Member& member) {
    if (const auto [first, is_new] = handled_.try_emplace(node.signal.text, node.signal.span); !is_new) {
      cx_.report(diag::Repeated, node.signal.span, "a handler for " + backticked(node.signal.text))
          .label(first->second, "it is here");
    }
    const auto signal = resolve(cx_, node.signal, {{NameKind::Signal}, "signal"});
    later([&cx = cx_, &own = info_.own, &node, &member, signal] {
      Handler handler{member.span, signal.value_or(Symbol{}).as<SignalId>()};
      const LocalScope scope(cx, node.body.span);
      declare_handler_parameters(cx, handler, node, signal);
      handler.body = check_procedure(cx, node.body, Code::Cell);
      own.handlers.push_back(std::move(handler));
    });
  }

  void add(const ast::Action& node, const ast::Member& member) { declare_action(cx_, id_, node, member.doc); }

  void add(const ast::Option& node, const ast::Member& member) { declare_option(cx_, id_, node, member.doc); }

  void add(const ast::Pick& node, const ast::Member& member) {
    later([&cx = cx_, id = id_, &node, &member] { check_pick(cx, id, node, member.span); });
  }

  void add(const ast::Think& node, const ast::Member& member) {
    later([&cx = cx_, &info = info_, &node, &member] {
      ExprRef& every = info.own.brain.think_every;
      if (every != nullptr)
        cx.report(diag::Repeated, member.span, "a `think every`").label(info.think, "it is here");
      every = not_negative(cx, check_pure(cx, node.interval, cx.float_type, "an interval"), "an interval");
      info.think = member.span;
    });
  }

 private:
  // Nothing demands these tasks, so they run in source order.
  void later(std::function<void()> run) { cx_.tasks.add({.owner = id_, .run = std::move(run)}); }

  MemberId add_member(const ast::Name& name, MemberKind kind, NameKind name_kind, const std::string& doc) {
    const MemberId id = cx_.program.members.add({name.text, name.span, id_, kind});
    if (declare(cx_, info_.names, name, {name_kind, index_of(id)}, doc)) info_.own.members.push_back(id);
    return id;
  }

  TaskId add_initialiser(MemberId id, const ast::Var& node) {
    const size_t position = info_.own.initialisers.size();
    info_.own.initialisers.push_back({.var = id, .was = texts_of(node.was)});
    if (node.value) info_.defaulted.insert(id);
    const auto check = [&cx = cx_, &own = info_.own, id, position, &node] {
      if (!node.value) return;
      Member& var = cx.program.members[id];
      const ExprRef value = var.span == node.name.span
                                ? check_initial_value(cx, node.name, var.type, *node.value)
                                : check_restated_default(cx, id, node);
      own.initialisers[position].default_value = with_purity_limit(cx, value, Limit::Pure, "a var's default");
    };
    return cx_.tasks.add({node.name.text, NameKind::Var, Code::Default, id_, check});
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
    const bool tracks_another =
        node.tracks && !(var.tracks && cx_.program.graphs[*var.tracks].name == node.tracks->text);
    if (!node.value || tracks_another) {
      cx_.report(diag::BadRestatement, node.name.span, var.name, cx_.program.classes[var.owner].name)
          .label(var.span, "declared here");
    }
    if (node.value) add_initialiser(id, node);
  }

  Context& cx_;
  ClassId id_;
  ClassInfo& info_;
  std::optional<Span> seed_;
  std::map<std::string_view, Span> handled_;
  std::map<MemberId, Span> restated_;
};

}  // namespace

void declare_members(Context& cx, ClassId id) {
  MemberDeclarer declarer(cx, id);
  for (const ast::Member& member : cx.classes[id].syntax->members) {
    std::visit([&](const auto& node) { declarer.add(node, member); }, member.node);
  }
}

}  // namespace gai::check
