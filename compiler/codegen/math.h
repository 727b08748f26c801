// Transcendental functions on F32, spelled out as branch-free IR. They depend on no libm, so every platform
// gets the same bits, and they serve lanes as they are.
#pragma once

#include "compiler/codegen/llvm/builder.h"

namespace gai::codegen {

Val emit_sin(Val x);
Val emit_cos(Val x);
Val emit_exp(Val x);
Val emit_log(Val x);
Val emit_pow(Val base, Val exponent);
Val emit_atan2(Val y, Val x);

}  // namespace gai::codegen
