// Holds the functions that the host has bound to a module's `extern fn`s. The View shows which are bound, so
// that compiled code can run the script's own body for the others.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

#include "runtime/abi/context.h"
#include "runtime/abi/module.h"
#include "runtime/world/settings.h"

namespace gai::runtime {

class Externs {
 public:
  Externs(const abi::Module& module, abi::View& view, std::pmr::memory_resource& memory)
      : bindings_(module.externs.size, &memory), bound_(module.externs.size, &memory) {
    view.bound_externs = bound_.data();
  }

  void bind(uint32_t index, const ExternBinding& binding) {
    bindings_[index] = binding;
    bound_[index] = binding.call != nullptr ? 1 : 0;
  }

  const ExternBinding& binding(uint32_t index) const { return bindings_[index]; }

  bool need_stepping_thread() const {
    return std::ranges::any_of(
        bindings_, [](const ExternBinding& one) { return one.call != nullptr && one.stepping_thread_only; });
  }

 private:
  std::pmr::vector<ExternBinding> bindings_;
  std::pmr::vector<uint8_t> bound_;
};

}  // namespace gai::runtime
