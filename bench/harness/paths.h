// Where the build left the things that gai_bench needs.
#pragma once

#include <string>

namespace gai::bench {

std::string bench_folder();
std::string gai_command();

std::string read_text(const std::string& path);

}  // namespace gai::bench
