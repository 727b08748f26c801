// The kinds of error in diagnostics.def, as constants.
#pragma once

#include "compiler/source/diagnostics.h"

namespace gai::data::diag {

#define GAI_DIAGNOSTIC GAI_DEFINE_DIAGNOSTIC
#include "compiler/data/diagnostics.def"
#undef GAI_DIAGNOSTIC

}  // namespace gai::data::diag
