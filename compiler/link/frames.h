// How much stack the largest function takes. Only the back end knows, and it tells by way of warnings.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <llvm-c/Types.h>

namespace gai::link {

// Frames of up to so many bytes are not measured.
inline constexpr size_t kLargestSmallFrame = 4096;

void ask_for_frame_warnings(LLVMModuleRef module);
// In bytes. 0 if every frame is small.
size_t largest_frame_in(std::span<const std::string> warnings);
// The same for one function.
size_t frame_of(const std::string& function, std::span<const std::string> warnings);

// Stores it in the abi::Module that the global `table` holds.
void set_largest_frame(LLVMModuleRef module, const std::string& table, size_t bytes);

}  // namespace gai::link
