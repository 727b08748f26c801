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

// Whether the option, or a choice's first action, claims the cell of this binding for itself alone, and
// scoring draws no random number. The scoring loop can then pass over the cells that are taken, which in a
// crowd is most of them.
bool claims_binding_alone(const Plan& plan, const check::Option& option, check::LocalId binding);
// See abi::Option::group_varies.
bool group_varies(const Plan& plan, const check::Option& option);
// Whether every group that the option may be in has `pick highest`.
bool always_picks_highest(const check::Brain& brain, const check::Option& option);
bool always_wins(const check::Program& program, const check::Brain& brain, const check::Option& option);
bool wins_once_committed(const check::Program& program, const check::Brain& brain,
                         const check::Option& option);

}  // namespace gai::lower
