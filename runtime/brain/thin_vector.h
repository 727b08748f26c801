// A vector like PoolVector that takes only one pointer where it stands, as its size and capacity lie in its
// block. It is for the parts of a Mind that most brains never use. All zeros is the empty one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <new>

#include "runtime/abi/assert.h"

namespace gai::runtime {

// As with a span, `const` keeps the vector to its block, and leaves what is in the block free to change.
template <typename T>
class ThinVector {
 public:
  uint32_t size() const { return header_ != nullptr ? header_->size : 0; }
  uint32_t capacity() const { return header_ != nullptr ? header_->capacity : 0; }
  bool empty() const { return size() == 0; }
  bool has_block() const { return header_ != nullptr; }
  T* begin() const { return header_ != nullptr ? reinterpret_cast<T*>(header_ + 1) : nullptr; }
  T* end() const { return begin() + size(); }
  T& operator[](size_t index) const {
    GAI_ASSERT(index < size());
    return reinterpret_cast<T*>(header_ + 1)[index];
  }
  T& back() const { return (*this)[size() - 1]; }

  void reserve(uint32_t more, std::pmr::memory_resource& blocks) {
    if (size() + more <= capacity()) return;
    const uint32_t larger = std::max(size() + more, 2 * capacity());
    ThinVector moved;
    moved.header_ = new (blocks.allocate(bytes_of(larger), alignof(Header))) Header{size(), larger};
    std::copy(begin(), end(), moved.begin());
    free(blocks);
    *this = moved;
  }
  // `push` and `resize` never allocate, so the room must have been reserved.
  void push(const T& item) const {
    GAI_ASSERT(size() < capacity());
    ++header_->size;
    back() = item;
  }
  void resize(size_t size) const {
    GAI_ASSERT(size <= capacity());
    if (header_ != nullptr) header_->size = static_cast<uint32_t>(size);
  }

  template <typename Test>
  void erase_if(const Test& test) const {
    resize(std::remove_if(begin(), end(), test) - begin());
  }

  void free(std::pmr::memory_resource& blocks) {
    if (header_ != nullptr) blocks.deallocate(header_, bytes_of(header_->capacity), alignof(Header));
    header_ = nullptr;
  }

 private:
  struct alignas(uint64_t) Header {
    uint32_t size;
    uint32_t capacity;
  };

  static size_t bytes_of(uint32_t capacity) { return sizeof(Header) + (capacity * sizeof(T)); }

  Header* header_ = nullptr;
};

}  // namespace gai::runtime
