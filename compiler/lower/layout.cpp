#include "compiler/lower/layout.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace gai::lower {

using check::TypeKind;
using check::TypeRef;

const Layout& Layouts::of(TypeRef type) const {
  if (const auto found = known_.find(type); found != known_.end()) return found->second;
  return known_.emplace(type, compute(type)).first->second;
}

Layout Layouts::record(std::span<const TypeRef> fields) const {
  Layout layout;
  for (const TypeRef type : fields) {
    const Layout& field = of(type);
    layout.fields.push_back(type);
    layout.offsets.push_back(align_up(layout.size, field.alignment));
    layout.size = layout.offsets.back() + field.size;
    layout.alignment = std::max(layout.alignment, field.alignment);
    layout.holds_lists |= field.holds_lists;
  }
  layout.size = align_up(layout.size, layout.alignment);
  return layout;
}

Layout Layouts::entry(TypeRef map) const { return record(std::array{map->key, map->element}); }

Layout Layouts::compute(TypeRef type) const {
  const TypeRef coordinate = program_->types.basic(TypeKind::Float);
  switch (type->kind) {
    case TypeKind::Error:
    case TypeKind::Never:
    case TypeKind::Unit: return {};
    case TypeKind::Bool: return {1, 1};
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Percent:
    case TypeKind::String:
    case TypeKind::Tag:
    case TypeKind::Enum: return {4, 4};
    case TypeKind::Instant:
    case TypeKind::Class:
    case TypeKind::AnyCell: return {8, 8};
    case TypeKind::Point:
    case TypeKind::Arrow: return record(std::vector(2, coordinate));
    case TypeKind::Point3:
    case TypeKind::Arrow3: return record(std::vector(3, coordinate));
    case TypeKind::List:
    case TypeKind::Map: return {model_.pointer_size + 8, model_.pointer_size, true};  // an abi::List
    case TypeKind::Optional: {
      const Layout& value = of(type->element);
      if (type->element->is_cell()) return value;
      return {align_up(value.size + 1, value.alignment), value.alignment, value.holds_lists};
    }
    case TypeKind::Struct: break;
  }
  std::vector<TypeRef> fields;
  for (const check::Field& field : program_->structs[type->struct_id()].fields) fields.push_back(field.type);
  return record(fields);
}

// A search, since a struct may hold itself through a list.
bool Layouts::holds_cells(TypeRef type) const {
  const auto [known, is_new] = holds_cells_.try_emplace(type, false);
  if (!is_new) return known->second;
  std::unordered_set<TypeRef> seen;
  std::vector<TypeRef> open{type};
  while (!open.empty()) {
    const TypeRef next = open.back();
    open.pop_back();
    if (next == nullptr || !seen.insert(next).second) continue;
    if (next->is_cell()) return known->second = true;
    open.insert(open.end(), {next->element, next->key});
    const std::vector<TypeRef>& fields = of(next).fields;
    open.insert(open.end(), fields.begin(), fields.end());
  }
  return false;
}

}  // namespace gai::lower
