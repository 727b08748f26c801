// A handle is a hash of a type's whole shape, so it changes when an enum in the type gains a case. The host's
// side of such a value is still right, so a world remembers which handle each earlier one has become.
#pragma once

#include <memory_resource>
#include <unordered_map>

#include "runtime/api/catalogue.h"

namespace gai::api {

class HandleAliases {
 public:
  explicit HandleAliases(std::pmr::memory_resource& memory) : aliases_(&memory) {}

  // The aliases that hold once the world has gone from one script to the other.
  HandleAliases after_reload(const Catalogue& before, const Catalogue& after) const;

  // What the handle of a member, a global or a signal is in the present script.
  template <typename Handle>
  Handle current(Handle handle) const {
    if (aliases_.empty()) return handle;
    const auto found = aliases_.find(handle.id);
    return found != aliases_.end() ? Handle{found->second} : handle;
  }

 private:
  std::pmr::unordered_map<uint64_t, uint64_t> aliases_;
};

}  // namespace gai::api
