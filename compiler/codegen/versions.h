// A module that is built for any x86-64 CPU has each of its loops in lanes three times: for the baseline, and
// for two kinds of wider vectors. The runtime says which to run (abi::Services::vectors).
#pragma once

#include "runtime/abi/services.h"

namespace gai::codegen {

// A version beside the baseline. It has its own copies of the functions that it may inline.
struct Version {
  abi::Vectors vectors;
  const char* suffix;  // of its functions' names
  const char* cpu;
  const char* features;  // beyond the CPU's
  unsigned lane_count;
};

// The widest comes first.
inline constexpr Version kVersions[] = {
    {abi::Vectors::Avx512, ".avx512", "x86-64-v4", "+avx512vbmi,+avx512vbmi2", 16},
    {abi::Vectors::Avx2, ".avx2", "x86-64-v3", "", 8},
};

}  // namespace gai::codegen
