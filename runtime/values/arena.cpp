#include "runtime/values/arena.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "runtime/values/layout.h"

namespace gai::runtime {

void* Arena::copy(const void* bytes, size_t size) {
  void* block = take(size);
  copy_bytes(block, bytes, size);
  return block;
}

std::string_view Arena::copy_text(std::string_view text) {
  char* block = take_array<char>(text.size() + 1);
  *std::copy(text.begin(), text.end(), block) = '\0';
  return {block, text.size()};
}

void Arena::enter_chunk_for(size_t size) {
  constexpr size_t kFirstChunk = 4096;
  constexpr size_t kMostDoublings = 12;

  const size_t next = chunks_.empty() ? 0 : chunk_ + 1;
  if (next == chunks_.size() || chunks_[next].size() <= size) {
    // A chunk only ever grows, and by a margin, so that work which repeats soon finds all the room it needs.
    const size_t usual = kFirstChunk << std::min(next, kMostDoublings);
    Buffer chunk(*chunks_.get_allocator().resource(), std::max(usual, size + (size / 4)));
    poison(chunk.data(), chunk.size());
    if (next == chunks_.size()) chunks_.emplace_back();
    chunks_[next] = std::move(chunk);
  }
  move_cursor(next, 0);
}

void Arena::poison_from(size_t chunk, size_t used) const {
  for (; chunk <= chunk_; ++chunk, used = 0) {
    const size_t end = chunk == chunk_ ? used_ : chunks_[chunk].size();
    if (used < end) poison(chunks_[chunk].data() + used, end - used);
  }
}

void* Arena::do_allocate(size_t size, size_t alignment) {
  if (alignment <= kAlignment) return take(size);
  size_t room = size + alignment;
  void* block = take(room);
  return std::align(alignment, size, block, room);
}

}  // namespace gai::runtime
