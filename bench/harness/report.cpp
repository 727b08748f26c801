#include "bench/harness/report.h"

#include <cstdio>

#include <fmt/core.h>

namespace gai::bench {

void print_heading(const std::string& caption, const Row& titles) {
  fmt::print("\n{}\n\n", caption);
  print_row(titles);
  Row rule(titles.size(), "---:");
  rule[0] = "---";
  print_row(rule);
}

void print_row(const Row& row) {
  for (const std::string& entry : row) fmt::print("| {} ", entry);
  fmt::print("|\n");
  std::fflush(stdout);
}

std::string time_text(double seconds) {
  if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
  if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
  return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string ratio_text(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 10 ? 2 : 1); }

std::string count_text(size_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

}  // namespace gai::bench
