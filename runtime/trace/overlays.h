// Records what lies over the map for one cell: the shapes that it draws, and the points and cells that its
// options choose among. Each is a list track, after those of the options. page/overlays.js is the reader.
#pragma once

#include "runtime/brain/explanation.h"
#include "runtime/trace/blob_encoder.h"

namespace gai::runtime::trace {

class Overlays {
 public:
  static constexpr size_t kLists = 2;

  explicit Overlays(std::pmr::memory_resource* memory) : shapes_(memory), candidates_(memory) {}

  void add_shape(BlobEncoder& encoder, const Drawing& drawing);
  // A channel's candidates stay until its next decision.
  void forget_candidates(const abi::Brain& brain, uint32_t channel);
  void add_candidates(BlobEncoder& encoder, const abi::Brain& brain, const OptionReport& report);
  void clear();

  // Call this at the end of each iteration. Shapes last for one.
  void capture(Recording& recording, Subject& subject);

 private:
  Words shapes_;      // for each: an abi::Shape, a colour, three floats, and three words of its detail
  Words candidates_;  // for each: an option, a Verdict, a score, and a cell's name or else 0 and three floats
};

}  // namespace gai::runtime::trace
