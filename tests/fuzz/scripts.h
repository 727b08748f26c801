// Scripts as the input of a fuzzer.
#pragma once

#include "gai/jit.hpp"
#include "tests/fuzz/fuzzer.h"

namespace gai::fuzz {

// Cuts an input into parts. It is ASCII's record separator.
inline constexpr char kSeparator = '\x1e';
std::vector<std::string_view> parts_of(std::string_view input);

// The texts of the repository's scripts, but for the longest.
Inputs script_seeds();

// Changes a word, a line or what a pair of brackets holds, for another from this script or from a seed.
void mutate_script(std::string& script, Random& random);

// The first part is the script, the second is every other file that it names, and the rest are snippets.
// It never reads the disk.
Program program_of(std::string_view input);

}  // namespace gai::fuzz
