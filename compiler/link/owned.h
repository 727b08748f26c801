// Smart pointers and string conversions for the objects that LLVM's C API hands out.
#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include <llvm-c/Error.h>

namespace gai::link {

template <auto Dispose>
struct Disposer {
  void operator()(auto* handle) const { Dispose(handle); }
};

template <typename Ref, auto Dispose>
using Owned = std::unique_ptr<std::remove_pointer_t<Ref>, Disposer<Dispose>>;

// Each copies the text and frees its argument, which may be null.
std::string take_message(char* message);
std::string take_message(LLVMErrorRef error);

}  // namespace gai::link
