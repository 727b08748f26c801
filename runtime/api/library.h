// A shared library that `gai build` wrote, loaded by the system.
#pragma once

namespace gai::api {

class Library {
 public:
  // A null path loads nothing. Refuses a file that the system cannot load.
  explicit Library(const char* path);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  // Null if it exports no such name.
  const void* find(const char* symbol) const;

 private:
  void* handle_ = nullptr;
};

}  // namespace gai::api
