#include "runtime/values/scrub.h"

#include <algorithm>

#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

bool must_be_removed(const abi::Type& type, const void* element, const abi::Slot* slots) {
  if (type.kind == abi::Kind::Map) {
    return refers_to_gone(*key_field(type).type, offset_by(element, key_field(type).offset), slots);
  }
  return type.element->kind == abi::Kind::Cell && !is_alive(load<abi::Ref>(element), slots);
}

void scrub_elements(const abi::Type& type, abi::List& list, const abi::Slot* slots,
                    std::pmr::memory_resource& blocks) {
  int32_t kept = 0;
  if (const int64_t offset = offset_of_sole_ref(type); offset >= 0) {
    while (kept < list.length &&
           is_alive(load<abi::Ref>(offset_by(element_at(type, list, kept), offset)), slots))
      ++kept;
  }
  for (int32_t i = kept; i < list.length; ++i) {
    void* element = element_at(type, list, i);
    if (must_be_removed(type, element, slots)) {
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

// Whether a value of the type could refer to such a cell. A type may hold lists of itself, so after
// `lists_left` lists the search gives up and says yes.
bool may_refer_to(const abi::Type& type, uint32_t cell_type, int& lists_left) {
  if (!holds_cells(type)) return false;
  return visit_kind(
      type, Overloaded{
                [](kind::Leaf) { return false; },
                [&](kind::Cell) {
                  return std::binary_search(type.cell_types.begin(), type.cell_types.end(), cell_type);
                },
                [&](kind::Struct) {
                  return std::any_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
                    return may_refer_to(*field.type, cell_type, lists_left);
                  });
                },
                [&](kind::Optional) { return may_refer_to(*type.element, cell_type, lists_left); },
                [&](kind::Sequence) {
                  return --lists_left < 0 || may_refer_to(*type.element, cell_type, lists_left);
                },
            });
}

// The visitor behind `scrub`.
struct Scrubber {
  const abi::Type& type;
  void* value;
  const abi::Slot* slots;
  std::pmr::memory_resource& blocks;

  void operator()(kind::Leaf) const {}
  void operator()(kind::Struct) const {
    for (const auto part : Parts(type, value)) scrub(part.type, part.value, slots, blocks);
  }
  void operator()(kind::Optional) const {
    if (type.element->kind != abi::Kind::Cell) {
      scrub(*type.element, value, slots, blocks);
    } else if (!is_alive(load<abi::Ref>(value), slots)) {
      store(value, abi::Ref{0});
    }
  }
  void operator()(kind::Sequence) const { scrub_elements(type, as_list(value), slots, blocks); }
};

}  // namespace

bool refers_to_gone(const abi::Type& type, const void* value, const abi::Slot* slots) {
  bool has_gone = false;
  for_each_ref(type, value, [&](abi::Ref cell) { has_gone |= cell != 0 && !is_alive(cell, slots); });
  return has_gone;
}

void scrub(const abi::Type& type, void* value, const abi::Slot* slots, std::pmr::memory_resource& blocks) {
  if (!holds_cells(type)) return;
  visit_kind(type, Scrubber{type, value, slots, blocks});
}

void scrub_each(const abi::Type& type, void* values, size_t count, const abi::Slot* slots,
                std::pmr::memory_resource& blocks) {
  if (type.kind == abi::Kind::Optional && type.element->kind == abi::Kind::Cell) {
    for (abi::Ref& cell : std::span(static_cast<abi::Ref*>(values), count))
      cell = is_alive(cell, slots) ? cell : 0;
    return;
  }
  for (size_t i = 0; i < count; ++i) scrub(type, offset_by(values, i * type.size), slots, blocks);
}

bool is_scrubbed_of(const abi::Type& type, uint32_t cell_type) {
  int lists_left = 32;
  return type.kind != abi::Kind::Cell && may_refer_to(type, cell_type, lists_left);
}

}  // namespace gai::runtime
