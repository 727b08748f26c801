#include "runtime/values/scrub.h"

#include <algorithm>

#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"

namespace gai::runtime {
namespace {

bool leaves(const abi::Type& type, const void* element, const abi::Slot* slots) {
  if (type.kind == abi::Kind::Map) {
    return refers_to_gone(*key_field(type).type, offset_by(element, key_field(type).offset), slots);
  }
  return type.element->kind == abi::Kind::Cell && !is_alive(load<abi::Ref>(element), slots);
}

void scrub_elements(const abi::Type& type, abi::List& list, const abi::Slot* slots,
                    std::pmr::memory_resource& blocks) {
  int32_t kept = 0;
  for (int32_t i = 0; i < list.length; ++i) {
    void* element = element_at(type, list, i);
    if (leaves(type, element, slots)) {
      free_lists(*type.element, element, blocks);
      continue;
    }
    scrub(*type.element, element, slots, blocks);
    if (kept != i) copy_bytes(element_at(type, list, kept), element, type.element->size);
    ++kept;
  }
  if (kept == list.length) return;
  list.length = kept;
  if (type.kind == abi::Kind::Map) index_map(type, list);
}

// Past a few dozen lists the answer is yes, as a type may hold many lists of itself.
bool may_refer_to(const abi::Type& type, uint32_t cell_type, int& lists_left) {
  if (!holds_cells(type)) return false;
  switch (type.kind) {
    case abi::Kind::Cell:
      return std::binary_search(type.cell_types.begin(), type.cell_types.end(), cell_type);
    case abi::Kind::Struct:
      return std::any_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
        return may_refer_to(*field.type, cell_type, lists_left);
      });
    case abi::Kind::Optional: return may_refer_to(*type.element, cell_type, lists_left);
    default: return --lists_left < 0 || may_refer_to(*type.element, cell_type, lists_left);
  }
}

}  // namespace

bool refers_to_gone(const abi::Type& type, const void* value, const abi::Slot* slots) {
  if (!holds_cells(type)) return false;
  switch (type.kind) {
    case abi::Kind::Cell: return load<abi::Ref>(value) != 0 && !is_alive(load<abi::Ref>(value), slots);
    case abi::Kind::Struct:
      return std::any_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
        return refers_to_gone(*field.type, offset_by(value, field.offset), slots);
      });
    case abi::Kind::Optional: return refers_to_gone(*type.element, value, slots);
    default:
      for (int32_t i = 0; i < as_list(value).length; ++i) {
        if (refers_to_gone(*type.element, element_at(type, as_list(value), i), slots)) return true;
      }
      return false;
  }
}

void scrub(const abi::Type& type, void* value, const abi::Slot* slots, std::pmr::memory_resource& blocks) {
  if (!holds_cells(type)) return;
  switch (type.kind) {
    case abi::Kind::Struct:
      for (const abi::Field& field : type.fields) {
        scrub(*field.type, offset_by(value, field.offset), slots, blocks);
      }
      break;
    case abi::Kind::Optional:
      if (type.element->kind != abi::Kind::Cell) {
        scrub(*type.element, value, slots, blocks);
      } else if (!is_alive(load<abi::Ref>(value), slots)) {
        store(value, abi::Ref{0});
      }
      break;
    case abi::Kind::List:
    case abi::Kind::Map: scrub_elements(type, as_list(value), slots, blocks); break;
    default: break;
  }
}

bool is_scrubbed_of(const abi::Type& type, uint32_t cell_type) {
  int lists_left = 32;
  return type.kind != abi::Kind::Cell && may_refer_to(type, cell_type, lists_left);
}

}  // namespace gai::runtime
