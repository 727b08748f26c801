// A host's allocator that keeps count, and fails on request.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>

#include "gai/gai.h"

namespace gai::test {

struct CountingAllocator {
  int64_t allocations = 0;
  int64_t bytes = 0;
  int64_t most_bytes = 0;
  int64_t fails_from = INT64_MAX;  // by the count of allocations
  int64_t fails_up_to = INT64_MAX;

  gai_world_def world_def() {
    gai_world_def def = gai_default_world_def();
    def.allocator.user = this;
    def.allocator.allocate = [](void* user, size_t size, size_t alignment) -> void* {
      auto& self = *static_cast<CountingAllocator*>(user);
      const int64_t number = self.allocations++;
      if (number >= self.fails_from && number <= self.fails_up_to) return nullptr;
      self.bytes += static_cast<int64_t>(size);
      self.most_bytes = std::max(self.most_bytes, self.bytes);
      return operator new(size, std::align_val_t{alignment});
    };
    def.allocator.free = [](void* user, void* block, size_t size, size_t alignment) {
      static_cast<CountingAllocator*>(user)->bytes -= static_cast<int64_t>(size);
      operator delete(block, std::align_val_t{alignment});
    };
    return def;
  }
};

}  // namespace gai::test
