// Names are noted as they are resolved. Their types are known only at the end, and are filled in here.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

void complete_index(const Context& cx, Index& index);

}  // namespace gai::check
