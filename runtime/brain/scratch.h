// The buffers and caches that one thread uses to run brains. They are kept between turns so that a steady
// world allocates nothing. None of it is state, so saves and hashes leave it out.
#pragma once

#include <array>
#include <bit>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/abi/clock.h"
#include "runtime/brain/continuation.h"
#include "runtime/brain/mind.h"
#include "runtime/brain/reports.h"
#include "runtime/brain/search_queue.h"
#include "runtime/space/position.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

struct FoundOffer {
  abi::Ref object = 0;
  uint32_t action = 0;
  float distance = 0;
  float score = 1;  // the product of its ratings
};

// A combination that has a score above 0. What it points to lasts for the turn.
struct Candidate {
  float score = 0;
  float fresh = 0;
  uint32_t option = 0;
  uint32_t order = 0;  // its place in the order of scoring
  void* record = nullptr;
  bool is_running = false;
  bool renews_held = false;
  bool is_viable = false;   // its plan or its offer is found, or it needs none
  bool is_cheapest = true;  // its plan is known to be the cheapest
  int32_t group = 0;        // where `abi::Option::group_varies`, and of a winner where any is computed
  std::span<const PlanStep> plan{};
  FoundOffer offer{};
};

// For an offer that is the same for every worker (`ignores_worker`), the objects at which it may be open.
struct Shortlist {
  const abi::Action* offer;
  uint64_t epoch;  // the epoch in which the list is valid
  std::pmr::vector<abi::Ref> objects;
};

// An area in which no object's `offer` is open to any worker, so later searches can skip it.
struct ExhaustedArea {
  const abi::Action* offer;
  Position centre;
  float radius;
};

struct PendingLine {
  uint64_t serial;
  LogLine line;
};

// The claims of one option or action: those of a Branch from a depth on, and all those below it.
struct ClaimScope {
  const Branch* branch = nullptr;
  uint32_t depth = 0;
};

struct BrainScratch {
  explicit BrainScratch(Memory& memory)
      : planner(memory),
        candidates(&memory),
        offers(&memory),
        ring(&memory),
        shortlists(&memory),
        exhausted_areas(&memory),
        suspended(&memory),
        lines(&memory),
        line_texts(memory) {}

  // A script has few different durations, and they are slow to convert.
  int64_t microseconds(float seconds) {
    Conversion& known = conversions[(std::bit_cast<uint32_t>(seconds) * 0x9e3779b1U) >> 28];
    if (known.seconds != seconds) known = {seconds, abi::microseconds(seconds)};
    return known.microseconds;
  }

  struct Conversion {
    float seconds = 0;
    int64_t microseconds = 0;
  };

  bool settles_claims = false;  // the thread runs the brains that lost a claim, one after another
  ClaimScope judged;            // see `Judging`
  Planner planner;
  PlanningPurse purse;  // of the range that the thread runs
  std::pmr::vector<Candidate> candidates;
  std::pmr::vector<FoundOffer> offers;
  std::pmr::vector<int32_t> ring;
  std::pmr::vector<Shortlist> shortlists;
  std::pmr::vector<ExhaustedArea> exhausted_areas;  // only while `settles_claims`
  std::pmr::vector<SuspendedTurn> suspended;
  std::pmr::vector<PendingLine> lines;
  Arena line_texts;
  std::array<Conversion, 16> conversions{};
};

}  // namespace gai::runtime
