// Random, well-typed scripts. The same seed gives the same script on every platform. For some seeds the cells
// are of two types, of which one overrides members of the behaviour that they share.
#pragma once

#include <cstdint>
#include <string>

namespace gai::test {

// A world of some thousand cells whose code draws, faults, loops and has every kind of effect.
std::string random_world(uint32_t seed);

// Some hundred brains with goals, choices and work, which contend for claims, offers and shared stock, send
// each other signals, and have hooks that write what their later clauses read.
std::string random_society(uint32_t seed);

// A script whose tests pass if cell code, which lowering rewrites and vectorises, gives the values that the
// same expressions have in host code, which it leaves alone.
std::string random_twins(uint32_t seed);

}  // namespace gai::test
