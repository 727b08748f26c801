// The blocks of stored lists and maps, in sizes that are powers of two. Chunks never move or shrink, and free
// blocks are linked through themselves, so the pool's whole state is its `Books` and the bytes of its chunks:
// copying those back restores it, at the same addresses. It serves one thread at a time.
#pragma once

#include <array>
#include <memory_resource>
#include <vector>

#include "runtime/values/buffer.h"

namespace gai::runtime {

class Pool final : public std::pmr::memory_resource {
 public:
  explicit Pool(std::pmr::memory_resource& memory) : chunks_(&memory) {}

  struct Books {
    std::array<void*, 64> free{};  // by the logarithm of their size
    size_t chunks_begun = 0;
    size_t used = 0;  // of the last of those
  };

  // A copy of the whole state, which only the pool that made it can go back to.
  void copy_to(Books& books, std::pmr::vector<std::byte>& bytes) const;
  void go_back_to(const Books& books, const std::pmr::vector<std::byte>& bytes) noexcept;

 private:
  static constexpr size_t kSmallestBlock = 16;  // and the alignment of all

  void unpoison_all() const;
  void poison_unused() const;
  size_t used_of(size_t chunk) const;
  static size_t class_of(size_t size);
  size_t room() const;
  void* cut(size_t size);
  void begin_chunk(size_t size);
  void* do_allocate(size_t size, size_t alignment) override;
  void do_deallocate(void* block, size_t size, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::vector<Buffer> chunks_;
  Books books_;
};

}  // namespace gai::runtime
