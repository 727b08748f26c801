#include "runtime/values/ownership.h"

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/sizes.h"
#include "runtime/values/visit.h"
#include "runtime/values/weight.h"

namespace gai::runtime {
namespace {

constexpr size_t kValueAlignment = 8;

size_t block_size(const abi::Type& type, int32_t capacity) {
  const size_t size =
      type.kind == abi::Kind::Map ? map_block_size(type, capacity) : bytes_for(capacity, type.element->size);
  return std::max(size, size_t{1});
}

void own_nested(const abi::Type& type, void* value, std::pmr::memory_resource& blocks, int depth);

void own_elements(const abi::Type& type, const abi::List& list, int32_t begin, int32_t end,
                  std::pmr::memory_resource& blocks, int depth) {
  if (!holds_lists(*type.element)) return;
  int32_t index = begin;
  try {
    for (; index < end; ++index) own_nested(*type.element, element_at(type, list, index), blocks, depth);
  } catch (const std::bad_alloc&) {
    while (index-- > begin) free_lists(*type.element, element_at(type, list, index), blocks);
    throw;
  }
}

void own_fields(const abi::Type& type, void* value, std::pmr::memory_resource& blocks, int depth) {
  const abi::Field* field = type.fields.begin();
  try {
    for (; field != type.fields.end(); ++field) {
      own_nested(*field->type, offset_by(value, field->offset), blocks, depth);
    }
  } catch (const std::bad_alloc&) {
    while (field != type.fields.begin()) {
      --field;
      free_lists(*field->type, offset_by(value, field->offset), blocks);
    }
    throw;
  }
}

abi::List owned_copy(const abi::Type& type, const abi::List& view, std::pmr::memory_resource& blocks,
                     int depth) {
  if (view.length == 0) return {};
  const abi::List list = moved_to_block(type, view, view.length, blocks);
  try {
    own_elements(type, list, 0, list.length, blocks, depth + 1);
  } catch (const std::bad_alloc&) {
    free_block(type, list, blocks);
    throw;
  }
  if (type.kind == abi::Kind::Map) index_map(type, list);
  return list;
}

// The visitor behind `own_nested`.
struct ListCopier {
  const abi::Type& type;
  void* value;
  std::pmr::memory_resource& blocks;
  int depth;

  void operator()(kind::Leaf) const {}
  void operator()(kind::Struct) const { own_fields(type, value, blocks, depth + 1); }
  void operator()(kind::Optional) const { own_nested(*type.element, value, blocks, depth + 1); }
  void operator()(kind::Sequence) const { as_list(value) = owned_copy(type, as_list(value), blocks, depth); }
};

void own_nested(const abi::Type& type, void* value, std::pmr::memory_resource& blocks, int depth) {
  if (!holds_lists(type)) return;
  if (depth == kDeepestWalk) throw NestedTooDeep();
  visit_kind(type, ListCopier{type, value, blocks, depth});
}

}  // namespace

void own_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks) {
  own_nested(type, value, blocks, 0);
}

void free_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks) {
  if (!holds_lists(type)) return;
  const bool is_list = is_sequence(type);
  if (!is_list || holds_lists(*type.element)) {
    for (const auto part : Parts(type, value)) free_lists(part.type, part.value, blocks);
  }
  if (is_list) free_block(type, std::exchange(as_list(value), {}), blocks);
}

void* clone(const abi::Type& type, const void* value, std::pmr::memory_resource& blocks) {
  void* copy = blocks.allocate(type.size, kValueAlignment);
  copy_bytes(copy, value, type.size);
  try {
    own_lists(type, copy, blocks);
  } catch (const std::bad_alloc&) {
    blocks.deallocate(copy, type.size, kValueAlignment);
    throw;
  }
  return copy;
}

void assign(const abi::Type& type, void* place, const void* value, std::pmr::memory_resource& blocks) {
  if (!holds_lists(type)) {
    copy_bytes(place, value, type.size);
    return;
  }
  void* copy = clone(type, value, blocks);
  free_lists(type, place, blocks);
  copy_bytes(place, copy, type.size);
  blocks.deallocate(copy, type.size, kValueAlignment);
}

bool overwrite_list(const abi::Type& type, void* place, const void* value) {
  constexpr int32_t kShortList = 16;
  if (type.kind != abi::Kind::List || holds_lists(*type.element)) return false;
  abi::List& list = as_list(place);
  const abi::List& wanted = as_list(value);
  const bool is_wasteful = list.capacity > kShortList && wanted.length < list.capacity / 2;
  if (wanted.length == 0 || wanted.length > list.capacity || is_wasteful) return false;
  copy_bytes(list.data, wanted.data, static_cast<size_t>(wanted.length) * type.element->size);
  list.length = wanted.length;
  return true;
}

void append(const abi::Type& type, abi::List& list, abi::List more, std::pmr::memory_resource& blocks) {
  if (more.length == 0) return;
  constexpr int64_t kLongest = std::numeric_limits<int32_t>::max();
  const int64_t length = int64_t{list.length} + more.length;
  if (length > kLongest) throw std::bad_alloc();

  // The old block is freed last, because `more` may be a view of it.
  const bool grows = length > list.capacity;
  const auto capacity = static_cast<int32_t>(std::clamp(int64_t{list.capacity} * 2, length, kLongest));
  abi::List longer = grows ? moved_to_block(type, list, capacity, blocks) : list;
  longer.length = static_cast<int32_t>(length);
  copy_bytes(element_at(type, longer, list.length), more.data,
             static_cast<size_t>(more.length) * type.element->size);
  try {
    own_elements(type, longer, list.length, longer.length, blocks, 0);
  } catch (const std::bad_alloc&) {
    if (grows) free_block(type, longer, blocks);
    throw;
  }
  if (grows) free_block(type, list, blocks);
  list = longer;
}

abi::List moved_to_block(const abi::Type& type, const abi::List& list, int32_t capacity,
                         std::pmr::memory_resource& blocks) {
  void* block = blocks.allocate(block_size(type, capacity), kValueAlignment);
  copy_bytes(block, list.data, static_cast<size_t>(list.length) * type.element->size);
  return {block, list.length, capacity};
}

void free_block(const abi::Type& type, const abi::List& list, std::pmr::memory_resource& blocks) {
  if (list.capacity != 0) blocks.deallocate(list.data, block_size(type, list.capacity), kValueAlignment);
}

}  // namespace gai::runtime
