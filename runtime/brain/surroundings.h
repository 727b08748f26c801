// Where an `achieve` runs. The last binding of its goal keeps that as a list of ints, the channel first, so
// that a search in the queue needs nothing but its own record.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

struct Surroundings {
  uint32_t channel = 0;
  std::span<const int32_t> actions{};  // those that are running around it
};

inline size_t surroundings_offset(const abi::Option& goal) {
  return goal.record->fields[goal.record->fields.size - 1].offset;
}

// Only a damaged save has a list that is empty, or a channel that is not there.
inline Surroundings surroundings_in(const abi::Option& goal, const void* record, const abi::Brain& brain) {
  const abi::List& list = as_list(offset_by(record, surroundings_offset(goal)));
  const std::span numbers(static_cast<const int32_t*>(list.data), static_cast<size_t>(list.length));
  if (numbers.empty() || static_cast<uint32_t>(numbers[0]) >= brain.channels.size) return {};
  return {static_cast<uint32_t>(numbers[0]), numbers.subspan(1)};
}

}  // namespace gai::runtime
