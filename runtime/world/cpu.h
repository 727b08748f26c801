// Which of a built module's versions of its hot loops this machine runs.
#pragma once

#include "runtime/abi/services.h"

namespace gai::runtime {

// The widest vectors that both the CPU and the system support. The environment variable GAI_VECTORS may
// narrow them to `avx2` or `baseline`, to try out what an older machine would run.
abi::Vectors usable_vectors();

}  // namespace gai::runtime
