#include "runtime/planner/transcript.h"

#include "runtime/values/ownership.h"
#include "runtime/values/visit.h"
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
  struct Visitor {
    Transcript& out;
    const abi::Type& type;
    const void* value;
    const abi::Slot* slots;
    int depth;

    void operator()(kind::Bool) const { out.add(load<uint8_t>(value)); }
    void operator()(kind::Int) const { out.add(load<uint32_t>(value)); }
    void operator()(kind::Enum) const { out.add(load<uint32_t>(value)); }
    void operator()(kind::Instant) const { out.add(load<uint64_t>(value)); }
    void operator()(kind::Interned) const { out.add(load<abi::Symbol>(value), Kind::Symbol); }
    void operator()(kind::Floats) const {
      for (size_t i = 0; i < float_count(type); ++i)
        out.add(load<uint32_t>(offset_by(value, i * sizeof(float))));
    }
    void operator()(kind::Cell) const {
      const auto cell = load<abi::Ref>(value);
      planning::is_alive(slots, cell) ? out.add(cell, Kind::Cell) : out.add(0);
    }
    void operator()(kind::Struct) const {
      for (const auto part : Parts(type, value)) out.add_value(part.type, part.value, slots, depth + 1);
    }
    void operator()(kind::Optional) const {
      out.add(is_present(type, value) ? 1 : 0);
      if (is_present(type, value)) out.add_value(*type.element, value, slots, depth + 1);
    }
    void operator()(kind::Sequence) const {
      out.add(static_cast<uint64_t>(as_list(value).length));
      for (const auto part : Parts(type, value)) {
        if (part.type.size == 0) out.add(0);  // so that no list is longer than the words that are left
        out.add_value(part.type, part.value, slots, depth + 1);
      }
    }
  };
  visit_kind(type, Visitor{*this, type, value, slots, depth});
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
  struct Visitor {
    TranscriptReader& in;
    const abi::Type& type;
    void* value;
    const abi::Slot* slots;
    Arena& arena;
    int depth;

    void operator()(kind::Bool) const { store(value, static_cast<uint8_t>(in.next_below(2))); }
    void operator()(kind::Int) const { store(value, static_cast<uint32_t>(in.next())); }
    void operator()(kind::Enum) const { store(value, static_cast<uint32_t>(in.next_below(type.cases.size))); }
    void operator()(kind::Instant) const { store(value, in.next()); }
    void operator()(kind::Interned) const {
      store(value, static_cast<abi::Symbol>(in.next(Transcript::Kind::Symbol)));
    }
    void operator()(kind::Floats) const {
      for (size_t i = 0; i < float_count(type); ++i)
        store(offset_by(value, i * sizeof(float)), static_cast<uint32_t>(in.next()));
    }
    void operator()(kind::Cell) const { store(value, in.read_cell(type, slots)); }
    void operator()(kind::Struct) const {
      for (const auto part : Parts(type, value)) in.read_part(part.type, part.value, slots, arena, depth + 1);
    }
    void operator()(kind::Optional) const {
      if (in.next_below(2) == 0) return;
      if (type.element->kind != abi::Kind::Cell) store(offset_by(value, type.element->size), uint8_t{1});
      in.read_part(*type.element, value, slots, arena, depth + 1);
    }
    void operator()(kind::Sequence) const {
      const size_t length = in.next_below(in.words_left());
      const size_t size = length * type.element->size;
      store(value, abi::List{std::memset(arena.take(size), 0, size), static_cast<int32_t>(length), 0});
      for (const auto part : Parts(type, value)) {
        if (part.type.size == 0) in.next();
        in.read_part(part.type, part.value, slots, arena, depth + 1);
      }
    }
  };
  visit_kind(type, Visitor{*this, type, value, slots, arena, depth});
}

}  // namespace planning
}  // namespace gai::runtime
