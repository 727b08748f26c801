// Writes numbers as text without the C library's formatting, so the text is the same in every locale and on
// every platform.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory_resource>
#include <string>

namespace gai::runtime {

template <typename Integer>
void append_integer(std::pmr::string& out, Integer value) {
  std::array<char, 24> text{};
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
}

// The fewest digits that read back as `value`, with an exponent only for extremes. Zero has no sign.
inline void append_float(std::pmr::string& out, float value) {
  if (std::isnan(value) || value == 0) {
    out += value == 0 ? "0" : "nan";
    return;
  }
  const bool extreme = std::fabs(value) < 1e-7F || std::fabs(value) >= 1e15F;
  const std::chars_format format = extreme ? std::chars_format::scientific : std::chars_format::fixed;
  std::array<char, 32> text{};
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr);
}

// Writes a time as seconds, without rounding.
inline void append_seconds(std::pmr::string& out, int64_t microseconds) {
  constexpr uint64_t kSecond = 1'000'000;
  auto magnitude = static_cast<uint64_t>(microseconds);
  if (microseconds < 0) {
    out += '-';
    magnitude = 0 - magnitude;
  }
  append_integer(out, magnitude / kSecond);
  uint64_t fraction = magnitude % kSecond;
  if (fraction != 0) out += '.';
  for (uint64_t unit = kSecond / 10; fraction != 0; unit /= 10) {
    out += static_cast<char>('0' + (fraction / unit));
    fraction %= unit;
  }
}

}  // namespace gai::runtime
