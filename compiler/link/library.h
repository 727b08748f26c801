// Object files that are linked together in this process.
//
// They are of the kind that an ahead-of-time build writes. Every library has an ORC session of its own, so
// threads load and free them independently.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/link/digest.h"
#include "compiler/link/target.h"

namespace gai::link {

// What a library exports if it serves an image: an array of the addresses of its functions.
inline constexpr const char* kFunctionTable = "gai_functions";

// Gives the module that array, and prepares it for the target.
void export_functions(LLVMModuleRef module, const Target& target, std::span<LLVMValueRef> functions);

// Call this just before the back end. The time that LLVM's linker takes grows with the square of the number
// of functions in a section.
void give_each_function_a_section(LLVMModuleRef module, const Target& target);

class Library {
 public:
  // A function that any module of the process may use: see sharing.h.
  struct SharedFunction {
    Digest digest{};
    uint64_t frame = 0;  // the stack that it takes, or 0 if that is little
  };

  struct Contents {
    std::vector<std::string> objects;
    std::string exported = kFunctionTable;
    std::vector<SharedFunction> shared{};  // all of the function table, or none
  };

  // Of the process, the objects can name only the few pure C functions that LLVM's back end calls by itself.
  // Throws Error if they need more.
  explicit Library(Contents contents);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  const Contents& contents() const { return contents_; }
  // The address of the exported variable.
  const void* symbol() const { return symbol_; }
  const void* function(size_t index) const { return static_cast<const void* const*>(symbol_)[index]; }

 private:
  class Session;

  Contents contents_;
  std::unique_ptr<Session> session_;
  const void* symbol_ = nullptr;
};

using SharedLibrary = std::shared_ptr<const Library>;

}  // namespace gai::link
