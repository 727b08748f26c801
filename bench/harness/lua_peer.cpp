#include "bench/harness/lua_peer.h"

#include <stdexcept>

#include "bench/harness/paths.h"

namespace gai::bench {

LuaPeer::LuaPeer(const Workload& workload, const State& start)
    : process_({"luajit", bench_folder() + "/harness/driver.lua", bench_folder(), workload.script}),
      column_count_(start.size()),
      cell_count_(start[0].size()) {
  std::fprintf(process_.input(), "%.17g %zu %zu\n", kDt, column_count_, cell_count_);
  for (const Column& column : start) {
    for (const float value : column) std::fprintf(process_.input(), "%.17g\n", value);
  }
}

double LuaPeer::seconds_per_step(int steps) {
  ask(steps);
  return read_number() / steps;
}

State LuaPeer::state() {
  ask(0);
  State state(column_count_, Column(cell_count_));
  for (Column& column : state) {
    for (float& value : column) value = static_cast<float>(read_number());
  }
  return state;
}

void LuaPeer::ask(int steps) {
  std::fprintf(process_.input(), "%d\n", steps);
  std::fflush(process_.input());
}

double LuaPeer::read_number() {
  double number = 0;
  if (std::fscanf(process_.output(), "%lf", &number) != 1) throw std::runtime_error("LuaJIT gave no answer");
  return number;
}

}  // namespace gai::bench
