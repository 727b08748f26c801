// Walks a value from the host, and refuses any part that compiled code could not have made.
#include <algorithm>

#include "runtime/api/values.h"
#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"
#include "runtime/values/weight.h"

namespace gai::api {
namespace {

namespace kind = runtime::kind;
using runtime::load;
using runtime::offset_by;

bool is_zero_value(const abi::Type& type, const void* value) {
  return runtime::visit_kind(
      type, runtime::Overloaded{
                [&](kind::Leaf) {
                  const auto* bytes = static_cast<const uint8_t*>(value);
                  return std::all_of(bytes, bytes + type.size, [](uint8_t byte) { return byte == 0; });
                },
                [&](kind::Struct) {
                  return std::ranges::all_of(type.fields, [&](const abi::Field& field) {
                    return is_zero_value(*field.type, offset_by(value, field.offset));
                  });
                },
                [&](kind::Optional) {
                  return !runtime::is_present(type, value) && is_zero_value(*type.element, value);
                },
                [&](kind::Sequence) { return runtime::as_list(value).length == 0; },
            });
}

class HostValueValidator {
 public:
  explicit HostValueValidator(gai_world& world) : world_(world) {}

  void check(const abi::Type& type, void* value) {
    if (!runtime::holds_lists(type)) return check_parts(type, value);
    // This also ends a walk through lists that point at themselves.
    if (++depth_ > runtime::kDeepestNest) refuse(GAI_ERROR_LIMIT, "a `%s` nests too deeply", type.name);
    check_parts(type, value);
    --depth_;
  }

 private:
  void check_parts(const abi::Type& type, void* value) {
    runtime::visit_kind(type, runtime::Overloaded{
                                  [](kind::Int) {},
                                  [](kind::Instant) {},
                                  [](kind::Floats) {},
                                  [&](kind::Bool) { check_flag(value); },
                                  [&](kind::Interned) { check_string(load<abi::Symbol>(value)); },
                                  [&](kind::Enum) { check_case(type, load<int32_t>(value)); },
                                  [&](kind::Cell) { check_cell(type, load<abi::Ref>(value)); },
                                  [&](kind::Struct) {
                                    for (const abi::Field& field : type.fields)
                                      check(*field.type, offset_by(value, field.offset));
                                  },
                                  [&](kind::Optional) { check_optional(type, value); },
                                  [&](kind::Sequence) { check_list(type, runtime::as_list(value)); },
                              });
  }

  static void check_flag(const void* value) {
    if (load<uint8_t>(value) > 1) refuse(GAI_ERROR_ARGUMENT, "a bool is neither true nor false");
  }

  static void check_case(const abi::Type& type, int32_t number) {
    if (number < 0 || static_cast<uint64_t>(number) >= type.cases.size) {
      refuse(GAI_ERROR_ARGUMENT, "`%s` has no case %d", type.name, number);
    }
  }

  void check_string(abi::Symbol symbol) const {
    if (!world_.core.is_symbol(symbol)) refuse(GAI_ERROR_ARGUMENT, "this world has no string %u", symbol);
  }

  void check_cell(const abi::Type& type, abi::Ref cell) const {
    if (cell == 0) refuse(GAI_ERROR_ARGUMENT, "a `%s` is wanted, but there is no cell", type.name);
    expect_cell(world_, {cell});
    const uint32_t cell_type = world_.core.type_of(cell);
    if (!std::ranges::binary_search(type.cell_types, cell_type)) {
      refuse(GAI_ERROR_WRONG_TYPE, "a `%s` is wanted, but the cell's type is `%s`", type.name,
             world_.catalogue().schema().cell_types[cell_type].name);
    }
  }

  void check_optional(const abi::Type& type, void* value) {
    if (type.element->kind == abi::Kind::Cell) {
      if (load<abi::Ref>(value) != 0) check(*type.element, value);
      return;
    }
    check_flag(offset_by(value, type.element->size));
    if (runtime::is_present(type, value)) return check(*type.element, value);
    if (lists_ == 0) {
      std::memset(value, 0, type.size);
    } else if (!is_zero_value(*type.element,
                              value)) {  // a list's elements are the host's, and not ours to mend
      refuse(GAI_ERROR_ARGUMENT, "a `%s` in a list is not present, so its value must be zero", type.name);
    }
  }

  void check_list(const abi::Type& type, const abi::List& list) {
    if (list.length == 0) return;
    if (list.length < 0 || list.data == nullptr) {
      refuse(GAI_ERROR_ARGUMENT, "a `%s` has a negative length or null data", type.name);
    }
    if (list.length > world_.def.limits.list_length) {
      refuse(GAI_ERROR_LIMIT, "a `%s` is too long", type.name);
    }
    ++lists_;
    for (int32_t index = 0; index < list.length; ++index)
      check(*type.element, runtime::element_at(type, list, index));
    --lists_;
    if (type.kind == abi::Kind::Map && has_repeated_key(type, list)) {
      refuse(GAI_ERROR_ARGUMENT, "a `%s` has the same key twice", type.name);
    }
  }

  bool has_repeated_key(const abi::Type& type, const abi::List& map) {
    const abi::List indexed = runtime::shallow_map_copy(type, map, -1, world_.memory);
    bool is_repeated = false;
    for (int32_t entry = 0; entry < map.length && !is_repeated; ++entry) {
      const void* key = offset_by(runtime::element_at(type, map, entry), runtime::key_field(type).offset);
      const int32_t first = runtime::find_entry(type, indexed, key);
      is_repeated = first >= 0 && first != entry;
    }
    runtime::free_block(type, indexed, world_.memory);
    return is_repeated;
  }

  gai_world& world_;
  int depth_ = 0;
  int lists_ = 0;  // that the walk is in
};

}  // namespace

void validate_host_value(gai_world& world, const abi::Type& type, void* value) {
  HostValueValidator(world).check(type, value);
}

}  // namespace gai::api
