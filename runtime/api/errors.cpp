#include "runtime/api/errors.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

namespace gai::api {
namespace {

// Ends a text that did not fit with dots, between two characters.
void mark_as_cut(gai_error_info& error) {
  size_t end = sizeof error.message - sizeof "...";
  while (end > 0 && (static_cast<unsigned char>(error.message[end]) & 0xC0) == 0x80) --end;
  std::memcpy(error.message + end, "...", sizeof "...");
}

gai_status report(gai_error_info* error, gai_status status, const char* message) {
  if (error != nullptr) {
    error->status = status;
    std::snprintf(error->message, sizeof error->message, "%s", message);
  }
  return status;
}

}  // namespace

void refuse(gai_status status, const char* format, ...) {
  gai_error_info error;
  error.status = status;
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  if (length >= static_cast<int>(sizeof error.message)) mark_as_cut(error);
  throw Refusal{error};
}

gai_status report_exception(gai_error_info* error) noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return report(error, refusal.error.status, refusal.error.message);
  } catch (const std::bad_alloc&) {
    return report(error, GAI_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return report(error, GAI_ERROR_INTERNAL, exception.what());
  } catch (...) {
    return report(error, GAI_ERROR_INTERNAL, "an unknown exception was thrown");
  }
}

}  // namespace gai::api

const char* gai_status_name(gai_status status) {
  switch (status) {
    case GAI_OK: return "GAI_OK";
    case GAI_ERROR_ARGUMENT: return "GAI_ERROR_ARGUMENT";
    case GAI_ERROR_NOT_FOUND: return "GAI_ERROR_NOT_FOUND";
    case GAI_ERROR_STALE_CELL: return "GAI_ERROR_STALE_CELL";
    case GAI_ERROR_WRONG_TYPE: return "GAI_ERROR_WRONG_TYPE";
    case GAI_ERROR_READ_ONLY: return "GAI_ERROR_READ_ONLY";
    case GAI_ERROR_BUSY: return "GAI_ERROR_BUSY";
    case GAI_ERROR_STATE: return "GAI_ERROR_STATE";
    case GAI_ERROR_FAULT: return "GAI_ERROR_FAULT";
    case GAI_ERROR_MEMORY: return "GAI_ERROR_MEMORY";
    case GAI_ERROR_LIMIT: return "GAI_ERROR_LIMIT";
    case GAI_ERROR_SCRIPT: return "GAI_ERROR_SCRIPT";
    case GAI_ERROR_FILE: return "GAI_ERROR_FILE";
    case GAI_ERROR_VERSION: return "GAI_ERROR_VERSION";
    case GAI_ERROR_INTERRUPTED: return "GAI_ERROR_INTERRUPTED";
    case GAI_ERROR_INTERNAL: return "GAI_ERROR_INTERNAL";
    case GAI_ERROR_MISMATCH: return "GAI_ERROR_MISMATCH";
  }
  return "an unknown status";
}
