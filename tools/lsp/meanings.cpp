#include "tools/lsp/meanings.h"

#include <algorithm>
#include <array>

namespace gai::tools::lsp {
namespace {

using check::NameKind;
using check::TypeKind;

// How far back a chain of members is followed by its words alone.
constexpr int kMaxChain = 32;

void append(Meanings& meanings, const Meanings& more) {
  meanings.insert(meanings.end(), more.begin(), more.end());
}

check::TypeRef unwrapped(check::TypeRef type) {
  return type != nullptr && type->is(TypeKind::Optional) ? type->element : type;
}

}  // namespace

Meanings built_in_meanings(Family family) {
  const NameKind kind = family == Family::Value  ? NameKind::Global
                        : family == Family::Type ? NameKind::Struct
                                                 : NameKind::Function;
  Meanings meanings;
  for (const Term& term : built_in_terms(family))
    meanings.push_back({std::string(term.name()), kind, nullptr, nullptr, &term});
  return meanings;
}

void CursorContext::add(Meanings& meanings, source::Span declaration) const {
  if (const Name* name = analysis_.declaration_at(declaration)) {
    meanings.push_back({std::string(analysis_.sources().text(declaration)), name->kind, name->type, name});
  }
}

// In the order of the type's members, each as its latest override.
void CursorContext::add_members(Meanings& meanings, check::ClassId type) const {
  const check::Program& program = analysis_.program();
  std::map<std::string_view, size_t> places;
  for (const check::MemberId id : program.classes[type].members)
    places.try_emplace(analysis_.sources().text(program.members[id].span), places.size());
  for (const check::FunctionId id : program.classes[type].functions)
    places.try_emplace(analysis_.sources().text(program.functions[id].span), places.size());
  Meanings members;
  for (const check::Index::MemberName& member : analysis_.index().members) {
    if (member.owner == type) add(members, member.declaration);
  }
  std::erase_if(members, [](const Meaning& one) {
    return one.kind == NameKind::Action || one.kind == NameKind::Option;
  });
  for (const Meaning& member : members) places.try_emplace(member.name, places.size());
  Meanings ordered = members;
  std::ranges::sort(ordered, {}, [&](const Meaning& member) { return places.at(member.name); });
  append(meanings, ordered);
}

Meanings CursorContext::top_level(std::optional<std::string_view> module) const {
  const std::string_view own_module = words_[0].is("module") ? words_[1].text : "";
  // Each hides those after it.
  enum Place : uint8_t { kPrivate, kOwnModule, kShared, kStandard, kUnseen };
  const auto place_of = [&](const check::Index::TopLevelName& name) {
    if (module) return !name.is_private && name.module == *module ? kShared : kUnseen;
    if (name.is_private) return name.declaration.file == Analysis::kRoot ? kPrivate : kUnseen;
    if (name.module.empty()) return kShared;
    return name.module == own_module ? kOwnModule : name.module == "std" ? kStandard : kUnseen;
  };
  std::array<Meanings, kUnseen + 1> by_place;
  for (const check::Index::TopLevelName& name : analysis_.index().top_level)
    add(by_place[place_of(name)], name.declaration);
  Meanings meanings;
  for (const Meanings& some : std::span(by_place).first(kUnseen)) append(meanings, some);
  for (const Name& name : module ? std::span<const Name>() : analysis_.names()) {
    if (name.kind == NameKind::Module && name.span == name.declaration) add(meanings, name.span);
  }
  return meanings;
}

check::TypeRef CursorContext::type_named(size_t at, std::initializer_list<NameKind> kinds) const {
  for (const Meaning& meaning : words_[at - 1].is(".") ? top_level(words_[at - 2].text) : top_level()) {
    if (meaning.name == words_[at].text && std::ranges::count(kinds, meaning.kind) > 0) return meaning.type;
  }
  return nullptr;
}

std::optional<check::ClassId> CursorContext::class_round(size_t at) const {
  size_t keyword = words_.keyword_of(words_.item_start(at, syntax::Scope::File));
  if (words_[keyword].is("extend")) ++keyword;
  if (!words_[keyword].is("cell", "behaviour", "behavior")) return std::nullopt;
  const check::TypeRef type = type_named(words_.path_end(keyword + 1), {NameKind::Cell, NameKind::Behaviour});
  return type != nullptr ? std::optional(type->class_id()) : std::nullopt;
}

bool CursorContext::makes_graph(size_t at) const {
  return words_[at].scope == syntax::Scope::File &&
         words_[words_.keyword_of(words_.item_start(at))].is("graph");
}

Meanings CursorContext::in_scope(size_t at) const {
  const check::Program& program = analysis_.program();
  const uint32_t offset = words_[at].span.begin;
  Meanings meanings;
  for (const check::Index::Scope& scope : analysis_.index().scopes) {
    if (scope.visible.file != Analysis::kRoot || offset < scope.visible.begin || offset > scope.visible.end)
      continue;
    const check::Local& local = program.locals[scope.local];
    meanings.push_back({local.name, NameKind::Local, local.type, analysis_.declaration_at(local.span)});
  }
  std::ranges::sort(meanings, std::greater(), [](const Meaning& local) {
    return local.declaration == nullptr ? 0 : local.declaration->span.begin;
  });
  if (const auto type = class_round(at)) add_members(meanings, *type);
  append(meanings, top_level());
  if (makes_graph(at)) append(meanings, built_in_meanings(Family::GraphMaker));
  for (const Family family : {Family::Value, Family::Function, Family::Type})
    append(meanings, built_in_meanings(family));
  return meanings;
}

Meanings CursorContext::members_of(check::TypeRef type) const {
  const check::Program& program = analysis_.program();
  Meanings meanings;
  if (type == nullptr) return meanings;
  const auto add_axes = [&](std::string_view axes) {
    for (const char axis : axes)
      meanings.push_back({{axis}, NameKind::Field, program.types.basic(TypeKind::Float)});
  };
  switch (type->kind) {
    case TypeKind::Point:
    case TypeKind::Arrow: add_axes("xy"); break;
    case TypeKind::Point3:
    case TypeKind::Arrow3: add_axes("xyz"); break;
    case TypeKind::Class:
      add_members(meanings, type->class_id());
      std::erase_if(meanings, [](const Meaning& member) { return member.kind == NameKind::Graph; });
      break;
    case TypeKind::Map: return built_in_meanings(Family::MapMethod);
    case TypeKind::Struct:
      for (const check::Field& field : program.structs[type->struct_id()].fields) add(meanings, field.span);
      break;
    case TypeKind::List:
      if (type->element->is(TypeKind::Tag)) meanings = built_in_meanings(Family::TagsMethod);
      append(meanings, built_in_meanings(Family::ListMethod));
      break;
    default: break;
  }
  return meanings;
}

Meanings CursorContext::members_before(size_t at) const { return members_before(at, 0); }

Meanings CursorContext::members_before(size_t at, int depth) const {
  // Only a name, or one of a module, can be something other than a value.
  const bool is_name = !words_[at - 3].is(".", "?.") || !words_[at - 5].is(".", "?.");
  const std::optional<Meaning> object =
      is_name && depth <= kMaxChain ? meaning_of(at - 2, depth + 1) : std::nullopt;
  if (object ? object->kind == NameKind::Module : words_[at - 2].text == "std")
    return top_level(words_[at - 2].text);
  if (makes_graph(at)) return built_in_meanings(Family::GraphChange);
  if (!object && words_[at - 2].text == "super") {
    Meanings replaceable = included(at);
    std::erase_if(replaceable, [](const Meaning& one) {
      return one.kind == NameKind::Option || one.kind == NameKind::Graph;
    });
    return replaceable;
  }
  if (object && (object->kind == NameKind::Cell || object->kind == NameKind::Behaviour)) {
    Meanings consts = members_of(object->type);
    std::erase_if(consts, [](const Meaning& member) { return member.kind != NameKind::Const; });
    return consts;
  }
  if (object && object->kind == NameKind::Graph) return built_in_meanings(Family::GraphMethod);
  if (!object || object->kind != NameKind::Enum)
    return members_of(unwrapped(type_ending_at(at - 2, depth + 1)));

  // An enum's cases are the declarations that follow its own.
  Meanings cases;
  const std::span<const Name> names = analysis_.names();
  for (const Name& name : names.subspan(static_cast<size_t>(object->declaration - names.data()) + 1)) {
    if (name.kind != NameKind::Case) break;
    add(cases, name.span);
  }
  return cases;
}

Meanings CursorContext::fields_round(size_t at) const {
  const size_t last = words_.name_before(words_.opener(at));
  const size_t first = words_.path_start(last);
  const bool is_named_cell = words_[words_.path_start(first - 1) - 1].is("spawn");
  Meanings fields;
  if (words_[first - 1].is("spawn") || is_named_cell) {
    const check::TypeRef type = type_named(words_[first - 1].is("spawn") ? last : last - 1, {NameKind::Cell});
    if (type != nullptr) add_members(fields, type->class_id());
    std::erase_if(fields, [](const Meaning& member) { return member.kind != NameKind::Var; });
  } else if (!words_[first - 1].is("struct")) {
    fields = members_of(type_named(last, {NameKind::Struct}));
  }
  return fields;
}

Meanings CursorContext::actions(size_t at) const {
  std::optional<check::ClassId> type = class_round(at);
  if (words_[at - 1].is(".") && words_[at - 2].text != "super") {
    const check::TypeRef worker = type_ending_at(at - 2);
    type =
        worker != nullptr && worker->is(TypeKind::Class) ? std::optional(worker->class_id()) : std::nullopt;
  }
  Meanings meanings;
  if (!type) return meanings;
  const check::Program& program = analysis_.program();
  for (const check::ActionId id : program.classes[*type].brain.actions)
    add(meanings, program.actions[id].span);
  return meanings;
}

Meanings CursorContext::included(size_t at) const {
  const std::optional<check::ClassId> type = class_round(at);
  const size_t start = words_.item_start(at, syntax::Scope::File);
  size_t end = at + 1;
  while (end < words_.size() && !(words_[end].begins_item && words_[end].scope == syntax::Scope::File)) ++end;
  const auto is_own = [&](source::Span name) {
    return name.file == Analysis::kRoot && name.begin >= words_[start].span.begin &&
           name.end <= words_[end - 1].span.end;
  };
  Meanings meanings;
  for (const check::Index::MemberName& member : analysis_.index().members) {
    if (member.owner != type) continue;
    const source::Span* declaration = &member.declaration;
    while (declaration != nullptr && is_own(*declaration)) declaration = analysis_.replaced_by(*declaration);
    if (declaration != nullptr) add(meanings, *declaration);
  }
  std::erase_if(meanings,
                [](const Meaning& one) { return one.kind == NameKind::Var || one.kind == NameKind::Fact; });
  return meanings;
}

std::string_view CursorContext::clause_owner(size_t at) const {
  const size_t start = words_.keyword_of(words_.item_start(at, syntax::Scope::Members));
  return words_[words_[start].is("extern") ? start + 1 : start].text;
}

std::optional<Meaning> CursorContext::meaning_of(size_t at, int depth) const {
  if (!words_[at].is_name()) return std::nullopt;
  const bool is_called = words_[at + 1].is("(");
  for (const Meaning& meaning : words_[at - 1].is(".", "?.") ? members_before(at, depth) : in_scope(at)) {
    if (meaning.name == words_[at].text && (meaning.kind == NameKind::Function) == is_called) return meaning;
  }
  return std::nullopt;
}

// The shortest, because a dot binds tighter than any operator.
check::TypeRef CursorContext::indexed_type(size_t at) const {
  const check::Index::Expression* best = nullptr;
  for (const check::Index::Expression& expression : analysis_.index().expressions) {
    if (expression.span.file != Analysis::kRoot || expression.span.end != words_[at].span.end) continue;
    if (best == nullptr || expression.span.begin > best->span.begin) best = &expression;
  }
  return best == nullptr || analysis_.type_text(best->type).empty() ? nullptr : best->type;
}

check::TypeRef CursorContext::type_ending_at(size_t at, int depth) const {
  if (at >= words_.size() || depth > kMaxChain) return nullptr;
  const Word& word = words_[at];
  const size_t open = word.is(")", "]") ? words_.opener(at) : at;
  if (word.is(")") && (words_[open].begins_item || !words_[open - 1].ends_operand())) {
    // Parentheses leave no node.
    const source::Span inner = join(words_[open + 1].span, words_[at - 1].span);
    const auto found =
        std::ranges::find(analysis_.index().expressions, inner, &check::Index::Expression::span);
    return found != analysis_.index().expressions.end() ? found->type : nullptr;
  }
  if (const check::TypeRef type = indexed_type(at)) return type;

  if (word.is("self")) {
    const std::optional<check::ClassId> type = class_round(at);
    return type ? analysis_.program().types.of(*type) : nullptr;
  }
  if (word.is("!")) return unwrapped(type_ending_at(at - 1, depth + 1));
  if (word.is("]")) {
    const check::TypeRef collection = type_ending_at(open - 1, depth + 1);
    return collection == nullptr ? nullptr : collection->element;
  }
  const std::optional<Meaning> meaning = meaning_of(word.is(")") ? open - 1 : at, depth);
  const bool is_type = meaning && (meaning->kind == NameKind::Cell || meaning->kind == NameKind::Behaviour ||
                                   meaning->kind == NameKind::Struct);
  return meaning && !is_type ? meaning->type : nullptr;
}

}  // namespace gai::tools::lsp
