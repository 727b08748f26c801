// The part of an Explanation that lists the offers round a worker, and says why each is open or not.
#pragma once

#include "runtime/brain/explanation.h"
#include "runtime/brain/report_store.h"

namespace gai::runtime {

// Fills in the offers of one combination of a work. `winner` is that of a turn's decision, and null between
// iterations. Only then are the holders of slots named, as no other brain is running.
void report_offers(OptionReport& report, const Candidate& work, const Candidate* winner, Turn& turn,
                   ReportStore& store);

}  // namespace gai::runtime
