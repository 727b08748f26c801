// Windows' own API, and the UTF-16 paths that it takes. The rest of the runtime has paths in UTF-8.
#pragma once

#ifdef _WIN32

#include <array>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

namespace gai::api {

inline constexpr int kLongestWidePath = 4096;
using WidePath = std::array<wchar_t, kLongestWidePath>;

// Empty if the path is too long or is not UTF-8, so that no other file is taken for it.
inline WidePath widened(const char* path) {
  WidePath wide{};
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.data(), kLongestWidePath) == 0)
    wide[0] = 0;
  return wide;
}

}  // namespace gai::api

#endif
