// Long scripts from short patterns.
#pragma once

#include <string>
#include <string_view>

namespace gai::test {

// `pattern` for each number below `count`, with `@` as that number and `$` as the next.
inline std::string repeated(size_t count, std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    for (const char c : pattern)
      text += c == '@' ? std::to_string(i) : c == '$' ? std::to_string(i + 1) : std::string(1, c);
  }
  return text;
}

}  // namespace gai::test
