// What can be known of an option or an offer from its text, and lets the runtime skip work.
// runtime/abi/brain.h says what each fact means to it.
#pragma once

#include "compiler/lower/brain/accesses.h"

namespace gai::lower {

bool is_instant(const Plan& plan, BrainAccesses& accesses, const check::Option& option);
bool is_guarded(const Plan& plan, const check::Option& option);
bool passes_bindings(const check::Program& program, const check::Option& option);
bool ignores_worker(const Plan& plan, const check::Action& offer);
// Whether asking twice if one of the choice's combinations can start would change its chances.
bool guard_draws(const Plan& plan, const check::Option& choice);

}  // namespace gai::lower
