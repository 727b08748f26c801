#include "runtime/values/pool.h"

#include <algorithm>
#include <bit>

#include "runtime/values/layout.h"

namespace gai::runtime {

size_t Pool::class_of(size_t size) { return std::bit_width(std::max(size, kSmallestBlock) - 1); }

size_t Pool::used_of(size_t chunk) const {
  return chunk + 1 == books_.chunks_begun ? books_.used : chunks_[chunk].size();
}

// A snapshot copies whole chunks, free blocks included, so the poison is lifted for it and then laid again.
void Pool::unpoison_all() const {
  if constexpr (!kPoisonsMemory) return;
  for (const Buffer& chunk : chunks_) unpoison(chunk.data(), chunk.size());
}

// The pool does not record how much of a block was asked for, so those in use stay wholly accessible.
void Pool::poison_unused() const {
  if constexpr (!kPoisonsMemory) return;
  for (size_t size_class = 0; size_class < books_.free.size(); ++size_class) {
    for (void* block = books_.free[size_class]; block != nullptr;)
      poison(std::exchange(block, load<void*>(block)), size_t{1} << size_class);
  }
  for (size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    const size_t used = chunk < books_.chunks_begun ? used_of(chunk) : 0;
    poison(chunks_[chunk].data() + used, chunks_[chunk].size() - used);
  }
}

void Pool::copy_to(Books& books, std::pmr::vector<std::byte>& bytes) const {
  size_t size = 0;
  for (size_t chunk = 0; chunk < books_.chunks_begun; ++chunk) size += used_of(chunk);
  if (bytes.size() < size) bytes.resize(size);
  books = books_;
  unpoison_all();
  std::byte* to = bytes.data();
  for (size_t chunk = 0; chunk < books_.chunks_begun; to += used_of(chunk++)) {
    copy_bytes(to, chunks_[chunk].data(), used_of(chunk));
  }
  poison_unused();
}

void Pool::go_back_to(const Books& books, const std::pmr::vector<std::byte>& bytes) noexcept {
  books_ = books;
  unpoison_all();
  const std::byte* from = bytes.data();
  for (size_t chunk = 0; chunk < books_.chunks_begun; from += used_of(chunk++)) {
    copy_bytes(chunks_[chunk].data(), from, used_of(chunk));
  }
  poison_unused();
}

size_t Pool::room() const {
  return books_.chunks_begun == 0 ? 0 : chunks_[books_.chunks_begun - 1].size() - books_.used;
}

void* Pool::cut(size_t size) {
  books_.used += size;
  return chunks_[books_.chunks_begun - 1].data() + books_.used - size;
}

void Pool::begin_chunk(size_t size) {
  constexpr size_t kFirstChunk = 4096;
  constexpr size_t kMostDoublings = 14;

  if (books_.chunks_begun == chunks_.size()) {
    const size_t usual = kFirstChunk << std::min(chunks_.size(), kMostDoublings);
    chunks_.emplace_back(*chunks_.get_allocator().resource(), std::max(usual, size));
    poison(chunks_.back().data(), chunks_.back().size());
  }
  while (room() != 0) {  // what is left of the old chunk serves smaller lists
    const size_t piece = std::bit_floor(room());
    do_deallocate(cut(piece), piece, kSmallestBlock);
  }
  ++books_.chunks_begun;
  books_.used = 0;
}

void* Pool::do_allocate(size_t size, size_t /*alignment*/) {
  const size_t size_class = class_of(size);
  void* block = books_.free[size_class];
  if (block != nullptr) {
    unpoison(block, sizeof(void*));
    books_.free[size_class] = load<void*>(block);
    poison(block, sizeof(void*));
  } else {
    const size_t rounded = size_t{1} << size_class;
    while (room() < rounded) begin_chunk(rounded);
    block = cut(rounded);
  }
  unpoison(block, size);
  return block;
}

void Pool::do_deallocate(void* block, size_t size, size_t /*alignment*/) {
  const size_t size_class = class_of(size);
  unpoison(block, sizeof(void*));
  store(block, std::exchange(books_.free[size_class], block));
  poison(block, size_t{1} << size_class);
}

}  // namespace gai::runtime
