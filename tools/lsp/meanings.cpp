#include "tools/lsp/meanings.h"

#include <algorithm>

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

void CursorContext::add_members(Meanings& meanings, const check::Class& type) const {
  for (const check::MemberId id : type.members) add(meanings, analysis_.program().members[id].span);
  for (const check::FunctionId id : type.functions) add(meanings, analysis_.program().functions[id].span);
}

const check::Class* CursorContext::class_named(std::string_view name) const {
  const check::Class* found = nullptr;
  for (const check::Class& type : analysis_.program().classes) {
    if (type.name == name && (found == nullptr || analysis_.standard_module(found->span.file))) found = &type;
  }
  return found;
}

const check::Class* CursorContext::class_round(size_t at) const {
  const size_t start = words_.item_start(at, syntax::Scope::File);
  return words_[start].is("cell", "behaviour", "behavior") ? class_named(words_[start + 1].text) : nullptr;
}

bool CursorContext::makes_graph(size_t at) const {
  return words_[at].scope == syntax::Scope::File && words_[words_.item_start(at)].is("graph");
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
  if (const check::Class* type = class_round(at)) add_members(meanings, *type);

  Meanings top;
  const auto add_all = [&](const auto& table) {
    for (const auto& item : table) add(top, item.span);
  };
  add_all(program.globals);
  add_all(program.named_cells);
  add_all(program.graphs);
  for (const check::Function& function : program.functions) {
    if (!function.owner) add(top, function.span);
  }
  add_all(program.classes);
  add_all(program.enums);
  add_all(program.structs);
  add_all(program.signals);
  const auto is_standard = [&](const Meaning& meaning) {
    return analysis_.standard_module(meaning.declaration->span.file).has_value();
  };
  std::ranges::sort(top, {}, [&](const Meaning& meaning) {
    return std::pair(is_standard(meaning), std::string_view(meaning.name));
  });
  append(meanings, top);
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
    case TypeKind::Class: add_members(meanings, program.classes[type->class_id()]); break;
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
  if (makes_graph(at)) return built_in_meanings(Family::GraphChange);
  const std::optional<Meaning> object =
      words_[at - 3].is(".", "?.") ? std::nullopt : meaning_of(at - 2, depth);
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
  Meanings fields;
  if (words_[last - 1].is("spawn") || words_[last - 2].is("spawn")) {
    const size_t name = words_[last - 1].is("spawn") ? last : last - 1;
    if (const check::Class* type = class_named(words_[name].text)) add_members(fields, *type);
    std::erase_if(fields, [](const Meaning& member) { return member.kind != NameKind::Var; });
  } else if (!words_[last - 1].is("struct")) {
    for (const check::Struct& type : analysis_.program().structs) {
      if (type.name != words_[last].text) continue;
      for (const check::Field& field : type.fields) add(fields, field.span);
    }
  }
  return fields;
}

Meanings CursorContext::actions(size_t at) const {
  const check::Class* type = class_round(at);
  if (words_[at - 1].is(".")) {
    const check::TypeRef worker = type_ending_at(at - 2);
    type = worker != nullptr && worker->is(TypeKind::Class) ? &analysis_.program().classes[worker->class_id()]
                                                            : nullptr;
  }
  Meanings meanings;
  if (type == nullptr) return meanings;
  for (const check::ActionId id : type->brain.actions) add(meanings, analysis_.program().actions[id].span);
  return meanings;
}

std::string_view CursorContext::clause_owner(size_t at) const {
  const size_t start = words_.item_start(at, syntax::Scope::Members);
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
    const check::Class* type = class_round(at);
    const Name* name = type == nullptr ? nullptr : analysis_.declaration_at(type->span);
    return name == nullptr ? nullptr : name->type;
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
