#include "runtime/planner/transcript.h"

#include "runtime/values/layout.h"
#include "runtime/values/ownership.h"
#include "runtime/values/weight.h"

namespace gai::runtime {

void Transcript::clear() {
  words.clear();
  kinds.clear();
}

void Transcript::add(uint64_t word, Kind kind) {
  words.push_back(word);
  kinds.push_back(kind);
}

void Transcript::add_value(const abi::Type& type, const void* value, const abi::Slot* slots, int depth) {
  if (depth == kDeepestWalk) throw NestedTooDeep();
  switch (type.kind) {
    case abi::Kind::Bool: return add(load<uint8_t>(value));
    case abi::Kind::Int:
    case abi::Kind::Enum:
    case abi::Kind::Float:
    case abi::Kind::Percent: return add(load<uint32_t>(value));
    case abi::Kind::Instant: return add(load<uint64_t>(value));
    case abi::Kind::String:
    case abi::Kind::Tag: return add(load<abi::Symbol>(value), Kind::Symbol);
    case abi::Kind::Cell:
      return planning::is_alive(slots, load<abi::Ref>(value)) ? add(load<abi::Ref>(value), Kind::Cell)
                                                              : add(0);
    case abi::Kind::Point:
    case abi::Kind::Arrow:
    case abi::Kind::Point3:
    case abi::Kind::Arrow3:
    case abi::Kind::Struct:
      for (const abi::Field& field : type.fields)
        add_value(*field.type, offset_by(value, field.offset), slots, depth + 1);
      return;
    case abi::Kind::Optional:
      add(is_present(type, value) ? 1 : 0);
      if (is_present(type, value)) add_value(*type.element, value, slots, depth + 1);
      return;
    case abi::Kind::List:
    case abi::Kind::Map:
      add(static_cast<uint64_t>(as_list(value).length));
      for (int32_t i = 0; i < as_list(value).length; ++i) {
        if (type.element->size == 0) add(0);  // so that no list is longer than the words that are left
        add_value(*type.element, element_at(type, as_list(value), i), slots, depth + 1);
      }
  }
}

bool Transcript::mentions_gone_cell(const abi::Slot* slots) const {
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == Kind::Cell && !planning::is_alive(slots, words[i])) return true;
  }
  return false;
}

void Transcript::add_to(Hasher& hasher, const Names& names) const {
  hasher.add(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (kinds[i] == Kind::Symbol) {
      hasher.add_text(names.text_of(static_cast<abi::Symbol>(words[i])));
    } else {
      hasher.add(kinds[i] == Kind::Cell ? names.identify(words[i]).serial : words[i]);
    }
  }
}

namespace planning {

uint64_t TranscriptReader::next(Transcript::Kind kind) {
  is_broken_ |= words_left() == 0 || transcript_->kinds[position_] != kind;
  return is_broken_ ? 0 : transcript_->words[position_++];
}

uint64_t TranscriptReader::next_below(uint64_t bound) {
  const uint64_t word = next();
  is_broken_ |= word >= bound;
  return is_broken_ ? 0 : word;
}

abi::Ref TranscriptReader::read_cell(const abi::Type& type, const abi::Slot* slots) {
  if (words_left() == 0 || transcript_->kinds[position_] != Transcript::Kind::Cell) return next_below(1);
  const abi::Ref cell = next(Transcript::Kind::Cell);
  is_broken_ |= !is_alive(slots, cell) ||
                !std::ranges::binary_search(type.cell_types, slots[static_cast<uint32_t>(cell)].cell_type);
  return is_broken_ ? 0 : cell;
}

void TranscriptReader::read_value(const abi::Type& type, void* value, const abi::Slot* slots, Arena& arena) {
  read_part(type, value, slots, arena, 0);
  own_lists(type, value, arena);  // which indexes its maps
}

void TranscriptReader::read_part(const abi::Type& type, void* value, const abi::Slot* slots, Arena& arena,
                                 int depth) {
  is_broken_ |= depth == kDeepestWalk;
  if (is_broken_) return;
  switch (type.kind) {
    case abi::Kind::Bool: return store(value, static_cast<uint8_t>(next_below(2)));
    case abi::Kind::Enum: return store(value, static_cast<uint32_t>(next_below(type.cases.size)));
    case abi::Kind::Int:
    case abi::Kind::Float:
    case abi::Kind::Percent: return store(value, static_cast<uint32_t>(next()));
    case abi::Kind::Instant: return store(value, next());
    case abi::Kind::String:
    case abi::Kind::Tag: return store(value, static_cast<abi::Symbol>(next(Transcript::Kind::Symbol)));
    case abi::Kind::Cell: return store(value, read_cell(type, slots));
    case abi::Kind::Point:
    case abi::Kind::Arrow:
    case abi::Kind::Point3:
    case abi::Kind::Arrow3:
    case abi::Kind::Struct:
      for (const abi::Field& field : type.fields)
        read_part(*field.type, offset_by(value, field.offset), slots, arena, depth + 1);
      return;
    case abi::Kind::Optional:
      if (next_below(2) == 0) return;
      if (type.element->kind != abi::Kind::Cell) store(offset_by(value, type.element->size), uint8_t{1});
      return read_part(*type.element, value, slots, arena, depth + 1);
    case abi::Kind::List:
    case abi::Kind::Map: {
      const size_t length = next_below(words_left());
      const size_t size = length * type.element->size;
      const abi::List list{std::memset(arena.take(size), 0, size), static_cast<int32_t>(length), 0};
      for (int32_t i = 0; i < list.length; ++i) {
        if (type.element->size == 0) next();
        read_part(*type.element, element_at(type, list, i), slots, arena, depth + 1);
      }
      store(value, list);
    }
  }
}

}  // namespace planning
}  // namespace gai::runtime
