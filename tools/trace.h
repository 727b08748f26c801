// `gai run --trace`: records a run for the inspector, with the text of its scripts.
#pragma once

#include <string>

#include "gai/gai.hpp"
#include "tools/options.h"

namespace gai::tools {

class Tracing {
 public:
  // Starts to record a world that has been started.
  Tracing(const RunOptions& options, World& world);
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing() { gai_trace_discard(world_.get()); }

  // Also warns of whatever the page lacks.
  void write_page();

 private:
  static const char* read_source(void* tracing, const char* file) noexcept;

  const TraceOptions& options_;
  World& world_;
  std::string source_;  // the latest that was read
};

}  // namespace gai::tools
