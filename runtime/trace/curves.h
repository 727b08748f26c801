// Records the shapes of considerations' curves, so that the inspector can draw them. A curve is any function,
// and its arguments may differ between cells and over time. So it is sampled from the compiled code, and
// sampled again whenever a reading no longer lies on it.
#pragma once

#include "runtime/brain/turn.h"
#include "runtime/trace/recording.h"

namespace gai::runtime::trace {

// A curve is a byte for each sample: up to 254 for 1, and 255 where there is no value. The empty one is
// unknown. `readings` are those of one of the option's combinations in this turn.
void fit_curves(std::span<Blob> curves, Recording& recording, Turn& turn, const abi::Option& option,
                std::span<const abi::Reading> readings);

}  // namespace gai::runtime::trace
