// `--trace`: records a run for the inspector, with the text of its scripts.
#pragma once

#include <functional>
#include <string>

#include "gai/gai.hpp"
#include "tools/options.h"

namespace gai::tools {

struct TracedRun {
  std::string title;
  int64_t last_iteration;  // INT32_MAX if the end is not known
  // Gives the text of a script's file, or nothing. Without it the page has no sources.
  std::function<std::string(const char* file)> read_source;
};

std::string text_on_disk(const char* file);
// The text of a standard module, or else what `read` gives for the file.
std::string script_text(const char* file, const std::function<std::string(const char*)>& read = text_on_disk);

class Tracing {
 public:
  // Starts to record a world that has been started.
  Tracing(const TraceOptions& options, TracedRun run, World& world);
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing() { gai_trace_discard(world_.get()); }

  // Also warns of whatever the page lacks.
  void write_page();

 private:
  static const char* read_source(void* tracing, const char* file) noexcept;

  const TraceOptions& options_;
  TracedRun run_;
  World& world_;
  std::string source_;  // the latest that was read
};

}  // namespace gai::tools
