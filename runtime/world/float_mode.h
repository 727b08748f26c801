// Games often have their threads flush tiny floats to zero, or trap on a division by zero. The first would
// make results depend on the thread, and the second would let a script end the process. So every call of the
// C API, and every task on the game's threads, runs under a StandardFloats.
#pragma once

#include <cstdint>

namespace gai::runtime {

// While a StandardFloats exists, its thread rounds to nearest, keeps subnormal floats, and traps on nothing.
class StandardFloats {
 public:
  StandardFloats();
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;
  ~StandardFloats();

 private:
  uint64_t hosts_mode_;
};

}  // namespace gai::runtime
