// Converts a script's seconds, which are floats, to the clock's integer microseconds. The conversion goes
// through the float's shortest decimal form, so 16.2 becomes exactly 16,200,000 although no float is exactly
// 16.2. The compiler and the runtime share this code because they must agree to the microsecond.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>

namespace gai::abi {

// The limit of the clock. It is far beyond any game, yet a sum of a few such times does not overflow.
inline constexpr int64_t kLongestTime = int64_t{1} << 60;

// Rounds halves away from zero and saturates; a NaN is 0.
inline int64_t microseconds(float seconds) {
  if (seconds < 0) return -microseconds(-seconds);
  if (!(seconds > 1e-7F)) return 0;
  if (seconds >= 1e12F) return kLongestTime;
  if (seconds < 1e6F && seconds == static_cast<float>(static_cast<int32_t>(seconds))) {
    return static_cast<int64_t>(seconds) * 1'000'000;
  }

  std::array<char, 32> text{};  // d[.ddd]e±dd
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::scientific).ptr;
  int64_t digits = 0;
  int power = 7 + (end[-3] == '-' ? -1 : 1) * (((end[-2] - '0') * 10) + (end[-1] - '0'));
  for (const char* at = text.data(); *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = (digits * 10) + (*at - '0');
    --power;
  }
  for (; power > 0; --power) digits *= 10;
  for (; power < -1; ++power) digits /= 10;
  return power < 0 ? (digits + 5) / 10 : digits;
}

}  // namespace gai::abi
