// Runs the compiler on a thread with a large stack. The compiler recurses as deeply as a script nests, and a
// game's own threads may have very small stacks.
#pragma once

#include <functional>

namespace gai::driver {

// Runs `work` on a new thread with 256 MB of stack, waits, and throws what it threw.
void on_deep_stack(const std::function<void()>& work);

}  // namespace gai::driver
