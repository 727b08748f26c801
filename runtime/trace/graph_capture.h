// Records a graph as two tracks: its shape, which is captured whenever the graph is built, and its edits,
// which are captured whenever they change.
#pragma once

#include <optional>

#include "runtime/trace/blob_encoder.h"

namespace gai::runtime::trace {

class GraphCapture {
 public:
  static constexpr size_t kTracks = 2;

  GraphCapture(Subject& subject, uint32_t index) : subject_(&subject), index_(index) {}

  void capture(BlobEncoder& encoder);

 private:
  Subject* subject_;
  uint32_t index_;
  std::optional<uint64_t> builds_;
  uint64_t version_ = 0;
};

}  // namespace gai::runtime::trace
