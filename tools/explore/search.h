// Plays many scenarios on all cores, and then makes each failure's as short and as plain as it can.
#pragma once

#include "tools/explore/observer.h"
#include "tools/explore/playthrough.h"

namespace gai::tools::explore {

struct Findings {
  int64_t runs = 0;
  int64_t iterations = 0;
  std::vector<Failure> failures;  // one for each place, the shortest first
  Observations observations;
};

Findings search(const Subject& subject, const ExploreOptions& options);

// shrink.cpp
// The same failure with as few iterations, mishaps and runs of the `explore` blocks as are found by
// `deadline`.
Failure shrink(const Subject& subject, Failure failure, Clock::time_point deadline);

// reproduction.cpp
// A `test` that plays the scenario.
std::string as_test(const Subject& subject, const Scenario& scenario, std::string_view title,
                    const ExploreOptions& options);

}  // namespace gai::tools::explore
