// Records a cell's brain. Each channel has tracks that say what it is running, and a list track for each
// option says how that option scored in the latest decision.
#pragma once

#include "runtime/brain/explanation.h"
#include "runtime/trace/blob_encoder.h"
#include "runtime/trace/runners_up.h"

namespace gai::runtime::trace {

enum BrainTrack : uint8_t {
  kOptionTrack,    // the name of the option that ran in the iteration, even if it ended there
  kActionTrack,    // and of the innermost action
  kRunningTrack,   // what runs on: a title, a site and whether it has committed, for the option and for the
                   // offer that work has chosen
  kTreeTrack,      // the running steps: see `describe_tree`
  kPlanTrack,      // a title, a site and a cost for each step of the plan, or of a `do` that is a plain list
  kStepTrack,      // the one that is due
  kClaimsTrack,    // a cell's name, the pool's and the amount for each
  kDecisionTrack,  // a Decided
  kBrainTracks,
};

enum class Decided : uint8_t { No, Explained, Unexplained, Faulted };

// Describes the options for the layout: each one's name, kind, site and channel, whether it combines by the
// mean, and a tuple of its considerations' labels and sites.
Blob describe_options(BlobEncoder& encoder, const abi::Brain& brain);

// A tuple of the channels' names.
Blob describe_channels(Recording& recording, const abi::Brain& brain);

// Sets a channel's tracks from kRunningTrack to kClaimsTrack. `words` is scratch space.
void capture_activity(Track* tracks, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain,
                      const ProgressReport& report, Words& words);

// Records how one option scored. `curves` has a blob for each of its considerations, which this keeps up to
// date. `earlier` is from the decision before.
void capture_option(ListTrack& list, BlobEncoder& encoder, Turn& turn, const OptionReport& report,
                    std::span<Blob> curves, const RunnersUp& earlier, Words& words);

}  // namespace gai::runtime::trace
