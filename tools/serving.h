// `--serve`: opens the inspector on a command's world, with the text of its scripts.
#pragma once

#include <string>

#include "gai/gai.hpp"
#include "gai/live.h"
#include "tools/options.h"

namespace gai::tools {

class Serving {
 public:
  // Writes the address to stderr. The world has been started, and `file` is its script or library.
  Serving(const ServeOptions& options, const std::string& file, World& world);
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;
  ~Serving() { gai_live_stop(world_.get()); }

  void show_address() const;

 private:
  static const char* read_source(void* serving, const char* file) noexcept;

  World& world_;
  std::string source_;  // the latest that was read
};

}  // namespace gai::tools
