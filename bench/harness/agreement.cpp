#include "bench/harness/agreement.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

namespace gai::bench {
namespace {

// Where rounding is involved: how far a value may be off, and the share of cells that may be further off.
constexpr float kTolerance = 1e-3F;
constexpr double kStrayShare = 0.01;

// The leeway of a tiny run, in standard deviations of a count of chance events
constexpr double kTinyDeviations = 5;

}  // namespace

void expect_agreement(const Workload& workload, const char* side, const State& actual,
                      const State& expected) {
  const bool exact = workload.agreement == Agreement::Exact;
  const size_t cell_count = expected[0].size();
  size_t strays = 0;
  std::string example;
  for (size_t cell = 0; cell < cell_count; ++cell) {
    for (size_t column = 0; column < expected.size(); ++column) {
      const float theirs = actual.at(column).at(cell);
      const float ours = expected[column][cell];
      if (std::abs(theirs - ours) <= (exact ? 0 : kTolerance)) continue;
      if (strays++ == 0)
        example = fmt::format("cell {} has {} for {} in column {}", cell, theirs, ours, column);
      break;
    }
  }
  if (static_cast<double>(strays) <= (exact ? 0 : kStrayShare * static_cast<double>(cell_count))) return;
  throw std::runtime_error(
      fmt::format("{} differs from GAI in {} of {} cells: {}", side, strays, cell_count, example));
}

void expect_outcomes(const Workload& game, const Column& actual, const Column& expected, bool tiny) {
  for (size_t i = 0; i < game.outcomes.size(); ++i) {
    const Outcome& outcome = game.outcomes[i];
    if (!tiny && expected[i] == 0) throw std::runtime_error(fmt::format("GAI has no {}", outcome.name));
    const double leeway = tiny ? kTinyDeviations * std::sqrt(std::max(actual.at(i), expected[i])) : 0;
    if (std::abs(actual.at(i) - expected[i]) <= outcome.tolerance * expected[i] + leeway) continue;
    throw std::runtime_error(fmt::format("C++ has {} {} for GAI's {}", actual[i], outcome.name, expected[i]));
  }
}

}  // namespace gai::bench
