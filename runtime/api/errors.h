// Inside the API a call that cannot go on throws a Refusal. `at_border` turns that, and any other exception,
// into a status and a message.
#pragma once

#include <cstdint>

#include "gai/base.h"
#include "runtime/world/float_mode.h"

#if defined(__GNUC__)
#define GAI_PRINTF_LIKE(text, arguments) __attribute__((format(printf, text, arguments)))
#else
#define GAI_PRINTF_LIKE(text, arguments)
#endif

namespace gai::api {

// Its message lies inline, so that refusing takes no memory from a world that may have none.
struct Refusal {
  gai_error error;
};

[[noreturn]] void refuse(gai_status status, const char* format, ...) GAI_PRINTF_LIKE(2, 3);

template <typename T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(GAI_ERROR_ARGUMENT, "`%s` is null", name);
  return pointer;
}

// What a `gai_default_*_def` puts in `internal`. It changes with the struct's size, which catches headers
// of another version too.
template <typename Def>
inline constexpr uint32_t kDefMark = 0x6A1D0000 + sizeof(Def);

template <typename Def>
const Def& checked_def(const Def* def, const char* defaults) {
  if (required(def, "def")->internal != kDefMark<Def>) {
    refuse(GAI_ERROR_ARGUMENT, "the definition does not come from %s()", defaults);
  }
  return *def;
}

// Describes the exception that is being handled. `error` may be null.
gai_status report_exception(gai_error* error) noexcept;

// Runs the body of a call that has no world, in the standard float mode.
template <typename Body>
gai_status at_border(gai_error* error, Body body) noexcept {
  const runtime::StandardFloats floats;
  try {
    body();
  } catch (...) {
    return report_exception(error);
  }
  if (error != nullptr) {
    error->status = GAI_OK;
    error->message[0] = '\0';
  }
  return GAI_OK;
}

}  // namespace gai::api
