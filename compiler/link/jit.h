// Compiles generated code for this CPU, and loads it into this process.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/link/machine_code.h"
#include "compiler/link/target.h"

namespace gai::link {

// The result holds the variable `exported` and all that it reaches. It does not refer to `module`, which is
// used up. A large module is compiled on several threads.
MachineCode jit(LLVMModuleRef module, const std::string& exported, Tier tier);

// Keeps a module's code and data in memory.
class LoadedModule {
 public:
  explicit LoadedModule(const MachineCode& code);

  // The address of the exported variable.
  const void* symbol() const { return symbol_; }

 private:
  std::vector<SharedLibrary> libraries_;
  std::shared_ptr<void> image_;
  const void* symbol_ = nullptr;
};

}  // namespace gai::link
