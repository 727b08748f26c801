#include "compiler/check/declare/overrides.h"

#include <algorithm>

#include "compiler/check/code/arguments.h"
#include "compiler/check/declare/library_members.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

using BrainKind = decltype(ast::Without::kind);

std::string_view keyword_of(BrainKind kind) {
  if (const auto* action = std::get_if<ast::ActionKind>(&kind))
    return *action == ast::ActionKind::Offer ? "offer" : "action";
  if (kind == BrainKind(ast::OptionKind::Goal)) return "goal";
  return kind == BrainKind(ast::OptionKind::Choice) ? "choice" : "work";
}

// The word that declares it. An override must have the same one.
std::string_view keyword_of(const Version& version) {
  const auto& node = version.syntax->node;
  if (const auto* action = std::get_if<ast::Action>(&node)) return keyword_of(action->kind);
  if (const auto* option = std::get_if<ast::Option>(&node)) return keyword_of(option->kind);
  if (const auto* without = std::get_if<ast::Without>(&node)) return keyword_of(without->kind);
  switch (version.kind) {
    case NameKind::Const: return "const";
    case NameKind::Lazy: return "lazy";
    case NameKind::Result: return "result";
    case NameKind::Graph: return "graph";
    default: return "fn";
  }
}

std::string_view noun_of(const Version& version) {
  const std::string_view keyword = keyword_of(version);
  return keyword == "lazy" ? "lazy val" : keyword == "fn" ? "function" : keyword;
}

Namespace& namespace_for(ClassInfo& info, NameKind kind) {
  return kind == NameKind::Action ? info.actions : kind == NameKind::Option ? info.options : info.names;
}

const std::string& owner_name(const Context& cx, const Version& version) {
  return cx.program.classes[version.owner].name;
}

bool replaces(const Context& cx, VersionId later, VersionId earlier) {
  const ClassId owner = cx.versions[later].owner;
  const ClassId other = cx.versions[earlier].owner;
  return owner == other ? later >= earlier
                        : std::ranges::count(cx.program.classes[owner].includes, other) > 0;
}

bool are_in_one_body(const Context& cx, const Version& a, const Version& b) {
  return a.owner == b.owner &&
         member_around(cx, a.owner, a.name->span).first == member_around(cx, b.owner, b.name->span).first;
}

// The version that the class has so far under the name of `version`.
std::optional<VersionId> version_named_as(Context& cx, const Version& version) {
  const Namespace& names = namespace_for(cx.classes[version.owner], version.kind);
  const auto found = names.find(version.name->text);
  const auto any = found == names.end() ? std::nullopt : version_at(cx, found->second.span);
  return any ? std::optional(chosen_version(cx, version.owner, *any)) : std::nullopt;
}

void report_nothing_to_replace(Context& cx, const Version& version) {
  ClassInfo& info = cx.classes[version.owner];
  const Namespace& names = namespace_for(info, version.kind);
  const std::string& name = version.name->text;
  const auto found = names.find(name);
  if (found != names.end() ? found->second.kind == NameKind::Broken : info.is_incomplete) return;
  Report report = cx.report(diag::NothingToReplace, version.name->span, owner_name(cx, version),
                            noun_of(version), name, version.is_left_out() ? "leave out" : "override");
  if (found != names.end()) {
    const auto other = version_at(cx, found->second.span);
    report.label(found->second.span,
                 "this is " + (other ? "declared with " + backticked(keyword_of(cx.versions[*other]))
                                     : std::string(describe(found->second.kind))));
    return;
  }
  std::vector<std::string> candidates;
  for (const auto& [known, symbol] : names) {
    if (symbol.kind == version.kind) candidates.push_back(known);
  }
  report.suggest(name, candidates);
  if (!version.is_left_out() && !source::nearest_name(name, candidates) && version.kind != NameKind::Graph)
    report.hint("leave out `override` to declare a new one");
}

void declare_first(Context& cx, VersionId id, std::optional<VersionId> earlier) {
  const Version& version = cx.versions[id];
  ClassInfo& info = cx.classes[version.owner];
  Namespace& names = namespace_for(info, version.kind);
  if (!make_way(cx, names, version.name->text) && earlier &&
      keyword_of(cx.versions[*earlier]) == keyword_of(version) &&
      !are_in_one_body(cx, cx.versions[*earlier], version) && !version.is_abstract()) {
    cx.report(diag::Duplicate, version.name->span, version.name->text)
        .label(names.at(version.name->text).span, "first declared here")
        .hint("to replace that one, write " +
              backticked("override " + std::string(keyword_of(version)) + " " + version.name->text));
    return note_declaration(cx, version.name->span, version.kind, version.syntax->doc);
  }
  if (declare(cx, names, *version.name, symbol_of(version), version.syntax->doc)) info.versions[id] = {id};
}

void declare_replacement(Context& cx, VersionId id, VersionId earlier) {
  Version& version = cx.versions[id];
  ClassInfo& info = cx.classes[version.owner];
  version.first = cx.versions[earlier].first;
  version.replaced = std::exchange(info.versions[version.first], {id});
  info.has_overrides = true;
  Symbol& symbol = namespace_for(info, version.kind).at(version.name->text);
  if (version.is_left_out()) return note_use(cx, version.name->span, symbol.span);
  note_declaration(cx, version.name->span, version.kind, version.syntax->doc);
  for (VersionId replaced : version.replaced) {
    while (cx.versions[replaced].is_left_out()) replaced = cx.versions[replaced].replaced.back();
    if (cx.index != nullptr)
      cx.index->overrides.push_back({version.name->span, cx.versions[replaced].name->span});
  }
  symbol.id = version.id;
  symbol.span = version.name->span;
}

Report report_mismatch(Context& cx, const Version& version, Span where, const std::string& how) {
  Report report = cx.report(diag::OverrideMismatch, where, version.name->text, how);
  report.label(cx.versions[version.first].name->span, "first declared here");
  return report;
}

void match_parameter(Context& cx, const Version& version, const Parameter& now, const Parameter& old,
                     bool has_own_default) {
  const Span span = now.field.span;
  const TypeRef type = parameter_type(cx, now, span);
  const TypeRef wanted = parameter_type(cx, old, span);
  if (failed(type) || failed(wanted)) return;
  if (type != wanted) {
    report_mismatch(cx, version, span,
                    backticked(now.field.name) + " must be " + backticked(cx.name_of(wanted)));
    return;
  }
  if (!has_own_default || !old.task || !demand(cx, *now.task, span) || !demand(cx, *old.task, span)) return;
  if (cx.sources.text(now.field.default_value->span) == cx.sources.text(old.field.default_value->span))
    return;
  report_mismatch(cx, version, span, backticked(now.field.name) + " has another default")
      .hint("leave the default out: a caller does not know which version it gets");
}

// The versions that the code at `use` would have if its own body declared none.
std::vector<VersionId> included_versions(const Context& cx, VersionId chosen, Span use) {
  const ClassId owner = *cx.frame->owner;
  const size_t body = member_around(cx, owner, use).first;
  std::vector<VersionId> versions = cx.classes[owner].versions.at(cx.versions[chosen].first);
  while (versions.size() == 1 && cx.versions[versions[0]].owner == owner &&
         member_around(cx, owner, cx.versions[versions[0]].name->span).first >= body) {
    versions = cx.versions[versions[0]].replaced;
  }
  return versions;
}

}  // namespace

VersionId declare_version(Context& cx, Version declared) {
  const VersionId id = cx.versions.add(std::move(declared));
  Version& version = cx.versions[id];
  version.first = id;
  const Span span = version.name->span;
  const std::optional<VersionId> earlier = version_named_as(cx, version);
  cx.versions_by_name[{span.file, span.begin}] = id;
  const bool overrides = version.syntax->modifier == ast::Modifier::Override || version.is_left_out();
  if (!overrides) {
    declare_first(cx, id, earlier);
  } else if (earlier && are_in_one_body(cx, cx.versions[*earlier], version)) {
    cx.report(diag::Duplicate, span, version.name->text)
        .label(cx.versions[*earlier].name->span, "first declared here");
  } else if (earlier && keyword_of(cx.versions[*earlier]) == keyword_of(version)) {
    declare_replacement(cx, id, *earlier);
  } else {
    report_nothing_to_replace(cx, version);
    const bool is_free = !namespace_for(cx.classes[version.owner], version.kind).contains(version.name->text);
    if (is_free && !version.is_left_out()) declare_first(cx, id, std::nullopt);
  }
  return id;
}

void leave_out(Context& cx, ClassId owner, const ast::Without& without, const ast::Member& member) {
  const bool is_action = std::holds_alternative<ast::ActionKind>(without.kind);
  declare_version(cx, {is_action ? NameKind::Action : NameKind::Option, &without.name, owner, &member});
}

void inherit_versions(Context& cx, ClassId id, ClassId behaviour) {
  ClassInfo& info = cx.classes[id];
  info.has_overrides |= cx.classes[behaviour].has_overrides;
  for (const auto& [first, included] : cx.classes[behaviour].versions) {
    std::vector<VersionId>& rivals = info.versions[first];
    for (const VersionId version : included) {
      if (std::ranges::any_of(rivals, [&](VersionId rival) { return replaces(cx, rival, version); }))
        continue;
      std::erase_if(rivals, [&](VersionId rival) { return replaces(cx, version, rival); });
      rivals.push_back(version);
    }
    const Version& chosen = cx.versions[rivals.back()];
    Namespace& names = namespace_for(info, chosen.kind);
    const auto known = names.find(chosen.name->text);
    const auto other = known == names.end() ? std::nullopt : version_at(cx, known->second.span);
    if (!other || cx.versions[*other].first != first || chosen.is_left_out()) continue;
    known->second.id = chosen.id;
    known->second.span = chosen.name->span;
  }
}

void check_versions(Context& cx, ClassId id) {
  const Class& type = cx.program.classes[id];
  if (type.is_behaviour || cx.classes[id].is_incomplete) return;
  for (const auto& [first, rivals] : cx.classes[id].versions) {
    const Version& chosen = cx.versions[rivals.back()];
    const std::string line = "override " + std::string(keyword_of(chosen)) + " " + chosen.name->text;
    const auto is_left_out = [&](VersionId rival) { return cx.versions[rival].is_left_out(); };
    if (chosen.is_abstract() && chosen.owner != id) {
      cx.report(diag::NotOverridden, type.span, type.name, noun_of(chosen), chosen.name->text)
          .label(chosen.name->span, "declared here")
          .hint("add " + backticked(line + " ..."));
    } else if (rivals.size() > 1 && !std::ranges::all_of(rivals, is_left_out)) {
      const Version& other = cx.versions[rivals.front()];
      cx.report(diag::OverrideClash, type.span, type.name, chosen.name->text, owner_name(cx, other),
                owner_name(cx, chosen))
          .label(other.name->span, "one is here")
          .label(chosen.name->span, "the other is here")
          .hint("say which one it is to have, with " + backticked(line + " ...") + " in " +
                backticked(type.name));
    }
  }
}

std::optional<VersionId> version_at(const Context& cx, Span name) {
  const auto found = cx.versions_by_name.find({name.file, name.begin});
  return found == cx.versions_by_name.end() ? std::nullopt : std::optional(found->second);
}

VersionId chosen_version(const Context& cx, ClassId id, VersionId any) {
  const auto& versions = cx.classes[id].versions;
  const auto found = versions.find(cx.versions[any].first);
  return found == versions.end() ? any : found->second.back();
}

Symbol symbol_of(const Version& version) { return {version.kind, version.id, version.name->span}; }

bool is_super(const Context& cx, const ast::Name& name) {
  return name.text == "super" && cx.frame->owner && !lookup(cx, name, Kinds::all());
}

std::optional<VersionId> resolve_super(Context& cx, const Namespace& names, const ast::Name& name,
                                       const Wanted& wanted) {
  const ClassId owner = *cx.frame->owner;
  const auto found = names.find(name.text);
  const auto any = found == names.end() ? std::nullopt : version_at(cx, found->second.span);
  if (!any || !wanted.kinds.has(found->second.kind) ||
      !cx.classes[owner].versions.contains(cx.versions[*any].first)) {
    if (!name.text.empty()) resolve_member(cx, owner, names, name, wanted);
    return std::nullopt;
  }
  const std::vector<VersionId> included = included_versions(cx, *any, name.span);
  const std::string written = "super." + name.text;
  if (included.empty()) {
    if (cx.versions[*any].syntax->modifier != ast::Modifier::Override)
      cx.report(diag::NoDefinition, name.span, written, "overrides nothing").hint("leave out `super.`");
    return std::nullopt;
  }
  const Version& version = cx.versions[included.back()];
  if (included.size() > 1) {
    cx.report(diag::OverrideClash, name.span, "super", name.text, owner_name(cx, cx.versions[included[0]]),
              owner_name(cx, version))
        .hint("give the part that you need a name of its own in its behaviour, and use that");
  } else if (version.is_abstract() || version.is_left_out()) {
    cx.report(diag::NoDefinition, name.span, written, version.is_abstract() ? "is abstract" : "is left out")
        .label(version.name->span, "declared here");
  } else {
    note_use(cx, name.span, version.name->span);
    return included.back();
  }
  return std::nullopt;
}

void match_type(Context& cx, const Version& version, TypeRef& type, TypeRef first, std::string_view what) {
  if (type != nullptr && type != first && !failed(type) && !failed(first)) {
    report_mismatch(cx, version, version.name->span,
                    std::string(what) + " must be " + backticked(cx.name_of(first)));
  } else {
    type = first;
  }
}

void match_signature(Context& cx, const Version& version, Signature& signature, const Signature& replaced) {
  if (signature.size() != replaced.size()) {
    report_mismatch(cx, version, version.name->span, "it must take " + counted(replaced.size(), "parameter"));
    return;
  }
  for (size_t i = 0; i < signature.size(); ++i) {
    Parameter& now = signature[i];
    const Parameter& old = replaced[i];
    cx.tasks.add({.run = [&cx, &version, &now, &old, has_own_default = now.task.has_value()] {
      match_parameter(cx, version, now, old, has_own_default);
    }});
    if (now.task || !old.task) continue;
    now.task = cx.tasks.add({.name = now.field.name, .kind = NameKind::Field, .run = [&cx, &now, &old] {
                               const bool is_checked = demand(cx, *old.task, now.field.span);
                               now.field.default_value =
                                   is_checked ? old.field.default_value : cx.error(now.field.span);
                             }});
  }
}

std::pair<size_t, const ast::Member*> member_around(const Context& cx, ClassId owner, Span span) {
  const auto& bodies = cx.classes[owner].bodies;
  for (size_t body = 0; body < bodies.size(); ++body) {
    if (bodies[body]->name.span.file != span.file) continue;
    const auto& members = bodies[body]->members;
    const auto member = std::ranges::partition_point(
        members, [&](const ast::Member& one) { return one.span.end < span.end; });
    if (member != members.end() && member->span.begin <= span.begin) return {body, &*member};
  }
  return {0, nullptr};
}

ExprRef placeholder(Context& cx, TypeRef type, Span span) {
  return cx.make(type == cx.unit_type ? Op::Block : Op::Zero, type, span);
}

}  // namespace gai::check
