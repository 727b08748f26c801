// Records what passes between cells and to the game: signals from both ends, `emit`s, prints and faults.
#pragma once

#include "runtime/trace/cell_capture.h"

namespace gai::runtime::trace {

// Call it as an iteration begins. `knows_senders` is whether the iteration before it was recorded.
void capture_received(CellCapture& cells, BlobEncoder& encoder, bool knows_senders);

// Whether `capture_effect` has any use for it.
bool is_captured(const Effect& effect);
// Call it just before the effect lands.
void capture_effect(CellCapture& cells, BlobEncoder& encoder, const Effect& effect);

void capture_faults(CellCapture& cells, BlobEncoder& encoder, std::span<const FaultReport> faults);

}  // namespace gai::runtime::trace
