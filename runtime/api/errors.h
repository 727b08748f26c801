// Error handling for the C API. Code inside the API reports a failure by throwing a Refusal, and every entry
// point runs its body through `at_api_boundary` or `with_world`, which turn any exception into a status and a
// message. No exception reaches the host.
#pragma once

#include <cstdint>

#include "gai/base.h"
#include "runtime/world/float_mode.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define GAI_PRINTF_LIKE(text, arguments) __attribute__((format(gnu_printf, text, arguments)))
#elif defined(__GNUC__)
#define GAI_PRINTF_LIKE(text, arguments) __attribute__((format(printf, text, arguments)))
#else
#define GAI_PRINTF_LIKE(text, arguments)
#endif

namespace gai::api {

// A failed call. The message is stored inline, so that throwing needs no memory from a world that may have
// none left.
struct Refusal {
  gai_error_info error;
};

[[noreturn]] void refuse(gai_status status, const char* format, ...) GAI_PRINTF_LIKE(2, 3);

template <typename T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(GAI_ERROR_ARGUMENT, "`%s` is null", name);
  return pointer;
}

// The marker that a `gai_default_*_def` function puts in a definition's `internal` field. It depends on the
// struct's size, so it also catches a host that was compiled against other headers.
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
gai_status report_exception(gai_error_info* error) noexcept;

// Runs the body of a call that has no world, in the standard float mode.
template <typename Body>
gai_status at_api_boundary(gai_error_info* error, Body body) noexcept {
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
