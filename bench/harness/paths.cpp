#include "bench/harness/paths.h"

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace gai::bench {

std::string bench_folder() { return GAI_BENCH_DIR; }
std::string gai_command() { return GAI_EXECUTABLE; }

std::string read_text(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace gai::bench
