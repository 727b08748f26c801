// A bump allocator, for values that are all freed together. Taking a block moves a cursor forward, and
// releasing moves it back to an earlier mark. The chunks are kept, so repeating the same work allocates
// nothing.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "runtime/values/buffer.h"
#include "runtime/values/sizes.h"

namespace gai::runtime {

class Arena final : public std::pmr::memory_resource {
 public:
  explicit Arena(std::pmr::memory_resource& memory) : chunks_(&memory) {}

  // The block is aligned for any script value.
  [[gnu::always_inline]] void* take(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (used_ + size >= chunk_size_) enter_chunk_for(size);
    unpoison(start_ + used_, size);
    used_ += size;
    return start_ + used_ - size;
  }

  template <typename T>
  T* take_array(size_t count) {
    return static_cast<T*>(take(bytes_for(count, sizeof(T))));
  }

  std::pmr::memory_resource& upstream() const { return *chunks_.get_allocator().resource(); }

  void* copy(const void* bytes, size_t size);
  std::string_view copy_text(std::string_view text);  // adds a NUL

  uint64_t mark() const { return uint64_t{chunk_} << kOffsetBits | used_; }
  void release(uint64_t mark) {
    const size_t chunk = mark >> kOffsetBits;
    const size_t used = mark & ((uint64_t{1} << kOffsetBits) - 1);
    if (chunks_.empty()) return;
    if constexpr (kPoisonsMemory) poison_from(chunk, used);
    move_cursor(chunk, used);
  }
  void reset() { release(0); }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr int kOffsetBits = 44;

  void move_cursor(size_t chunk, size_t used) {
    chunk_ = chunk;
    used_ = used;
    start_ = chunks_[chunk].data();
    chunk_size_ = chunks_[chunk].size();
  }
  void enter_chunk_for(size_t size);
  void poison_from(size_t chunk, size_t used) const;  // up to the cursor
  void* do_allocate(size_t size, size_t alignment) override;
  void do_deallocate(void* /*block*/, size_t /*size*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::vector<Buffer> chunks_;
  size_t chunk_ = 0;
  std::byte* start_ = nullptr;  // of that chunk
  size_t used_ = 0;
  size_t chunk_size_ = 0;
};

}  // namespace gai::runtime
