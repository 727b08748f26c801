// The checker's diagnostics as constants.
#pragma once

#include "compiler/source/diagnostics.h"

namespace gai::check::diag {

#define GAI_DIAGNOSTIC GAI_DEFINE_DIAGNOSTIC
#include "compiler/check/diagnostics.def"
#undef GAI_DIAGNOSTIC

}  // namespace gai::check::diag
