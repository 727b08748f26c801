// Appends the numbers, texts and script values of a replay to a buffer. A game passes thousands of values a
// frame through it, so it copies whole words where a save's ByteWriter goes byte by byte.
#pragma once

#include <bit>
#include <cstring>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/values/layout.h"
#include "runtime/values/names.h"

namespace gai::replay {

static_assert(std::endian::native == std::endian::little);

class Encoder {
 public:
  explicit Encoder(std::pmr::memory_resource& memory) : room_(&memory) {}

  size_t size() const { return size_; }
  std::span<uint8_t> bytes() { return {room_.data(), size_}; }
  void truncate(size_t size) { size_ = size; }

  void raw(const void* bytes, size_t size) { runtime::copy_bytes(extend(size), bytes, size); }
  template <typename Number>
  void fixed(Number number) {
    runtime::store(extend(sizeof number), number);
  }
  void flag(bool value) { fixed<uint8_t>(value ? 1 : 0); }
  // Seven bits to a byte, from the lowest.
  void number(uint64_t value) {
    for (; value >= kMoreFollows; value >>= 7) fixed(static_cast<uint8_t>(value | kMoreFollows));
    fixed(static_cast<uint8_t>(value));
  }
  // The sign goes in the lowest bit, so that a small difference is a small number.
  void difference(int64_t value) {
    number((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
  }
  void text(std::string_view value) {
    number(value.size());
    raw(value.data(), value.size());
  }
  // A string is written as its text, and a cell as its serial.
  void value(const abi::Type& type, const void* value, const runtime::Names& names);

  // Writes the size of what `write` appends, and then that.
  template <typename Write>
  void sized(const Write& write) {
    fixed<uint8_t>(0);
    const size_t begin = size_;
    write();
    put_size_before(begin);
  }

 private:
  static constexpr uint8_t kMoreFollows = 0x80;

  uint8_t* extend(size_t more) {
    if (more > room_.size() - size_) grow(more);
    size_ += more;
    return room_.data() + size_ - more;
  }
  void grow(size_t more);
  void put_size_before(size_t begin);

  std::pmr::vector<uint8_t> room_;
  size_t size_ = 0;
};

}  // namespace gai::replay
