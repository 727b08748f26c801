#include "bench/harness/paths.h"

namespace gai::bench {

std::string bench_folder() { return GAI_BENCH_DIR; }
std::string gai_command() { return GAI_EXECUTABLE; }

}  // namespace gai::bench
