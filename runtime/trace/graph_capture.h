// Records a graph as three tracks: its shape, which is captured whenever the graph is built, and the edits of
// its edges and of its nodes, which are captured whenever they change.
#pragma once

#include <optional>

#include "runtime/trace/blob_encoder.h"

namespace gai::runtime::trace {

class GraphCapture {
 public:
  static constexpr size_t kTracks = 3;

  GraphCapture(Subject& subject, uint32_t index) : subject_(&subject), index_(index) {}

  void capture(BlobEncoder& encoder);

 private:
  Subject* subject_;
  uint32_t index_;
  std::optional<uint64_t> builds_;
  uint64_t version_ = 0;
};

}  // namespace gai::runtime::trace
