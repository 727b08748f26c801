// An owned block of raw bytes that starts on a cache line. Columns, pools and arenas keep their memory in
// these.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <utility>

#include "runtime/values/poison.h"

namespace gai::runtime {

class Buffer {
 public:
  static constexpr size_t kAlignment = 64;

  Buffer() = default;
  Buffer(std::pmr::memory_resource& memory, size_t size)
      : memory_(&memory),
        data_(static_cast<std::byte*>(memory.allocate(size + 1, kAlignment))),
        size_(size) {}
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_ == nullptr) return;
    unpoison(data_, size_);  // the host's allocator may hand these bytes out again
    memory_->deallocate(data_, size_ + 1, kAlignment);
  }

  static Buffer zeros(std::pmr::memory_resource& memory, size_t size) {
    Buffer buffer(memory, size);
    std::memset(buffer.data(), 0, size);
    return buffer;
  }

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::pmr::memory_resource* memory_ = nullptr;
  std::byte* data_ = nullptr;  // one byte longer than `size_`, so that no allocator is asked for nothing
  size_t size_ = 0;
};

}  // namespace gai::runtime
