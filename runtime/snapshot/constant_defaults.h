// Computes the constant default of a var or a global on the side, for a save or a migration. The world must
// not notice: the values that the host has been given stay valid, although some lie in the host's scratch
// memory, and the work counts towards neither the world's memory nor its steps.
#pragma once

#include "runtime/world/state.h"

namespace gai::runtime {

class ConstantDefaults {
 public:
  // While this lives, the host's Worker has other scratch memory, which comes from `memory`.
  ConstantDefaults(State& state, std::pmr::memory_resource& memory);
  ConstantDefaults(const ConstantDefaults&) = delete;
  ConstantDefaults& operator=(const ConstantDefaults&) = delete;
  ~ConstantDefaults();

  // These are valid until the next call. They are null unless the default is of Tuning::Constant, and if it
  // faults or is too large for the world.
  const void* of_var(uint32_t cell_type, uint32_t column);
  const void* of_global(uint32_t index);

 private:
  template <typename Code>
  const void* compute(const abi::Type& type, Code code);

  State& state_;
  std::pmr::memory_resource& source_;
  bool has_source_failed_ = false;  // as opposed to reaching the limit
  Memory memory_;                   // has the world's limit, and takes from `source_`
  Arena own_scratch_;
  // The REPL saves between two iterations of a snippet, whose code goes on with these afterwards.
  abi::Context own_context_;
  Linkage* own_linkage_;
};

}  // namespace gai::runtime
