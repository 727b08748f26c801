// A choice is instant if it begins and ends in one turn (abi::Option::is_instant). Unless a probe or the log
// is watching, it need not be recorded as running. And a brain with only such choices never has anything to
// review, cancel or rank against, so its whole turn is to score and to perform the best.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Gives false, having done nothing, if the choice's action cannot start.
bool perform_instantly(Turn& turn, const abi::Option& choice, void* record);

// Gives the best score of an option that is not running, and puts that combination in `record`.
float score_alone(Turn& turn, const abi::Option& option, void* record);

// Whether `take_instant_turn` serves this brain.
bool is_instant(const abi::Brain& brain);
// For a brain whose decision is due, and that has no MindExtras. After a fault, or if the winner cannot
// start, this leaves no trace and gives false, and the brain needs a whole turn.
bool take_instant_turn(const Turn::Batch& batch, int32_t row) noexcept;

}  // namespace gai::runtime
