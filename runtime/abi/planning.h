// What the planner knows of a goal.
#pragma once

#include "runtime/abi/context.h"

namespace gai::abi {

// One for each goal of each cell type.
struct Domain;

// A cell's facts are a bit set: its n-th fact, in the order of its members, is bit n % 64 of word n / 64.
constexpr uint32_t fact_words(uint32_t facts) { return (facts + 63) / 64; }

}  // namespace gai::abi
