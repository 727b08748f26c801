#include "tests/support/temp_folder.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <unistd.h>

#include "tests/support/files.h"

namespace gai::test {

TempFolder::TempFolder() : path_((std::filesystem::temp_directory_path() / "gai-test-XXXXXX").string()) {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view text) const {
  write_file(path(name), text);
  return path(name);
}

std::string TempFolder::read(std::string_view name) const { return read_file(path(name)); }

}  // namespace gai::test
