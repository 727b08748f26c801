// Values encoded as 64-bit words, without padding or addresses, so that they compare and hash as bytes.
#pragma once

#include <algorithm>

#include "runtime/abi/values.h"
#include "runtime/planner/hash_index.h"

namespace gai::runtime::planning {

using Words = Vector<uint64_t>;
using WordSpan = std::span<const uint64_t>;

constexpr size_t words_for(size_t bytes) { return (bytes + 7) / 8; }

inline bool bit_of(const uint64_t* words, uint32_t bit) { return ((words[bit / 64] >> (bit % 64)) & 1) != 0; }
inline void set_bit(uint64_t* words, uint32_t bit, bool value) {
  words[bit / 64] =
      (words[bit / 64] & ~(uint64_t{1} << (bit % 64))) | (uint64_t{value ? 1U : 0U} << (bit % 64));
}

void append_bytes(Words& words, const void* bytes, size_t size);
void append_value(Words& words, const abi::Type& type, const void* value, int depth = 0);
// Leaves the padding of `to` as it is.
void copy_without_padding(const abi::Type& type, const void* from, void* to);

// Numbers sequences of words in the order in which they first come.
class WordTable {
 public:
  explicit WordTable(std::pmr::memory_resource& memory) : words_(&memory), ends_(&memory), index_(memory) {}

  void clear();
  // So that it allocates nothing while it holds no more than this. `sequences` is a power of two.
  void clear_with_room(size_t sequences, size_t words);
  uint32_t find(WordSpan sequence) const;
  uint32_t add(WordSpan sequence);  // the old `size()`, if it is new
  size_t size() const { return ends_.size(); }
  size_t words() const { return words_.size(); }

  WordSpan operator[](uint32_t number) const {
    const size_t begin = number == 0 ? 0 : ends_[number - 1];
    return {words_.data() + begin, ends_[number] - begin};
  }

 private:
  Words words_;
  Vector<size_t> ends_;
  HashIndex index_;
};

}  // namespace gai::runtime::planning
