// The exception that refuses a save, a load or a reload, with a message for the user. The running world is
// unchanged when one is thrown.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>

namespace gai::runtime {

struct Rejection {
  enum class Reason : uint8_t {
    Damaged,   // the bytes are no save, or not a whole one
    Newer,     // the save's format is newer than this runtime
    Mismatch,  // the state does not fit the script
    Limit,
  };

  Reason reason;
  std::array<char, 1024> message;  // not on the heap, as the world may have no memory left
};

// `format` is as for printf.
template <typename... Arguments>
[[noreturn]] void reject(Rejection::Reason reason, const char* format, Arguments... arguments) {
  Rejection rejection{reason, {}};
  std::snprintf(rejection.message.data(), rejection.message.size(), format, arguments...);
  throw Rejection(rejection);
}

inline void expect_valid(bool holds, const char* otherwise) {
  if (!holds) reject(Rejection::Reason::Damaged, "the save is damaged: %s", otherwise);
}

}  // namespace gai::runtime
