// A struct is laid out flat, so it may hold itself only through a list or a map, and its size is bounded.
#include <algorithm>

#include "compiler/check/digraph.h"
#include "compiler/check/limits.h"
#include "compiler/check/rules/rules.h"

namespace gai::check {
namespace {

struct Extent {
  size_t scalars = 0;
  size_t depth = 0;
};

TypeRef innermost(TypeRef type) { return type->is(TypeKind::Optional) ? innermost(type->element) : type; }

Extent extent_of_type(TypeRef type, const std::vector<Extent>& structs) {
  switch (type->kind) {
    case TypeKind::Struct: return structs[type->declaration];
    case TypeKind::Point:
    case TypeKind::Arrow: return {2};
    case TypeKind::Point3:
    case TypeKind::Arrow3: return {3};
    case TypeKind::Optional: {
      const Extent present = extent_of_type(type->element, structs);
      return {present.scalars + 1, present.depth};
    }
    default: return {1};
  }
}

}  // namespace

void check_struct_sizes(Context& cx) {
  Digraph holds;
  for (const Struct& declared : cx.program.structs) {
    holds.emplace_back();
    for (const Field& field : declared.fields) {
      const TypeRef type = innermost(field.type);
      if (type->is(TypeKind::Struct)) holds.back().push_back({type->declaration, field.span});
    }
  }
  const auto struct_at = [&](size_t i) -> const Struct& {
    return cx.program.structs[static_cast<StructId>(i)];
  };
  const CycleRule rule{[](size_t) { return &diag::StructCycle; }, [&](size_t i) { return struct_at(i).name; },
                       "a struct can hold its own kind only in a list or a map"};
  std::vector<Extent> extents(holds.size());
  for (const size_t i : dependency_order(cx, holds, rule)) {
    Extent whole;
    for (const Field& field : struct_at(i).fields) {
      const Extent part = extent_of_type(field.type, extents);
      whole = {whole.scalars + std::max<size_t>(part.scalars, 1), std::max(whole.depth, part.depth + 1)};
    }
    if (whole.scalars <= kMaxStructScalars && whole.depth <= kMaxStructDepth) {
      extents[i] = whole;
    } else {
      cx.report(diag::StructTooLarge, struct_at(i).span, struct_at(i).name, kMaxStructScalars,
                kMaxStructDepth)
          .hint("keep the bulk of it in a list");
    }
  }
}

}  // namespace gai::check
