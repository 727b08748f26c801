#include "runtime/api/types.h"

#include <vector>

#include "runtime/values/visit.h"

namespace gai::api {
namespace {

static_assert(sizeof(gai_list) == sizeof(abi::List) && sizeof(gai_cell) == sizeof(abi::Ref) &&
              sizeof(gai_string) == sizeof(abi::Symbol) && sizeof(bool) == 1);

gai_kind public_kind(const abi::Type& type) {
  namespace kind = runtime::kind;
  return runtime::visit_kind(
      type,
      runtime::Overloaded{
          [](kind::Bool) { return GAI_BOOL; },
          [](kind::Int) { return GAI_INT; },
          [](kind::Real) { return GAI_FLOAT; },
          [](kind::Instant) { return GAI_INSTANT; },
          [](kind::Interned) { return GAI_STRING; },
          [&](kind::Vector) { return runtime::float_count(type) == 2 ? GAI_VEC2 : GAI_VEC3; },
          [](kind::Enum) { return GAI_ENUM; },
          [](kind::Cell) { return GAI_CELL; },
          [](kind::Struct) { return GAI_STRUCT; },
          [&](kind::Optional) { return type.element->kind == abi::Kind::Cell ? GAI_CELL : GAI_OPTIONAL; },
          [](kind::List) { return GAI_LIST; },
          [](kind::Map) { return GAI_MAP; },
      });
}

}  // namespace

const gai_type* Types::add(const abi::Type* type) {
  // Types may hold themselves and nest deeply, so this keeps a list rather than recursing.
  std::pmr::vector<const abi::Type*> pending(arena_.upstream_resource());
  const auto reach = [&](const abi::Type* part) -> const gai_type* {
    if (part == nullptr) return nullptr;
    const auto [entry, is_new] = described_.try_emplace(part);
    if (is_new) pending.push_back(part);
    return &entry->second;
  };
  const gai_type* root = reach(type);
  while (!pending.empty()) {
    const abi::Type& next = *pending.back();
    pending.pop_back();
    const std::span fields = array_in<gai_field>(arena_, next.fields.size);
    for (size_t index = 0; index < fields.size(); ++index) {
      fields[index] = {next.fields[index].name, reach(next.fields[index].type), next.fields[index].offset};
    }
    const gai_kind kind = public_kind(next);
    described_.at(&next) = {.name = next.name,
                            .kind = kind,
                            .size = next.size,
                            .alignment = next.alignment,
                            .element = kind == GAI_CELL ? nullptr : reach(next.element),
                            .fields = fields.data(),
                            .field_count = static_cast<uint32_t>(fields.size()),
                            .cases = next.cases.data,
                            .case_count = static_cast<uint32_t>(next.cases.size),
                            .internal = &next};
  }
  return root;
}

const char* kind_name(gai_kind kind) {
  switch (kind) {
    case GAI_BOOL: return "GAI_BOOL";
    case GAI_INT: return "GAI_INT";
    case GAI_FLOAT: return "GAI_FLOAT";
    case GAI_INSTANT: return "GAI_INSTANT";
    case GAI_STRING: return "GAI_STRING";
    case GAI_VEC2: return "GAI_VEC2";
    case GAI_VEC3: return "GAI_VEC3";
    case GAI_ENUM: return "GAI_ENUM";
    case GAI_CELL: return "GAI_CELL";
    case GAI_STRUCT: return "GAI_STRUCT";
    case GAI_OPTIONAL: return "GAI_OPTIONAL";
    case GAI_LIST: return "GAI_LIST";
    case GAI_MAP: return "GAI_MAP";
  }
  return "an unknown kind";
}

}  // namespace gai::api
