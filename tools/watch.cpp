#include "tools/watch.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/driver/tiers.h"
#include "gai/live.h"
#include "tools/files.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

gai_watcher_def watcher_def(const RunOptions& options, std::span<const gai_snippet> snippets) {
  gai_watcher_def def = gai_default_watcher_def();
  (is_library(options.file) ? def.library : def.program.path) = options.file.c_str();
  if (!options.folder.empty()) def.program.folder = options.folder.c_str();
  def.symbol = options.symbol.c_str();
  def.program.snippets = snippets.data();
  def.program.snippet_count = static_cast<uint32_t>(snippets.size());
  use_cache(def.program);
  def.optimise = options.world.tier == GAI_TIER_OPTIMISED;
  return def;
}

}  // namespace

void report_update(const gai_update& update) {
  const bool has_errors = gai_program_diagnostics(update.program).error_count > 0;
  if (update.kind == GAI_UPDATE_ERROR && !has_errors) return report_error(update.message);
  if (update.program == nullptr) return;
  if (const char* report = gai_program_report(update.program, has_colour(Stream::Err))) write_err(report);
}

Watch::Watch(const RunOptions& options, std::span<const gai_snippet> snippets, std::vector<Argument> outputs)
    : options_(options),
      outputs_(std::move(outputs)),
      watcher_(std::make_shared<Watcher>(watcher_def(options, snippets))) {}

// The optimiser may need many more seconds for a large script, and the run should end at once.
Watch::~Watch() {
  watcher_->prepare_for(nullptr);
  if (!is_library(options_.file) && options_.world.tier == GAI_TIER_OPTIMISED)
    driver::abandon_optimiser(std::move(watcher_));
}

gai_module* Watch::first_module() {
  const gai_update* update = watcher_->poll(UINT32_MAX);
  check_outputs_against(update->program, outputs_);
  report_update(*update);
  return update->module;
}

bool Watch::await_iteration(World& world, FaultTally& tally) {
  using std::chrono::milliseconds;
  constexpr milliseconds kLongestWait{10};  // before Ctrl-C or the inspector is noticed
  const auto dt = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options_.dt));
  if (!due_) watcher_->prepare_for(&world);
  // A world that has fallen behind does not race to catch up.
  due_ = std::max(due_.value_or(Clock::now()) + dt, Clock::now());
  finish_output();
  bool may_step = gai_live_poll(world.get());
  do {
    const auto left = may_step ? std::chrono::ceil<milliseconds>(*due_ - Clock::now()) : kLongestWait;
    const auto wait = static_cast<uint32_t>(std::clamp(left, milliseconds{0}, kLongestWait).count());
    if (const gai_update* update = watcher_->poll(wait)) apply(*update, world, tally);
    may_step = gai_live_poll(world.get());
  } while (!stop_.is_made() && (!may_step || Clock::now() < *due_));
  return !stop_.is_made();
}

void Watch::pause(World& world) {
  const std::string failure = gai_world_error(world.get());
  gai_live_show_message(world.get(), (failure + "\nThe world waits for the next edit.").c_str());
  is_paused_ = true;
  write_err("the world waits for the next edit\n");
}

void Watch::apply(const gai_update& update, World& world, FaultTally& tally) {
  if (update.kind == GAI_UPDATE_OPTIMISED) {
    // If this fails, the unoptimised code gives the same results.
    if (!is_refused_) gai_world_reload(world.get(), update.module);
    return;
  }
  check_outputs_against(update.program, outputs_);
  report_update(update);
  gai_live_show_message(world.get(), update.message);
  if (update.kind == GAI_UPDATE_EDIT) {
    is_refused_ = gai_world_reload(world.get(), update.module) != GAI_OK;
    if (!is_refused_) {
      write_err(fmt::format("reloaded {} before iteration {}\n", options_.file, world.iteration()));
      tally.renew();
      is_paused_ = false;
      return report_changes(world);
    }
    report_error(gai_world_error(world.get()));
    gai_live_show_message(world.get(), gai_world_error(world.get()));
  }
  write_err(is_paused_ ? "the world waits for the next edit\n" : "the old code keeps running\n");
}

void report_changes(const World& world) {
  for (const gai_change& change : world.changes()) {
    write_err(
        fmt::format("{}: {}\n", change.kind == GAI_CHANGE_DROPPED ? "warning" : "note", change.message));
  }
}

}  // namespace gai::tools
