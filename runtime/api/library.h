// Loads a shared library that `gai build` wrote. The system's loader knows a library by its path and would
// return the old one again after a rebuild, so a new version is loaded from a temporary copy.
#pragma once

#include <optional>

#include "runtime/api/files.h"

namespace gai::api {

class Library {
 public:
  // A null path loads nothing. Refuses a file that the system cannot load.
  Library(const char* path, bool wants_copy);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  // Null if it exports no such name.
  const void* find(const char* symbol) const;

 private:
  const char* copy(const char* path);

  Path stem_{};
  std::optional<TemporaryFile> copy_;
  void* handle_ = nullptr;
};

}  // namespace gai::api
