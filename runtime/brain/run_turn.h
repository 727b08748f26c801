// Runs one brain's turn on a worker, and clears up if it faults.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Both give whether anything has changed that others will see. A turn that is suspended joins the worker's
// `BrainScratch::suspended`.
bool begin_turn(const Turn::Batch& batch, int32_t row, bool may_decide) noexcept;
bool resume_turn(Worker& worker, const SuspendedTurn& suspended) noexcept;

}  // namespace gai::runtime
