// A brain as tracks: what it runs, and a list for each option that says how it fared in the latest decision.
#pragma once

#include "runtime/brain/explanation.h"
#include "runtime/trace/scribe.h"

namespace gai::runtime::trace {

enum BrainTrack : uint8_t {
  kOptionTrack,    // the name of the option that ran in the iteration, even if it ended there
  kActionTrack,    // and of the innermost action
  kRunningTrack,   // what runs on: a title and a site for the option, and for the offer that work has chosen
  kTasksTrack,     // a title, a site and a TaskPhase for each, the outermost first
  kPlanTrack,      // a title, a site and a cost for each step of the plan or the `do`
  kStepTrack,      // the one that is due
  kClaimsTrack,    // a cell's name and the pool's for each
  kDecisionTrack,  // a Decided
  kBrainTracks,
};

enum class Decided : uint8_t { No, Explained, Unexplained, Faulted };

// For each option its name, kind, site and group, and a tuple of its considerations' labels and sites.
Blob describe_options(Scribe& scribe, const abi::Brain& brain);

// The tracks from kRunningTrack to kClaimsTrack. `words` is for its own use.
void capture_activity(Track* tracks, Scribe& scribe, const Mind& mind, const abi::Brain& brain, Words& words);

// `curves` has one for each of the option's considerations, which it keeps up to date.
void capture_option(ListTrack& list, Scribe& scribe, Turn& turn, const OptionReport& report,
                    std::span<Blob> curves, Words& words);

}  // namespace gai::runtime::trace
