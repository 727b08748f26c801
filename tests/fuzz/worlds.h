// What the fuzzers that run worlds share.
#pragma once

#include "gai/jit.hpp"
#include "tests/fuzz/fuzzer.h"

namespace gai::fuzz {

// Versions of one script that has some of everything, and last an unrelated script. All have snippets.
const std::vector<Module>& sample_modules();

// Limits so low that no input runs for long.
gai_limits tight_limits();

// The replay of an input of the fuzzer `api`, or nothing if it has none.
std::string replay_of_calls(std::string_view input);

// Passes on a status, after checking that it is no defect and that a failure has a message.
gai_status orderly(const gai_world* world, gai_status status);

// Reads and formats all that a host can see of a started world, and explains its first cells.
void look_at(gai_world* world);

}  // namespace gai::fuzz
