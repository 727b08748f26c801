#include "tools/replay/scripts.h"

#include <algorithm>

#include <fmt/core.h>

#include "gai/jit.hpp"

namespace gai::replay {
namespace {

const std::string* bytes_of_file(const api::Script& script, std::string_view path) {
  const auto file = std::ranges::find(script, path, &api::ScriptFile::path);
  return file != script.end() ? file->bytes.get() : nullptr;
}

// It is a stranger's script: it can read only the replay's own files, and is not optimised, which could take
// minutes.
api::SharedModule compile_copy(const api::Script& script) {
  if (script.empty()) throw Misfit("it holds no script");
  gai_program_def def = gai_default_program_def();
  def.path = script.front().path.c_str();
  def.loader.user = const_cast<api::Script*>(&script);
  def.loader.load = [](void* files, const char* path) -> gai_file {
    const std::string* bytes = bytes_of_file(*static_cast<const api::Script*>(files), path);
    if (bytes == nullptr) return {.error = "the replay has no such file"};
    return {bytes->data(), bytes->size(), nullptr};
  };
  Program program(def);
  for (const gai_diagnostic& diagnostic : program.diagnostics()) {
    if (diagnostic.severity != GAI_SEVERITY_ERROR) continue;
    throw Misfit(fmt::format("its copy of the game's script does not compile: {}:{}: {}",
                             diagnostic.location.file, diagnostic.location.line, diagnostic.message));
  }
  return api::share(*program.jit(GAI_TIER_UNOPTIMISED).get());
}

}  // namespace

ModuleChoice choose_modules(const Outline& outline, gai_module* chosen) {
  // Decisions are compared from the last reload on, so up to there both sides run the replay's own scripts.
  return [last = outline.scripts - 1, is_unedited = outline.has_wanted, chosen](size_t number,
                                                                                const api::Script& script) {
    if (chosen == nullptr) return compile_copy(script);
    const bool is_same = chosen->script != nullptr && is_same_script(script, *chosen->script);
    const bool stands_in = number >= last && !is_unedited;
    return is_same || stands_in ? api::share(*chosen) : compile_copy(script);
  };
}

std::string text_of_file(const World& world, std::string_view path) {
  const std::shared_ptr<const api::Script>& script = gai_world_module(world.get())->script;
  const std::string* bytes = script != nullptr ? bytes_of_file(*script, path) : nullptr;
  return bytes != nullptr ? *bytes : "";
}

}  // namespace gai::replay
