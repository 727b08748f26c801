// Cell types and behaviours: what each includes, and how the members of all its parts come together.
#include <algorithm>
#include <span>

#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/library_members.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/digraph.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

template <typename T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// The behaviours that the class includes, and then the class itself.
std::vector<ClassId> parts_of(const Context& cx, ClassId id) {
  std::vector<ClassId> parts = cx.program.classes[id].includes;
  parts.push_back(id);
  return parts;
}

// A part's own code, as it was checked for the class.
const Class& code_of(const Context& cx, ClassId id, ClassId part) {
  const auto& copies = cx.classes[id].copied_parts;
  const auto copy = copies.find(part);
  return copy == copies.end() || cx.diagnostics.has_errors() ? cx.classes[part].own : copy->second;
}

Digraph resolve_includes(Context& cx) {
  Digraph includes(cx.classes.size());
  for (const ClassId id : cx.classes.ids()) {
    for (const ast::Cell* body : cx.classes[id].bodies) {
      for (const ast::Name& name : body->behaviours) {
        const auto symbol = resolve(cx, name, {{NameKind::Behaviour}, "behaviour"});
        if (symbol) includes[index_of(id)].push_back({symbol->id, name.span});
        cx.classes[id].is_incomplete |= !symbol;
      }
    }
  }
  return includes;
}

bool are_one_member(const Context& cx, const Symbol& a, const Symbol& b) {
  const auto first = version_at(cx, a.span);
  const auto second = version_at(cx, b.span);
  return a.span == b.span || (first && second && cx.versions[*first].first == cx.versions[*second].first);
}

// Runs `add`, and marks the names that it gives the class as added by an extension in `file`.
void add_by_extension(ClassInfo& info, source::FileId file, const std::function<void()>& add) {
  const Namespace before[] = {info.names, info.actions, info.options};
  add();
  const Namespace* old = before;
  for (Namespace* names : {&info.names, &info.actions, &info.options}) {
    for (auto& [name, symbol] : *names) {
      if (!old->contains(name) && !symbol.extension) symbol.extension = file;
    }
    ++old;
  }
}

void inherit_names(Context& cx, ClassId id, Namespace& names, const Namespace& inherited, Span use) {
  for (const auto& [name, symbol] : inherited) {
    const Symbol existing = names.try_emplace(name, symbol).first->second;
    if (are_one_member(cx, existing, symbol) || existing.kind == NameKind::Broken ||
        symbol.kind == NameKind::Broken)
      continue;
    if (gives_way(cx, symbol)) {
      cx.hidden_members.push_back(symbol);
      continue;
    }
    if (make_way(cx, names, name)) {
      names.emplace(name, symbol);
      continue;
    }
    cx.report(diag::MemberClash, use, cx.program.classes[id].name, name)
        .label(existing.span, "one is here")
        .label(symbol.span, "the other is here")
        .hint("rename one, or move it to a behaviour that both include");
  }
}

bool include(Context& cx, ClassId id, ClassId behaviour, Span use) {
  std::vector<ClassId> all = cx.program.classes[id].includes;
  for (const ClassId part : parts_of(cx, behaviour)) {
    if (std::ranges::find(all, part) == all.end()) all.push_back(part);
  }
  ClassInfo& info = cx.classes[id];
  const ClassInfo& other = cx.classes[behaviour];
  if (all.size() > kMaxBehaviours) {
    if (!info.is_incomplete) cx.report(diag::TooMany, use, kMaxBehaviours, "behaviours in one type");
    return false;
  }
  cx.program.classes[id].includes = std::move(all);
  inherit_names(cx, id, info.names, other.names, use);
  inherit_names(cx, id, info.actions, other.actions, use);
  inherit_names(cx, id, info.options, other.options, use);
  inherit_versions(cx, id, behaviour);
  info.defaulted.insert(other.defaulted.begin(), other.defaulted.end());
  return !other.is_incomplete;
}

// Adds the class's version of each member, in the place of the first one, unless it is left out.
template <typename Id, typename Declared>
void append_versions(const Context& cx, ClassId id, const Table<Id, Declared>& table, std::vector<Id>& all,
                     const std::vector<Id>& firsts) {
  for (const Id first : firsts) {
    const Version& chosen = cx.versions[chosen_version(cx, id, *version_at(cx, table[first].span))];
    if (!chosen.is_left_out()) all.push_back(static_cast<Id>(chosen.id));
  }
}

void gather_trackers(Context& cx, ClassId id) {
  Class& type = cx.program.classes[id];
  for (const MemberId var : type.members) {
    const auto tracked = cx.tracked_graphs.find(var);
    if (tracked == cx.tracked_graphs.end()) continue;
    const Symbol named{NameKind::Graph, index_of(tracked->second), cx.program.graphs[tracked->second].span};
    const GraphId graph = graph_in(cx, id, named);
    if (cx.abstract_graphs.contains(graph)) continue;
    type.tracks[var] = graph;
    if (std::ranges::count(cx.graphs[graph].trackers, var) == 0) cx.graphs[graph].trackers.push_back(var);
  }
}

void gather_declarations(Context& cx, ClassId id) {
  Class& type = cx.program.classes[id];
  for (const ClassId part : parts_of(cx, id)) {
    const Class& own = cx.classes[part].own;
    append(type.members, own.members);
    append(type.removed, own.removed);
    append_versions(cx, id, cx.program.functions, type.functions, own.functions);
    append_versions(cx, id, cx.program.actions, type.brain.actions, own.brain.actions);
    append_versions(cx, id, cx.program.actions, type.brain.offers, own.brain.offers);
    append_versions(cx, id, cx.program.options, type.brain.options, own.brain.options);
  }
  gather_trackers(cx, id);
}

void add_pick(Context& cx, Brain& brain, const Pick& pick) {
  const auto earlier = std::ranges::find(brain.picks, pick.group, &Pick::group);
  if (earlier == brain.picks.end()) {
    brain.picks.push_back(pick);
    return;
  }
  const std::string what = pick.group ? "a `pick` for group " + std::to_string(*pick.group) : "a `pick`";
  cx.report(diag::Repeated, pick.span, what).label(earlier->span, "it is here");
}

void gather_code(Context& cx, ClassId id) {
  Class& type = cx.program.classes[id];
  Span think{};
  for (const ClassId part : parts_of(cx, id)) {
    const Class& own = code_of(cx, id, part);
    append(type.updates, own.updates);
    append(type.handlers, own.handlers);
    for (const Pick& pick : own.brain.picks) add_pick(cx, type.brain, pick);
    if (own.brain.think_every == nullptr) continue;
    if (type.brain.think_every != nullptr) {
      cx.report(diag::Repeated, cx.classes[part].think, "a `think every`").label(think, "it is here");
    }
    type.brain.think_every = own.brain.think_every;
    think = cx.classes[part].think;
  }
}

// Of two behaviours that restate one var, neither wins by coming later.
void check_restated_defaults(Context& cx, ClassId id) {
  std::map<MemberId, std::vector<ClassId>> sources;  // those that no other has replaced
  for (const ClassId part : parts_of(cx, id)) {
    const std::vector<ClassId>& included = cx.program.classes[part].includes;
    for (const Initialiser& initialiser : cx.classes[part].own.initialisers) {
      std::vector<ClassId>& rivals = sources[initialiser.var];
      std::erase_if(rivals,
                    [&](ClassId rival) { return rival == part || std::ranges::count(included, rival) > 0; });
      rivals.push_back(part);
    }
  }
  const Class& type = cx.program.classes[id];
  for (const auto& [var, rivals] : sources) {
    if (rivals.size() < 2) continue;
    cx.report(diag::DefaultClash, type.span, type.name, cx.program.members[var].name,
              cx.program.classes[rivals[0]].name, cx.program.classes[rivals[1]].name)
        .hint("restate the var in " + backticked(type.name) + ", with the default that it is to have");
  }
}

void check_former_names(Context& cx, ClassId id) {
  const Program& program = cx.program;
  const Class& type = program.classes[id];
  FormerNameScope scope(cx);
  const auto add = [&](std::string_view kind, const auto& declared) {
    scope.add(kind, declared.span, declared.was);
  };
  for (const Initialiser& one : type.initialisers) scope.add("a var", program.members[one.var].span, one.was);
  for (const ActionId action : type.brain.actions) add("an action", program.actions[action]);
  for (const ActionId offer : type.brain.offers) add("an offer", program.actions[offer]);
  for (const OptionId option : type.brain.options) add("an option", program.options[option]);
}

void order_initialisers(Context& cx, ClassId id) {
  std::vector<Initialiser> all;
  std::map<MemberId, size_t> position;
  for (const ClassId part : parts_of(cx, id)) {
    for (const Initialiser& initialiser : code_of(cx, id, part).initialisers) {
      const auto [at, is_new] = position.try_emplace(initialiser.var, all.size());
      if (is_new) all.emplace_back();
      const FormerNames inherited = std::exchange(all[at->second], initialiser).was;
      append(all[at->second].was, inherited);
    }
  }
  keep_plain_names(cx, all);
  Digraph reads(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    for_each_node(all[i].default_value, [&](const Expr& node) {
      if (node.op != Op::Member || node[0].op != Op::Self) return;
      const auto read = position.find(node.as<MemberId>());
      if (read != position.end()) reads[i].push_back({read->second, node.span});
    });
  }
  const CycleRule rule{[](size_t) { return &diag::ValueCycle; },
                       [&](size_t i) { return cx.program.members[all[i].var].name; }};
  for (const size_t i : dependency_order(cx, reads, rule))
    cx.program.classes[id].initialisers.push_back(all[i]);
}

// A behaviour may leave `pos` to the types that include it.
void check_placement(Context& cx, ClassId id) {
  const Class& type = cx.program.classes[id];
  if (type.is_behaviour) return;
  if (!type.brain.offers.empty()) position_type(cx, id, type.span, "workers find its offers by it");
  for (const OptionId option : type.brain.options) {
    if (cx.program.options[option].range != nullptr)
      position_type(cx, id, type.span, "its work has a `range`");
  }
}

// Includes the behaviours that `body` names.
void include_all(Context& cx, ClassId id, const ast::Cell& body, const std::vector<Dependency>& uses,
                 const std::vector<bool>& is_declared) {
  for (const auto& [behaviour, use] : uses) {
    if (std::ranges::count(body.behaviours, use, &ast::Name::span) == 0) continue;
    if (!is_declared[behaviour] || !include(cx, id, static_cast<ClassId>(behaviour), use))
      cx.classes[id].is_incomplete = true;
  }
}

// Runs `add` on the class's declaration, and then on each extension.
void for_each_body(ClassInfo& info, const std::function<void(const ast::Cell&)>& add) {
  add(*info.bodies.front());
  for (const ast::Cell* body : std::span(info.bodies).subspan(1))
    add_by_extension(info, body->name.span.file, [&] { add(*body); });
}

}  // namespace

void declare_classes(Context& cx) {
  const Digraph includes = resolve_includes(cx);
  const CycleRule rule{[](size_t) { return &diag::BehaviourCycle; },
                       [&](size_t i) { return cx.program.classes[static_cast<ClassId>(i)].name; }};
  std::vector<bool> is_declared(includes.size());
  for (const size_t i : dependency_order(cx, includes, rule)) {
    const auto id = static_cast<ClassId>(i);
    ClassInfo& info = cx.classes[id];
    for_each_body(info, [&](const ast::Cell& body) { include_all(cx, id, body, includes[i], is_declared); });
    for_each_body(info, [&](const ast::Cell& body) { declare_members(cx, id, body); });
    check_versions(cx, id);
    gather_declarations(cx, id);
    is_declared[i] = true;
  }
  rename_hidden_members(cx);
}

void complete_classes(Context& cx) {
  for (const ClassId id : cx.classes.ids()) {
    gather_code(cx, id);
    order_initialisers(cx, id);
    if (!cx.program.classes[id].is_behaviour) {
      check_restated_defaults(cx, id);
      check_former_names(cx, id);
    }
    check_placement(cx, id);
  }
}

}  // namespace gai::check
