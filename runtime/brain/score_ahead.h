// Scores the first choices of an instant brain for all its cells before their turns, so that cells which are
// near each other can share the work in lanes (abi::Option::score_ahead).
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/world/state.h"

namespace gai::runtime {

// The 64-bit words of an abi::ScoredAhead with the option's record.
inline size_t words_scored_ahead(const abi::Option& option) {
  return (sizeof(abi::ScoredAhead) + option.record->size) / sizeof(uint64_t);
}

// Fills `scored` with a table for each such option in turn, by row. Gives false if there is no gain.
bool score_ahead(State& state, uint32_t type, std::pmr::vector<uint64_t>& scored) noexcept;

}  // namespace gai::runtime
