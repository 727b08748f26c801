// A module's data as plain bytes with relocations. A script has about one table for each line, and LLVM takes
// far longer to write them to an object and to link that than it takes to copy them.
//
// An image begins with a thunk for each function whose code is shared. The thunk jumps to that code, and
// passes it the address of the function's own constants.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <llvm-c/Target.h>

#include "compiler/link/error.h"

namespace gai::link {

#ifdef __x86_64__
inline constexpr bool kHasThunks = true;
#else
inline constexpr bool kHasThunks = false;
#endif

// A place in the image, or a function of one of the module's libraries.
struct Address {
  static constexpr uint32_t kImage = UINT32_MAX;

  uint32_t library = kImage;
  uint32_t index = 0;  // an offset in the image, or an index into the library's function table
};

struct Relocation {
  uint32_t offset = 0;  // of a pointer in the image
  Address target;
};

struct Image {
  std::string bytes;
  std::vector<Relocation> relocations;
  uint32_t thunks_size = 0;  // in whole pages
  uint32_t exported = 0;     // the offset of the module's variable
};

// For a constant that only LLVM's back end can write, such as the difference of two addresses.
class UnwritableConstant : public Error {
 public:
  UnwritableConstant() : Error("an image cannot hold this constant") {}
};

// A shared function's table of constants holds the address of its code, and then one constant in each slot.
inline constexpr uint32_t kSlotSize = 8;

class ImageWriter {
 public:
  ImageWriter(LLVMTargetDataRef layout, std::span<const LLVMValueRef> functions_with_thunks);

  // Says where a function without a thunk is. This comes before any data refers to it.
  void import_function(LLVMValueRef function, Address code);
  void write_thunk(LLVMValueRef function, Address code, std::span<const LLVMValueRef> constants);
  // Adds the variable, and all data that it or any function refers to.
  Image finish(LLVMValueRef exported);

 private:
  uint32_t allocate(uint64_t size, uint32_t alignment);
  Address address_of(LLVMValueRef constant);
  Address offset_address(LLVMValueRef expression);
  void write(LLVMValueRef constant, uint32_t offset);
  void write_elements(LLVMValueRef aggregate, uint32_t offset);

  LLVMTargetDataRef layout_;
  Image image_;
  std::unordered_map<LLVMValueRef, Address> addresses_;
  std::vector<LLVMValueRef> unwritten_;  // variables that have their place
};

}  // namespace gai::link
