#include "runtime/planner/words.h"

#include <cstring>

#include "runtime/values/layout.h"
#include "runtime/values/visit.h"
#include "runtime/values/weight.h"

namespace gai::runtime::planning {

namespace {

bool has_presence_byte(const abi::Type& type) {
  return type.kind == abi::Kind::Optional && type.element->kind != abi::Kind::Cell;
}

}  // namespace

void append_bytes(Words& words, const void* bytes, size_t size) {
  const auto* next = static_cast<const uint8_t*>(bytes);
  for (; size >= 8; size -= 8, next += 8) std::memcpy(&words.emplace_back(), next, 8);
  if (size != 0) std::memcpy(&words.emplace_back(), next, size);
}

void append_value(Words& words, const abi::Type& type, const void* value, int depth) {
  if (holds_lists(type) && depth == kDeepestWalk) throw NestedTooDeep();
  const auto append_parts = [&] {
    for (const auto part : Parts(type, value)) append_value(words, part.type, part.value, depth + 1);
  };
  visit_kind(type, Overloaded{
                       [&](kind::Leaf) { append_bytes(words, value, type.size); },
                       [&](kind::Struct) { append_parts(); },
                       [&](kind::Optional) {
                         if (has_presence_byte(type)) words.push_back(is_present(type, value) ? 1 : 0);
                         append_value(words, *type.element, value, depth + 1);
                       },
                       [&](kind::Sequence) {
                         words.push_back(static_cast<uint64_t>(as_list(value).length));
                         append_parts();
                       },
                   });
}

void copy_without_padding(const abi::Type& type, const void* from, void* to) {
  const auto* source = static_cast<const uint8_t*>(from);
  auto* target = static_cast<uint8_t*>(to);
  if (type.kind == abi::Kind::Struct) {
    for (const abi::Field& field : type.fields) {
      copy_without_padding(*field.type, source + field.offset, target + field.offset);
    }
  } else if (has_presence_byte(type)) {
    copy_without_padding(*type.element, from, to);
    target[type.element->size] = source[type.element->size];
  } else {
    std::memcpy(to, from, type.size);
  }
}

void WordTable::clear() {
  words_.clear();
  ends_.clear();
  index_.clear();
}

void WordTable::clear_with_room(size_t sequences, size_t words) {
  clear();
  words_.reserve(words);
  ends_.reserve(sequences);
  index_.clear(4 * sequences);
}

uint32_t WordTable::find(WordSpan sequence) const {
  return index_.find(hash_words(sequence),
                     [&](uint32_t number) { return std::ranges::equal((*this)[number], sequence); });
}

uint32_t WordTable::add(WordSpan sequence) {
  const uint32_t number = index_.find_or_add(hash_words(sequence), size(), [&](uint32_t known) {
    return std::ranges::equal((*this)[known], sequence);
  });
  if (number == size()) {
    words_.insert(words_.end(), sequence.begin(), sequence.end());
    ends_.push_back(words_.size());
  }
  return number;
}

}  // namespace gai::runtime::planning
