// The object behind a gai_module: a compiled script's tables and its catalogue. It is reference-counted, so
// its code stays loaded for as long as the host or any world uses it.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "gai/module.h"
#include "runtime/api/catalogue.h"
#include "runtime/api/library.h"
#include "runtime/values/memory.h"

namespace gai::api {

struct ScriptFile {
  std::string path;
  std::shared_ptr<const std::string> bytes;
};

// All that the compiler has read for a module: the script itself, and then its imports, maps and data.
using Script = std::vector<ScriptFile>;

}  // namespace gai::api

struct gai_module {
  explicit gai_module(const gai_module_def& def);

  const gai_allocator allocator;
  void (*const release)(void* user);
  void* const user;
  std::atomic<uint32_t> users = 1;
  uint64_t source_digest = 0;  // the same for the tiers of one script, if the JIT has made them
  size_t largest_frame = 0;    // the most stack that one function takes, or 0 if that is little
  std::shared_ptr<const gai::api::Script> script;  // for replays; null unless the JIT has made the module
  gai::runtime::Memory memory;
  const gai::api::Library library;
  const gai::api::Catalogue catalogue;
};

namespace gai::api {

struct ModuleReleaser {
  void operator()(gai_module* module) const { gai_module_destroy(module); }
};

using SharedModule = std::unique_ptr<gai_module, ModuleReleaser>;

SharedModule share(gai_module& module);

}  // namespace gai::api
