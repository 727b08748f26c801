#include "runtime/values/write.h"

#include <algorithm>
#include <new>

#include "runtime/abi/clock.h"
#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/removal.h"
#include "runtime/values/scrub.h"
#include "runtime/values/weight.h"

namespace gai::runtime {
namespace {

float clamped_percent(float value) { return value > 0 ? std::min(value, 100.0F) : 0.0F; }

void clamp_elements(const abi::Type& type, const abi::List& list, int32_t first) {
  const abi::Type& element = *type.element;
  if (is_leaf(element) && element.kind != abi::Kind::Percent) return;
  for (int32_t i = first; i < list.length; ++i) {
    void* at = element_at(type, list, i);
    if (type.kind == abi::Kind::List) {
      clamp_percents(element, at);
    } else {  // keys are left alone, or the index would no longer find them
      clamp_percents(*value_field(type).type, offset_by(at, value_field(type).offset));
    }
  }
}

template <typename Number>
Number combine(abi::Operation operation, Number a, Number b) {
  switch (operation) {
    case abi::Operation::Add: return a + b;
    case abi::Operation::Subtract: return a - b;
    case abi::Operation::Multiply: return a * b;
    default: return a / b;
  }
}

// Follows a write's path, such as `.orders[2].size`, down to its destination, and applies it there.
class PathWalk {
 public:
  PathWalk(const abi::Write& write, const void* operands, const Store& store)
      : write_(write), operands_(operands), store_(store) {}

  abi::Problem descend(const abi::Type& type, void* place, size_t depth) const {
    const bool arrived = depth == write_.path.size;
    if (type.kind == abi::Kind::Optional && !(arrived && write_.operation == abi::Operation::Set)) {
      if (is_present(type, place)) return descend(*type.element, place, depth);
      return arrived && is_removal(*type.element) ? abi::Problem::None : abi::Problem::UnwrappedNone;
    }
    if (arrived) return operate(type, place);

    const uint32_t index = write_.path[depth].index;
    if (type.kind == abi::Kind::Map) return descend_into_map(type, as_list(place), operand(index), depth + 1);
    if (type.kind == abi::Kind::List) {
      const auto at = load<int32_t>(operand(index));
      if (at < 0 || at >= as_list(place).length) return abi::Problem::IndexOutOfRange;
      return descend(*type.element, element_at(type, as_list(place), at), depth + 1);
    }
    return descend(*type.fields[index].type, offset_by(place, type.fields[index].offset), depth + 1);
  }

 private:
  bool is_removal(const abi::Type& type) const {
    return write_.operation == abi::Operation::Subtract && is_sequence(type);
  }

  const void* operand(size_t index) const {
    return offset_by(operands_, write_.operands->fields[index].offset);
  }

  abi::Problem descend_into_map(const abi::Type& type, abi::List& map, const void* key, size_t depth) const {
    const abi::Type& value_type = *value_field(type).type;
    if (void* value = find_value(type, map, key)) return descend(value_type, value, depth);
    if (depth != write_.path.size && write_.operation == abi::Operation::Set &&
        value_type.kind != abi::Kind::Map) {
      return abi::Problem::MissingKey;
    }
    if (map.length >= store_.longest_list) return abi::Problem::ListTooLong;

    // The entry is made whole on the side, so that a failure leaves the map as it was.
    const abi::Type& entry_type = *type.element;
    void* entry = store_.blocks.allocate(entry_type.size, entry_type.alignment);
    std::memset(entry, 0, entry_type.size);
    void* new_key = offset_by(entry, key_field(type).offset);
    void* new_value = offset_by(entry, value_field(type).offset);
    abi::Problem problem = abi::Problem::None;
    try {
      assign(*key_field(type).type, new_key, key, store_.blocks);
      problem = descend(value_type, new_value, depth);
      if (problem == abi::Problem::None) {
        copy_bytes(add_entry(type, map, new_key, store_.blocks), new_value, value_type.size);
      }
    } catch (const std::bad_alloc&) {
      problem = abi::Problem::OutOfMemory;
    }
    if (problem != abi::Problem::None) free_lists(entry_type, entry, store_.blocks);
    store_.blocks.deallocate(entry, entry_type.size, entry_type.alignment);
    return problem;
  }

  abi::Problem operate(const abi::Type& type, void* place) const {
    const size_t last = write_.operands->fields.size - 1;
    const void* value = operand(last);
    const abi::Operation operation = write_.operation;
    if (operation == abi::Operation::Set) {
      assign(type, place, value, store_.blocks);
    } else if (is_removal(type)) {
      return remove(type, place, as_list(value));
    } else if (type.kind == abi::Kind::List) {
      return extend(type, as_list(place), as_list(value));
    } else if (type.kind == abi::Kind::Int) {
      if (operation == abi::Operation::Divide && load<int32_t>(value) == 0)
        return abi::Problem::DivisionByZero;
      store(place,
            static_cast<int32_t>(combine<int64_t>(operation, load<int32_t>(place), load<int32_t>(value))));
    } else if (type.kind == abi::Kind::Instant) {
      const auto span = static_cast<uint64_t>(abi::microseconds(load<float>(value)));
      store(place, combine(operation, load<uint64_t>(place), span));
    } else {
      const bool scales = float_count(*write_.operands->fields[last].type) == 1;
      for (size_t i = 0; i < float_count(type); ++i) {
        store(offset_by(place, i * sizeof(float)),
              combine(operation, float_at(place, i), float_at(value, scales ? 0 : i)));
      }
    }
    clamp_percents(type, place);
    return abi::Problem::None;
  }

  abi::Problem extend(const abi::Type& type, abi::List& list, const abi::List& more) const {
    const int32_t old_length = list.length;
    if (more.length > store_.longest_list - old_length) return abi::Problem::ListTooLong;
    append(type, list, more, store_.blocks);
    clamp_elements(type, list, old_length);
    if (write_.operation == abi::Operation::Prepend) {
      constexpr int64_t kMovedPerStep = 16;
      const auto at = [&](int32_t index) { return static_cast<std::byte*>(element_at(type, list, index)); };
      std::rotate(at(0), at(old_length), at(list.length));
      if (store_.steps_allowed != nullptr) *store_.steps_allowed -= old_length / kMovedPerStep;
    }
    return abi::Problem::None;
  }

  abi::Problem remove(const abi::Type& type, void* place, const abi::List& unwanted) const {
    constexpr int64_t kComparedPerStep = 4;
    if (store_.steps_allowed != nullptr) {
      if (*store_.steps_allowed <= 0) return abi::Problem::TooMuchWork;
      *store_.steps_allowed -= weigh(type, place).value_or(kHeaviestValue) / kComparedPerStep;
    }
    remove_all(type, as_list(place), unwanted, store_.blocks);
    return abi::Problem::None;
  }

  const abi::Write& write_;
  const void* operands_;
  const Store& store_;
};

}  // namespace

void clamp_percents(const abi::Type& type, void* value) {
  visit_kind(type, Overloaded{
                       [](kind::Leaf) {},
                       [&](kind::Percent) { store(value, clamped_percent(load<float>(value))); },
                       [&](kind::Sequence) { clamp_elements(type, as_list(value), 0); },
                       [&](kind::Composite) {
                         for (const auto part : Parts(type, value)) clamp_percents(part.type, part.value);
                       },
                   });
}

void store_value(const abi::Type& type, void* place, const void* value, const Store& store) {
  if (type.kind == abi::Kind::Percent) return runtime::store(place, clamped_percent(load<float>(value)));
  if (is_leaf(type)) return copy_bytes(place, value, type.size);
  assign(type, place, value, store.blocks);
  clamp_percents(type, place);
  if (holds_cells(type)) scrub(type, place, store.slots, store.blocks);
}

abi::Problem apply_write(const abi::Type& type, void* place, const abi::Write& write, const void* operands,
                         const Store& store) {
  if (apply_plain_write(type, place, write, operands)) return abi::Problem::None;
  // This is checked before the write, because the operands may be views of what it replaces.
  const bool brings_gone = holds_cells(type) && !store.has_living_operands &&
                           refers_to_gone(*write.operands, operands, store.slots);
  if (brings_gone && holds_lists(type) && store.steps_allowed != nullptr) {
    if (*store.steps_allowed <= 0) return abi::Problem::TooMuchWork;
    *store.steps_allowed -= 2 * weigh(type, place).value_or(kHeaviestValue);
  }
  const abi::Problem problem = PathWalk(write, operands, store).descend(type, place, 0);
  if (brings_gone) scrub(type, place, store.slots, store.blocks);
  return problem;
}

}  // namespace gai::runtime
