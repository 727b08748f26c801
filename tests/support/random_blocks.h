// Random, well-typed scripts of `do` blocks and channels. The same seed gives the same script everywhere.
#pragma once

#include <cstdint>
#include <string>

namespace gai::test {

// So many cells of type `Hand`, whose options nest all kinds of step in three channels. They contend for
// claims, and hold cells in locals while others despawn them. The script never faults.
//
// `wave` and `point_at` are extern actions. Each `defer` is preceded by `print("enter", channel)`, and prints
// "leave" and the same channel. In an offer that is "offer".
std::string random_blocks(uint32_t seed, int hands);

}  // namespace gai::test
