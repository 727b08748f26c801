// Lets a clause see what the hooks of the running turn have written, although those writes have not landed.
//
// Writes to the cell's own vars, the usual case, are applied to a copy of its row, on which the turn goes on.
// The rest of the world stays frozen. For any other write the turn has to wait until it has landed.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

struct PendingWrites {
  Awaiting awaiting = Awaiting::Nothing;  // what has to land before the clause may run
  bool needs_copy = false;                // if nothing has to, whether it must run on a copy of the row
};

// `reads` is the table of the clause's action, option or node.
PendingWrites find_pending_writes(const Turn& turn, abi::Array<abi::Read> reads, abi::ClauseKind clause);

// Makes `Turn::row` a copy of the cell's row, with all the turn's writes to it applied.
void show_own_writes(Turn& turn);
// Each worker has a spare row for that copy. They lie this far apart so that they share no cache line.
inline constexpr int32_t kSpareRowSpacing = 16;

// Whether a despawn that this brain asked for can land before its turn goes on. The cells that its running
// option and actions refer to stay until the iteration ends, so that those can run to their end.
bool may_despawn_early(Mind& mind, const abi::Brain& brain, abi::Ref self, abi::Ref cell);

}  // namespace gai::runtime
