// The allocator for stored lists and maps, with a free list for each power-of-two size. Its chunks never move
// or shrink, and each free block holds the link to the next. So the pool's whole state is its Bookkeeping and
// the bytes of its chunks, and a snapshot restores it, at the same addresses, by copying those back. It is
// not thread-safe.
#pragma once

#include <array>
#include <memory_resource>
#include <vector>

#include "runtime/values/buffer.h"

namespace gai::runtime {

class Pool final : public std::pmr::memory_resource {
 public:
  explicit Pool(std::pmr::memory_resource& memory) : chunks_(&memory) {}

  struct Bookkeeping {
    std::array<void*, 64> free{};  // by the logarithm of their size
    size_t chunks_begun = 0;
    size_t used = 0;  // bytes of the last chunk that was begun
  };

  // While a migration fills the pool, it grows in small steps and splits free blocks. The state then takes no
  // more memory than it did before, in whatever order its lists arrive.
  void set_packing(bool is_packing) { is_packing_ = is_packing; }

  // For snapshots. A copy can be restored only into the pool that it was made of.
  void copy_to(Bookkeeping& bookkeeping, std::pmr::vector<std::byte>& bytes) const;
  void restore_from(const Bookkeeping& bookkeeping, const std::pmr::vector<std::byte>& bytes) noexcept;

 private:
  static constexpr size_t kSmallestBlock = 16;  // and the alignment of all

  void unpoison_all() const;
  void poison_unused() const;
  size_t used_of(size_t chunk) const;
  static size_t class_of(size_t size);
  size_t bytes_left() const;
  void* bump(size_t size);
  void* pop_free(size_t size_class);
  void* split_larger_block(size_t size_class);
  void* make_block(size_t size);
  void begin_chunk(size_t size);
  void* do_allocate(size_t size, size_t alignment) override;
  void do_deallocate(void* block, size_t size, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::vector<Buffer> chunks_;
  Bookkeeping bookkeeping_;
  size_t capacity_ = 0;   // of all chunks
  size_t doublings_ = 0;  // of the usual size of a chunk
  bool is_packing_ = false;
};

}  // namespace gai::runtime
