// Keeps a program's machine code on the disk, if its host has asked for that.
//
// A script is read and checked on every start, and the key is made of all that was read. So warnings and
// errors never come from the cache, and a new file that changes what an import means changes the key.
#pragma once

#include <optional>

#include "compiler/driver/program.h"
#include "compiler/link/machine_code.h"

namespace gai::driver {

std::optional<link::MachineCode> find_cached_code(const gai_program& program, gai_tier tier);
void cache_code(const gai_program& program, gai_tier tier, const link::MachineCode& code);

}  // namespace gai::driver
