#include "tools/serving.h"

#include <fmt/core.h>

#include "tools/files.h"
#include "tools/terminal.h"
#include "tools/trace.h"

namespace gai::tools {

Serving::Serving(const ServeOptions& options, const std::string& file, World& world) : world_(world) {
  gai_live_def def = gai_default_live_def();
  def.title = file.c_str();
  def.port = options.port;
  def.paused = options.is_paused;
  // The files that a library was built from may have changed since.
  if (!is_library(file)) def.read_source = read_source;
  def.user = this;
  world.check(gai_live_start(world.get(), &def));
  show_address();
}

void Serving::show_address() const {
  write_err(fmt::format("the inspector is at {}\n", gai_live_address(world_.get())));
}

const char* Serving::read_source(void* serving, const char* file) noexcept try {
  std::string& text = static_cast<Serving*>(serving)->source_;
  text = script_text(file);
  return text.empty() ? nullptr : text.c_str();
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace gai::tools
