#include "runtime/snapshot/saved_values.h"

#include <algorithm>

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_types.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"
#include "runtime/values/write.h"

namespace gai::runtime {

// Writes one value, by its kind.
struct ValueWriter::Visitor {
  ValueWriter& writer;
  const abi::Type& type;
  const void* value;
  int depth;

  void write_parts() const {
    for (const auto part : Parts(type, value)) writer.write(part.type, part.value, depth + 1);
  }

  void operator()(kind::Bool) const { writer.out_.u8(load<uint8_t>(value)); }
  void operator()(kind::Int) const { writer.out_.u32(load<uint32_t>(value)); }
  void operator()(kind::Enum) const { writer.out_.u32(load<uint32_t>(value)); }
  void operator()(kind::Instant) const { writer.out_.u64(load<uint64_t>(value)); }
  void operator()(kind::Cell) const { writer.out_.u64(load<abi::Ref>(value)); }
  void operator()(kind::Interned) const { writer.write_symbol(load<abi::Symbol>(value)); }
  void operator()(kind::Floats) const {
    for (size_t index = 0; index < float_count(type); ++index) writer.out_.f32(float_at(value, index));
  }
  void operator()(kind::Struct) const {
    writer.out_.u8(0);
    write_parts();
  }
  void operator()(kind::Optional) const {
    writer.out_.flag(is_present(type, value));
    writer.write(*type.element, value, depth + 1);
  }
  void operator()(kind::Sequence) const {
    writer.out_.count(as_list(value).length);
    write_parts();
  }
};

// Every struct and every absent optional takes bytes, so a reader's work is bounded by the save's size.
void ValueWriter::write(const abi::Type& type, const void* value, int depth) {
  if (depth == kDeepestSavedValue) {
    reject(Rejection::Reason::Limit, "a `%.200s` is nested too deeply to be saved", type.name);
  }
  visit_kind(type, Visitor{*this, type, value, depth});
}

void ValueWriter::write_symbol(abi::Symbol symbol) {
  const bool is_new = symbol != 0 && numbers_[symbol] == 0;
  if (is_new) numbers_[symbol] = texts_++;
  out_.u32(numbers_[symbol]);
  if (is_new) out_.text(symbols_.text_of(symbol));
}

// Reads one value, by its kind.
struct ValueReader::Visitor {
  ValueReader& reader;
  const abi::Type& type;
  void* value;
  int depth;

  void operator()(kind::Bool) const { store(value, reader.in_.flag()); }
  void operator()(kind::Int) const { store(value, reader.in_.u32()); }
  void operator()(kind::Enum) const {
    store(value, reader.in_.index_below(std::max<size_t>(type.cases.size, 1)));
  }
  void operator()(kind::Instant) const { store(value, reader.in_.u64()); }
  void operator()(kind::Cell) const { store(value, reader.read_ref(type.cell_types)); }
  void operator()(kind::Interned) const { store(value, reader.read_symbol()); }
  void operator()(kind::Floats) const {
    for (size_t index = 0; index < float_count(type); ++index)
      store(offset_by(value, index * sizeof(float)), reader.in_.f32());
  }
  void operator()(kind::Percent) const {
    store(value, reader.in_.f32());
    clamp_percents(type, value);
  }
  void operator()(kind::Struct) const {
    expect_valid(reader.in_.u8() == 0, "a struct does not start with 0");
    for (const auto part : Parts(type, value)) reader.read(part.type, part.value, depth + 1);
  }
  void operator()(kind::Optional) const { reader.read_optional(type, value, depth); }
  void operator()(kind::Sequence) const { as_list(value) = reader.read_list(type, depth); }
};

void ValueReader::read(const abi::Type& type, void* value, int depth) {
  expect_valid(depth < kDeepestSavedValue, "a value is nested too deeply");
  visit_kind(type, Visitor{*this, type, value, depth});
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
