// Containers for the parts of a Mind that vary in size. Their blocks lie in the world's pool, so a snapshot
// that copies the pool and the columns has copied every brain. They keep their capacity, so a brain soon
// stops allocating.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <span>

#include "runtime/abi/assert.h"
#include "runtime/values/layout.h"

namespace gai::runtime {

// Puts a lock around a memory resource that is not thread-safe.
class LockedResource final : public std::pmr::memory_resource {
 public:
  explicit LockedResource(std::pmr::memory_resource& blocks) : blocks_(blocks) {}

 private:
  void* do_allocate(size_t size, size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    return blocks_.allocate(size, alignment);
  }
  void do_deallocate(void* block, size_t size, size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    blocks_.deallocate(block, size, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource& blocks_;
  std::mutex mutex_;
};

// A vector of plain data that is plain data itself. All zeros is the empty one.
template <typename T>
class PoolVector {
 public:
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t index) const {
    GAI_ASSERT(index < size_);
    return data_[index];
  }
  T& back() const { return (*this)[size_ - 1]; }

  void reserve(uint32_t more, std::pmr::memory_resource& blocks) {
    if (size_ + more <= capacity_) return;
    const uint32_t capacity = std::max(size_ + more, 2 * capacity_);
    T* const data = static_cast<T*>(blocks.allocate(capacity * sizeof(T), alignof(T)));
    std::copy(begin(), end(), data);
    if (data_ != nullptr) blocks.deallocate(data_, capacity_ * sizeof(T), alignof(T));
    data_ = data;
    capacity_ = capacity;
  }
  // `push` and `resize` never allocate, so the room must have been reserved.
  void push(const T& item) {
    GAI_ASSERT(size_ < capacity_);
    data_[size_++] = item;
  }
  void resize(size_t size) {
    GAI_ASSERT(size <= capacity_);
    size_ = static_cast<uint32_t>(size);
  }

  template <typename Test>
  void erase_if(const Test& test) {
    resize(std::remove_if(begin(), end(), test) - begin());
  }

  void free(std::pmr::memory_resource& blocks) {
    if (data_ != nullptr) blocks.deallocate(data_, capacity_ * sizeof(T), alignof(T));
    *this = {};
  }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// A sequence of values of a script's types, each of which owns its lists. A value is identified by its place,
// which is its offset in 64-bit words.
class Records {
 public:
  static uint32_t words_in(const abi::Type& type) { return (type.size + 7) / 8; }

  void* at(uint32_t place) const { return words_.begin() + place; }
  uint32_t end() const { return words_.size(); }

  // Appends a deep copy of a value that lies elsewhere.
  uint32_t push(const abi::Type& type, const void* value, std::pmr::memory_resource& blocks);
  // Makes room for so many more words.
  void reserve(uint32_t words, std::pmr::memory_resource& blocks) { words_.reserve(words, blocks); }
  // Appends a zero, within the room that was reserved.
  void push_zero(const abi::Type& type) {
    for (uint32_t word = 0; word < words_in(type); ++word) words_.push(0);
  }
  // Removes the last value.
  void pop(const abi::Type& type, uint32_t place, std::pmr::memory_resource& blocks);
  // Removes any value. Those after it move down, so their places change.
  void erase(const abi::Type& type, uint32_t place, std::pmr::memory_resource& blocks);

  void free(std::pmr::memory_resource& blocks) { words_.free(blocks); }  // once it is empty

 private:
  PoolVector<uint64_t> words_;
};

}  // namespace gai::runtime
