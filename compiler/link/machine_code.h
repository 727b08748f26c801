// A compiled module, ready to be loaded or to be kept on the disk.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/link/image.h"
#include "compiler/link/library.h"

namespace gai::link {

struct MachineCode {
  std::vector<SharedLibrary> libraries;
  Image image;  // if it has no bytes, the only library exports the module's variable
  // The most stack that one function takes, or 0 if that is little.
  uint64_t largest_frame = 0;
  // The same among the functions that others call, which are the ones that can recurse.
  uint64_t largest_called_frame = 0;
};

// The bytes hold for this build of GAI on this kind of CPU.
std::string to_bytes(const MachineCode& code);
// Takes only what `to_bytes` has made. It links the libraries, and throws Error if that fails.
MachineCode from_bytes(std::string_view bytes);

}  // namespace gai::link
