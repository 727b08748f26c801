#include "runtime/values/pool.h"

#include <algorithm>
#include <bit>

#include "runtime/values/layout.h"

namespace gai::runtime {

size_t Pool::class_of(size_t size) { return std::bit_width(std::max(size, kSmallestBlock) - 1); }

size_t Pool::used_of(size_t chunk) const {
  return chunk + 1 == books_.chunks_begun ? books_.used : chunks_[chunk].size();
}

void Pool::copy_to(Books& books, std::pmr::vector<std::byte>& bytes) const {
  size_t size = 0;
  for (size_t chunk = 0; chunk < books_.chunks_begun; ++chunk) size += used_of(chunk);
  if (bytes.size() < size) bytes.resize(size);
  books = books_;
  std::byte* to = bytes.data();
  for (size_t chunk = 0; chunk < books_.chunks_begun; to += used_of(chunk++)) {
    copy_bytes(to, chunks_[chunk].data(), used_of(chunk));
  }
}

void Pool::go_back_to(const Books& books, const std::pmr::vector<std::byte>& bytes) noexcept {
  books_ = books;
  const std::byte* from = bytes.data();
  for (size_t chunk = 0; chunk < books_.chunks_begun; from += used_of(chunk++)) {
    copy_bytes(chunks_[chunk].data(), from, used_of(chunk));
  }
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
  if (void* block = books_.free[size_class]) {
    books_.free[size_class] = load<void*>(block);
    return block;
  }
  const size_t rounded = size_t{1} << size_class;
  while (room() < rounded) begin_chunk(rounded);
  return cut(rounded);
}

void Pool::do_deallocate(void* block, size_t size, size_t /*alignment*/) {
  void*& first = books_.free[class_of(size)];
  store(block, first);
  first = block;
}

}  // namespace gai::runtime
