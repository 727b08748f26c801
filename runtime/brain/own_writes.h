// Whether a clause would read what the hooks of the running turn have written. Those writes have not landed,
// so the clause would see the values that they replace.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// What has to land before the clause may run. `reads` is the table of its action, option or step.
Awaiting find_pending_writes(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause);

// Whether a despawn that this brain asked for can land before its turn goes on. The cells that its running
// option and actions refer to stay until the iteration ends, so that those can run to their end.
bool may_despawn_early(const Mind& mind, const abi::Brain& brain, abi::Ref self, abi::Ref cell);

}  // namespace gai::runtime
