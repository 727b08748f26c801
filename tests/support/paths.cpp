#include "tests/support/paths.h"

#include <cstdlib>

namespace gai::test {

std::string source_dir() { return GAI_SOURCE_DIR; }
std::string build_dir() { return GAI_BUILD_DIR; }

std::string gai_executable() {
  const char* chosen = std::getenv("GAI_EXECUTABLE");
  return chosen != nullptr ? chosen : GAI_EXECUTABLE;
}

}  // namespace gai::test
