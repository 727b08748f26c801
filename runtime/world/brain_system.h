// The part that brains play in a world. The world knows them only through this interface, and runtime/brain/
// implements it, so that the dependency points from there to here.
#pragma once

#include <cstdint>

#include "runtime/abi/values.h"
#include "runtime/values/hash.h"

namespace gai::runtime {

class Validator;
struct Worker;

class BrainSystem {
 public:
  virtual ~BrainSystem() = default;

  // An iteration calls these in this order.
  virtual void begin_iteration() = 0;         // before the signals are delivered
  virtual void prepare_turns() noexcept = 0;  // after that
  // Phase 3 for a range of rows, after their `update` blocks. It is called from several threads at once.
  virtual void think(Worker& worker, uint32_t cell_type, int32_t begin, int32_t end) noexcept = 0;
  // Lands the iteration's writes, runs the turns that waited for them, and grants the claims.
  virtual void land() = 0;
  virtual void postpone_paused() noexcept = 0;  // as the clock advances
  virtual void end_iteration() noexcept = 0;    // also called if the iteration was cut short

  virtual void remove_cell(abi::Ref cell) noexcept = 0;  // called while the cell is still alive
  virtual void change_tier() = 0;   // called after the State has switched to the new code
  virtual void clear_events() = 0;  // called as the host begins a call that runs code
  virtual void add_to(Hasher& hasher) const = 0;
  virtual void validate(Validator& validator) const = 0;
};

}  // namespace gai::runtime
