// Loads generated code into this process.
//
// The JIT links the same kind of object that an ahead-of-time build writes. Every module has an ORC session
// of its own, so modules share nothing: threads load and free them independently, and none leaves a trace.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

// Owns a module's code and data.
class LoadedModule {
 public:
  // Links objects for this machine. Of the process, they can name only the few pure C functions that
  // LLVM's back end calls by itself. Throws Error if they need more.
  LoadedModule(const std::vector<std::string>& objects, const std::string& exported,
               size_t largest_frame = 0);
  LoadedModule(LoadedModule&&) noexcept;
  LoadedModule& operator=(LoadedModule&&) noexcept;
  ~LoadedModule();

  // The address of the exported variable.
  const void* symbol() const { return symbol_; }
  size_t largest_frame() const { return largest_frame_; }  // as `emit_object` gives it

 private:
  class Session;

  std::unique_ptr<Session> session_;
  const void* symbol_;
  size_t largest_frame_;
};

// Optimises for this CPU, emits and loads. The result does not refer to `module`, which is used up.
// A large module is compiled on several threads.
LoadedModule jit(LLVMModuleRef module, const std::string& exported, Tier tier);

}  // namespace gai::link
