// Where tests find the checkout and the command that was built from it.
#pragma once

#include <string>

namespace gai::test {

std::string source_dir();
std::string build_dir();

// The `gai` of this build, unless the environment's GAI_EXECUTABLE names another, such as an installed one.
std::string gai_executable();

}  // namespace gai::test
