// A graph as two tracks: its shape, taken whenever it is built, and its edits.
#pragma once

#include <optional>

#include "runtime/trace/scribe.h"

namespace gai::runtime::trace {

class GraphCapture {
 public:
  static constexpr size_t kTracks = 2;

  GraphCapture(Subject& subject, uint32_t index) : subject_(&subject), index_(index) {}

  void capture(Scribe& scribe);

 private:
  Subject* subject_;
  uint32_t index_;
  std::optional<uint64_t> builds_;
  uint64_t version_ = 0;
};

}  // namespace gai::runtime::trace
