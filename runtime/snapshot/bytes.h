// The lowest layer of the save format: little-endian numbers and length-prefixed texts, written to and read
// from a byte buffer. The reader checks every access, and throws a Rejection rather than pass the end.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/snapshot/rejection.h"

namespace gai::runtime {

// The version of the save format that this runtime writes. It reads this one and every earlier one.
inline constexpr uint32_t kSaveVersion = 2;

using Bytes = std::pmr::vector<uint8_t>;

class ByteWriter {
 public:
  explicit ByteWriter(Bytes& bytes) : bytes_(bytes) {}

  void u8(uint8_t value) { bytes_.push_back(value); }
  void flag(bool value) { u8(value ? 1 : 0); }
  void u32(uint32_t value) { number(value, sizeof value); }
  void u64(uint64_t value) { number(value, sizeof value); }
  void count(size_t value) { u32(static_cast<uint32_t>(value)); }

  // Writes an enum value as its index in `list`. The list belongs to the format, so the C++ enum is free to
  // change, but the list may only be appended to.
  template <typename T, size_t Count>
  void one_of(const std::array<T, Count>& list, T value) {
    u8(static_cast<uint8_t>(std::ranges::find(list, value) - list.begin()));
  }

  // Every NaN is written alike, because its sign and payload depend on the CPU and on the optimiser.
  void f32(float value) {
    constexpr uint32_t kQuietNan = 0x7fc00000;
    u32(std::isnan(value) ? kQuietNan : std::bit_cast<uint32_t>(value));
  }

  void text(std::string_view value) {
    count(value.size());
    bytes_.insert(bytes_.end(), value.begin(), value.end());
  }

 private:
  void number(uint64_t value, size_t size) {
    for (size_t index = 0; index < size; ++index) u8(static_cast<uint8_t>(value >> (8 * index)));
  }

  Bytes& bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(std::span<const uint8_t> bytes, uint32_t version = kSaveVersion)
      : rest_(bytes), version_(version) {}

  // The format version of the save. A field that a later version added is read only if it is there.
  uint32_t version() const { return version_; }
  bool at_end() const { return rest_.empty(); }

  uint8_t u8() { return take(1)[0]; }
  uint32_t u32() { return static_cast<uint32_t>(number(sizeof(uint32_t))); }
  uint64_t u64() { return number(sizeof(uint64_t)); }
  float f32() { return std::bit_cast<float>(u32()); }

  bool flag() {
    const uint8_t value = u8();
    expect_valid(value <= 1, "a flag is neither 0 nor 1");
    return value != 0;
  }

  template <typename T, size_t Count>
  const T& one_of(const std::array<T, Count>& list) {
    const uint8_t place = u8();
    expect_valid(place < Count, "something is of no known kind");
    return list[place];
  }

  int64_t time_within(int64_t earliest, int64_t latest) {
    const auto time = static_cast<int64_t>(u64());
    expect_valid(time >= earliest && time <= latest, "a time is out of range");
    return time;
  }

  uint32_t index_below(size_t bound) {
    const uint32_t value = u32();
    expect_valid(value < bound, "a number refers to something that is not there");
    return value;
  }

  // Checks that the remaining bytes could hold so many items. Call it before allocating for them, so that a
  // damaged count cannot ask for much more memory than the save's own size.
  void expect_room(uint64_t items, uint64_t least_bytes_each) const {
    expect_valid(items <= INT32_MAX && items <= rest_.size() / least_bytes_each,
                 "it counts more items than it holds");
  }

  uint32_t count(uint64_t least_bytes_each) {
    const uint32_t items = u32();
    expect_room(items, least_bytes_each);
    return items;
  }

  std::string_view text() {
    const std::span bytes = take(u32());
    const std::string_view value(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    expect_valid(value.find('\0') == std::string_view::npos, "a text holds a NUL");
    return value;
  }

 private:
  std::span<const uint8_t> take(size_t size) {
    expect_valid(size <= rest_.size(), "it ends too early");
    const std::span taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  uint64_t number(size_t size) {
    const std::span bytes = take(size);
    uint64_t value = 0;
    for (size_t index = 0; index < size; ++index) value |= uint64_t{bytes[index]} << (8 * index);
    return value;
  }

  std::span<const uint8_t> rest_;
  uint32_t version_;
};

}  // namespace gai::runtime
