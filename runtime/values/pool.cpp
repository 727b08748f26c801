#include "runtime/values/pool.h"

#include <algorithm>
#include <bit>

#include "runtime/values/layout.h"

namespace gai::runtime {

size_t Pool::class_of(size_t size) { return std::bit_width(std::max(size, kSmallestBlock) - 1); }

size_t Pool::used_of(size_t chunk) const {
  return chunk + 1 == bookkeeping_.chunks_begun ? bookkeeping_.used : chunks_[chunk].size();
}

// A snapshot copies whole chunks, free blocks included, so the poison is lifted for it and then laid again.
void Pool::unpoison_all() const {
  if constexpr (!kPoisonsMemory) return;
  for (const Buffer& chunk : chunks_) unpoison(chunk.data(), chunk.size());
}

// The pool does not record how much of a block was asked for, so those in use stay wholly accessible.
void Pool::poison_unused() const {
  if constexpr (!kPoisonsMemory) return;
  for (size_t size_class = 0; size_class < bookkeeping_.free.size(); ++size_class) {
    for (void* block = bookkeeping_.free[size_class]; block != nullptr;)
      poison(std::exchange(block, load<void*>(block)), size_t{1} << size_class);
  }
  for (size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    const size_t used = chunk < bookkeeping_.chunks_begun ? used_of(chunk) : 0;
    poison(chunks_[chunk].data() + used, chunks_[chunk].size() - used);
  }
}

void Pool::copy_to(Bookkeeping& bookkeeping, std::pmr::vector<std::byte>& bytes) const {
  size_t size = 0;
  for (size_t chunk = 0; chunk < bookkeeping_.chunks_begun; ++chunk) size += used_of(chunk);
  if (bytes.size() < size) bytes.resize(size);
  bookkeeping = bookkeeping_;
  unpoison_all();
  std::byte* to = bytes.data();
  for (size_t chunk = 0; chunk < bookkeeping_.chunks_begun; to += used_of(chunk++)) {
    copy_bytes(to, chunks_[chunk].data(), used_of(chunk));
  }
  poison_unused();
}

void Pool::restore_from(const Bookkeeping& bookkeeping, const std::pmr::vector<std::byte>& bytes) noexcept {
  bookkeeping_ = bookkeeping;
  unpoison_all();
  const std::byte* from = bytes.data();
  for (size_t chunk = 0; chunk < bookkeeping_.chunks_begun; from += used_of(chunk++)) {
    copy_bytes(chunks_[chunk].data(), from, used_of(chunk));
  }
  poison_unused();
}

size_t Pool::bytes_left() const {
  return bookkeeping_.chunks_begun == 0 ? 0
                                        : chunks_[bookkeeping_.chunks_begun - 1].size() - bookkeeping_.used;
}

void* Pool::bump(size_t size) {
  bookkeeping_.used += size;
  return chunks_[bookkeeping_.chunks_begun - 1].data() + bookkeeping_.used - size;
}

void Pool::begin_chunk(size_t size) {
  constexpr size_t kFirstChunk = 4096;
  constexpr size_t kMostDoublings = 14;
  constexpr size_t kPackingSteps = 128;

  if (bookkeeping_.chunks_begun == chunks_.size()) {
    const size_t usual = is_packing_ ? std::max(kFirstChunk, std::bit_floor(capacity_ / kPackingSteps))
                                     : kFirstChunk << std::min(doublings_, kMostDoublings);
    chunks_.emplace_back(*chunks_.get_allocator().resource(), std::max(usual, size));
    capacity_ += chunks_.back().size();
    doublings_ += is_packing_ ? 0 : 1;
    poison(chunks_.back().data(), chunks_.back().size());
  }
  while (bytes_left() != 0) {  // what is left of the old chunk serves smaller lists
    const size_t piece = std::bit_floor(bytes_left());
    do_deallocate(bump(piece), piece, kSmallestBlock);
  }
  ++bookkeeping_.chunks_begun;
  bookkeeping_.used = 0;
}

// Null if there is none. The block stays poisoned.
void* Pool::pop_free(size_t size_class) {
  void* block = bookkeeping_.free[size_class];
  if (block == nullptr) return nullptr;
  unpoison(block, sizeof(void*));
  bookkeeping_.free[size_class] = load<void*>(block);
  poison(block, sizeof(void*));
  return block;
}

// Halves the smallest larger free block until it has the size, and frees the other halves.
void* Pool::split_larger_block(size_t size_class) {
  for (size_t larger = size_class + 1; larger < bookkeeping_.free.size(); ++larger) {
    void* block = pop_free(larger);
    if (block == nullptr) continue;
    while (larger-- > size_class)
      do_deallocate(offset_by(block, size_t{1} << larger), size_t{1} << larger, kSmallestBlock);
    return block;
  }
  return nullptr;
}

// Small blocks are made a run at a time, so that those of one size lie together. A crowd's short lists then
// share cache lines, though its longer ones were allocated between them.
void* Pool::make_block(size_t size) {
  constexpr size_t kLargestInRuns = 64;
  constexpr size_t kRunBytes = 1024;
  while (bytes_left() < size) begin_chunk(size);
  const size_t count = size > kLargestInRuns || is_packing_ ? 1 : std::min(bytes_left(), kRunBytes) / size;
  void* first = bump(count * size);
  for (size_t index = count - 1; index > 0; --index)
    do_deallocate(offset_by(first, index * size), size, kSmallestBlock);
  return first;
}

void* Pool::do_allocate(size_t size, size_t /*alignment*/) {
  const size_t size_class = class_of(size);
  const size_t rounded = size_t{1} << size_class;
  void* block = pop_free(size_class);
  if (block == nullptr && is_packing_ && bytes_left() < rounded) block = split_larger_block(size_class);
  if (block == nullptr) block = make_block(rounded);
  unpoison(block, size);
  return block;
}

void Pool::do_deallocate(void* block, size_t size, size_t /*alignment*/) {
  const size_t size_class = class_of(size);
  unpoison(block, sizeof(void*));
  store(block, std::exchange(bookkeeping_.free[size_class], block));
  poison(block, size_t{1} << size_class);
}

}  // namespace gai::runtime
