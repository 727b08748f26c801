// The kinds of error in diagnostics.def, as constants.
#pragma once

#include "compiler/source/diagnostics.h"

namespace gai::syntax::diag {

#define GAI_DIAGNOSTIC GAI_DEFINE_DIAGNOSTIC
#include "compiler/syntax/diagnostics.def"
#undef GAI_DIAGNOSTIC

}  // namespace gai::syntax::diag
