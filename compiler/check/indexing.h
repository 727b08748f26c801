// Completes the index that an editor uses. Names are recorded as they are resolved, but their types are known
// only when checking ends, so those are filled in here.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Notes the name of a channel, in a `channel` clause or after all of those in a string.
void note_channel(Context& cx, Span name);

void complete_index(const Context& cx, Index& index);

}  // namespace gai::check
