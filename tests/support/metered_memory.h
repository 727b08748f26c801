// A memory resource that counts what it hands out, and can be told to run out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>

namespace gai::test {

class MeteredMemory final : public std::pmr::memory_resource {
 public:
  [[nodiscard]] size_t allocations() const { return allocations_; }
  [[nodiscard]] size_t bytes_in_use() const { return bytes_in_use_; }

  // Runs `change` with no allocation allowed, then with one, and so on until it succeeds. Calls
  // `after_failure` in between. Returns how often it failed.
  template <typename Change, typename Check>
  size_t starve(Change change, Check after_failure) {
    for (size_t allowed = 0;; ++allowed) {
      limit_ = allocations_ + allowed;
      try {
        change();
        limit_ = SIZE_MAX;
        return allowed;
      } catch (const std::bad_alloc&) {
        limit_ = SIZE_MAX;
        after_failure();
      }
    }
  }

 private:
  void* do_allocate(size_t bytes, size_t alignment) override {
    if (allocations_ >= limit_) throw std::bad_alloc();
    ++allocations_;
    bytes_in_use_ += bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* block, size_t bytes, size_t alignment) override {
    bytes_in_use_ -= bytes;
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  size_t allocations_ = 0;
  size_t bytes_in_use_ = 0;
  size_t limit_ = SIZE_MAX;
};

}  // namespace gai::test
