// Lets the compiler give a world optimised code in the middle of a call, such as a test that steps for long.
// Between calls, gai_world_reload does that.
#pragma once

#include "gai/gai.h"

namespace gai::api {

using BeforeIteration = void(void* user, gai_world& world) noexcept;

// Null ends the calls.
void call_before_iterations(gai_world& world, BeforeIteration* function, void* user);

// For such a function. It does nothing unless `module` is another tier of the world's script, and fits its
// stack.
void change_tier_within_call(gai_world& world, gai_module& module) noexcept;

}  // namespace gai::api
