// `load_tiles`: a layer becomes a struct of `width`, `height` and `ids`.
#include "compiler/data/tiles.h"

#include <algorithm>

#include "compiler/check/data/reader.h"

namespace gai::check {
namespace {

constexpr std::string_view kTilesName = "std.Tiles";

Signature fields_of_tiles(Context& cx, Span span) {
  return {{{"width", span, cx.int_type}},
          {{"height", span, cx.int_type}},
          {{"ids", span, cx.types.list(cx.int_type)}}};
}

// The script's own struct, if it asks for one with just those fields. Otherwise one that its first call adds.
TypeRef tiles_type(Context& cx, TypeRef expected, Span call) {
  const Signature fields = fields_of_tiles(cx, call);
  const auto is_same = [](const Parameter& a, const Parameter& b) {
    return a.field.name == b.field.name && a.field.type == b.field.type;
  };
  if (expected != nullptr && expected->is(TypeKind::Struct) &&
      std::ranges::equal(cx.struct_fields[expected->struct_id()], fields, is_same))
    return expected;
  for (const StructId id : cx.program.structs.ids()) {
    if (cx.program.structs[id].name == kTilesName) return cx.types.of(id);
  }
  cx.struct_fields.add(fields);
  return cx.types.of(cx.program.structs.add({.name = std::string(kTilesName), .span = call}));
}

}  // namespace

ExprRef make_tiles(Context& cx, const data::Tiles& tiles, TypeRef expected, Span call) {
  // A level has many tiles of few kinds, which share their nodes.
  std::unordered_map<int32_t, ExprRef> literals;
  const auto literal = [&](int32_t value) {
    const auto [known, is_new] = literals.try_emplace(value);
    if (is_new) known->second = cx.make(Op::Literal, cx.int_type, call, {}, value);
    return known->second;
  };
  Expr* ids = cx.make(Op::MakeList, cx.types.list(cx.int_type), call);
  for (const int32_t id : tiles.ids) ids->operands.push_back(literal(id));
  return cx.make(Op::Construct, tiles_type(cx, expected, call), call,
                 {literal(tiles.width), literal(tiles.height), ids});
}

}  // namespace gai::check
