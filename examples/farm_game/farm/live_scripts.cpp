// Code that the game compiles itself, anew after each edit.
#include <utility>

#include <gai/jit.hpp>

#include "farm/scripts.h"

namespace farm_game {
namespace {

gai_program_def program_at(const std::string& path) {
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  return def;
}

// Unoptimised code is ready sooner, and the watcher follows it with optimised code.
gai::Module compile_quickly(const std::string& path) {
  gai::Program program(program_at(path));
  if (program.has_errors()) throw gai::Error(GAI_ERROR_SCRIPT, program.report().c_str());
  return program.jit(GAI_TIER_UNOPTIMISED);
}

gai_watcher_def watching(const std::string& path) {
  gai_watcher_def def = gai_default_watcher_def();
  def.program = program_at(path);
  return def;
}

class LiveScripts final : public Scripts {
 public:
  explicit LiveScripts(const std::string& path)
      : name_(path.substr(path.find_last_of("/\\") + 1)),
        module_(compile_quickly(path)),
        watcher_(watching(path)) {}

  const gai::Module& first_version() const override { return module_; }
  std::string description() const override { return "watching " + name_; }

  std::optional<Edit> follow_edits(gai::World& world) override {
    const gai_update* update = watcher_.poll();
    if (update == nullptr) return std::nullopt;
    // The watcher's first update is the script as it was at the start.
    const bool is_news = std::exchange(has_updated_, true) && update->kind == GAI_UPDATE_EDIT;
    if (update->kind == GAI_UPDATE_ERROR) return Edit{update->message};
    if (gai_world_reload(world.get(), update->module) != GAI_OK) return Edit{gai_world_error(world.get())};
    return is_news ? std::optional(Edit{}) : std::nullopt;
  }

 private:
  std::string name_;
  gai::Module module_;
  gai::Watcher watcher_;
  bool has_updated_ = false;
};

}  // namespace

std::unique_ptr<Scripts> live_scripts(const std::string& path) { return std::make_unique<LiveScripts>(path); }

}  // namespace farm_game
