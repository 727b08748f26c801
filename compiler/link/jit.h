// Loads generated code into this process.
//
// The JIT links the same kind of object that an ahead-of-time build writes. Every module has an ORC session
// of its own, so modules share nothing: threads load and free them independently, and none leaves a trace.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

// Owns a module's code and data.
class LoadedModule {
 public:
  // Links an object for this machine. Of the process, the object can name only the few pure C functions that
  // LLVM's back end calls by itself. Throws Error if it needs more.
  LoadedModule(std::string_view object, const std::string& exported);
  LoadedModule(LoadedModule&&) noexcept;
  LoadedModule& operator=(LoadedModule&&) noexcept;
  ~LoadedModule();

  // The address of the exported variable.
  const void* symbol() const { return symbol_; }

 private:
  class Session;

  std::unique_ptr<Session> session_;
  const void* symbol_;
};

// Optimises for this CPU, emits and loads. The result does not refer to `module`, which is used up.
LoadedModule jit(LLVMModuleRef module, const std::string& exported, Tier tier);

}  // namespace gai::link
