#include "runtime/snapshot/saved_values.h"

#include <algorithm>

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_types.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"

namespace gai::runtime {

// Every struct and every absent optional takes bytes, so a reader's work is bounded by the save's size.
void ValueWriter::write(const abi::Type& type, const void* value, int depth) {
  if (depth == kDeepestSavedValue) {
    reject(Rejection::Reason::Limit, "a `%.200s` is nested too deeply to be saved", type.name);
  }
  const auto write_parts = [&] {
    for_each_part(type, value,
                  [&](const abi::Type& part_type, const void* part) { write(part_type, part, depth + 1); });
  };
  visit_kind(
      type, [&](kind::Bool) { out_.u8(load<uint8_t>(value)); },
      [&](kind::Int) { out_.u32(load<uint32_t>(value)); },
      [&](kind::Enum) { out_.u32(load<uint32_t>(value)); },
      [&](kind::Instant) { out_.u64(load<uint64_t>(value)); },
      [&](kind::Cell) { out_.u64(load<abi::Ref>(value)); },
      [&](kind::Interned) { write_symbol(load<abi::Symbol>(value)); },
      [&](kind::Floats) {
        for (size_t index = 0; index < float_count(type); ++index) out_.f32(float_at(value, index));
      },
      [&](kind::Struct) {
        out_.u8(0);
        write_parts();
      },
      [&](kind::Optional) {
        out_.flag(is_present(type, value));
        write(*type.element, value, depth + 1);
      },
      [&](kind::Sequence) {
        out_.count(as_list(value).length);
        write_parts();
      });
}

void ValueWriter::write_symbol(abi::Symbol symbol) {
  const bool is_new = symbol != 0 && numbers_[symbol] == 0;
  if (is_new) numbers_[symbol] = texts_++;
  out_.u32(numbers_[symbol]);
  if (is_new) out_.text(symbols_.text_of(symbol));
}

void ValueReader::read(const abi::Type& type, void* value, int depth) {
  expect_valid(depth < kDeepestSavedValue, "a value is nested too deeply");
  visit_kind(
      type, [&](kind::Bool) { store(value, in_.flag()); }, [&](kind::Int) { store(value, in_.u32()); },
      [&](kind::Enum) { store(value, in_.index_below(std::max<size_t>(type.cases.size, 1))); },
      [&](kind::Instant) { store(value, in_.u64()); },
      [&](kind::Cell) { store(value, read_ref(type.cell_types)); },
      [&](kind::Interned) { store(value, read_symbol()); },
      [&](kind::Floats) {
        for (size_t index = 0; index < float_count(type); ++index)
          store(offset_by(value, index * sizeof(float)), in_.f32());
      },
      [&](kind::Struct) {
        expect_valid(in_.u8() == 0, "a struct does not start with 0");
        for_each_part(type, value,
                      [&](const abi::Type& field_type, void* field) { read(field_type, field, depth + 1); });
      },
      [&](kind::Optional) { read_optional(type, value, depth); },
      [&](kind::Sequence) { as_list(value) = read_list(type, depth); });
}

abi::Ref ValueReader::read_ref(abi::Array<uint32_t> cell_types) {
  const abi::Ref cell = read_any_ref();
  expect_valid(!is_alive(cell, slots_.data()) ||
                   std::ranges::binary_search(cell_types, slots_[slot_of(cell)].cell_type),
               "a reference is to a cell of the wrong type");
  return cell;
}

// A reference with a future generation is refused, because one day it would come alive as a cell of any type.
abi::Ref ValueReader::read_any_ref() {
  const abi::Ref cell = in_.u64();
  if (cell == 0) return 0;
  expect_valid(slot_of(cell) != 0 && slot_of(cell) < slots_.size(), "a reference is to an unknown slot");
  const abi::Slot& slot = slots_[slot_of(cell)];
  expect_valid(
      generation_of(cell) < slot.generation || (generation_of(cell) == slot.generation && slot.row >= 0),
      "a reference is to a future cell");
  return cell;
}

abi::Symbol ValueReader::read_symbol() {
  const uint32_t number = in_.index_below(texts_.size() + 1);
  if (number == texts_.size()) texts_.push_back(symbols_.intern(in_.text()));
  return texts_[number];
}

void ValueReader::read_optional(const abi::Type& type, void* value, int depth) {
  const bool is_there = in_.flag();
  read(*type.element, value, depth + 1);
  if (!is_there) {
    std::memset(value, 0, type.size);
  } else if (type.element->kind != abi::Kind::Cell) {
    store(offset_by(value, type.element->size), true);
  }
}

abi::List ValueReader::read_list(const abi::Type& type, int depth) {
  const auto length = static_cast<int32_t>(in_.count(least_bytes_of(*type.element)));
  if (length == 0) return {};
  // The list grows as it is read. Were it allocated at once, nested lists could each claim all the remaining
  // bytes.
  abi::List list{};
  while (list.length < length) {
    if (list.length == list.capacity) {
      const int64_t capacity = holds_lists(*type.element) ? (int64_t{list.capacity} * 2) + 1 : length;
      list = moved_to_block(type, list, static_cast<int32_t>(std::min<int64_t>(capacity, length)), arena_);
    }
    void* element = element_at(type, list, list.length++);
    read(*type.element, std::memset(element, 0, type.element->size), depth + 1);
  }
  expect_valid(type.kind != abi::Kind::Map || index_foreign_map(type, list), "a map's keys clash");
  return list;
}

}  // namespace gai::runtime
