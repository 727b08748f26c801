// The inspector on the prompt's world. While the prompt waits for a line, a thread answers the browser, runs
// the steps that it asks for, and reloads the script at each edit.
#include <fmt/core.h>

#include "tools/repl/session.h"
#include "tools/terminal.h"

namespace gai::tools::repl {

void Session::inspect(const std::string& /*argument*/) {
  if (serving_) return serving_->show_address();
  serving_.emplace(ServeOptions{.port = options_.serve.port, .is_paused = true}, options_.file, world_);
  viewer_thread_ = std::jthread([this](const std::stop_token& stop) {
    try {
      serve_viewer(stop);
    } catch (const std::exception& error) {
      report_error(fmt::format("the inspector has stopped: {}", error.what()));
    }
  });
}

void Session::serve_viewer(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPollInterval{10};
  constexpr std::chrono::milliseconds kStepInterval{100};  // the `dt` of a plain `step()`
  std::optional<Watcher> watcher;
  if (!options_.file.empty()) {
    gai_watcher_def def = gai_default_watcher_def();
    def.program.path = options_.file.c_str();
    if (!options_.folder.empty()) def.program.folder = options_.folder.c_str();
    def.optimise = false;
    watcher.emplace(def);
  }
  bool has_seen_script = false;  // A watcher's first update is no edit.
  for (Clock::time_point due; !stop.stop_requested(); std::this_thread::sleep_for(kPollInterval)) {
    const std::scoped_lock lock(mutex_);
    const gai_update* update = watcher ? watcher->poll(0) : nullptr;
    if (update != nullptr && std::exchange(has_seen_script, true)) {
      reload("");
      gai_live_show_message(world_.get(), update->message);
    }
    if (gai_live_poll(world_.get()) && Clock::now() >= due) {
      due = Clock::now() + kStepInterval;
      step_for_viewer(std::chrono::duration<float>(kStepInterval).count());
    }
    finish_output();
  }
}

void Session::step_for_viewer(float dt) {
  timeline_.record(world_, gai_console_module(console_.get()), {.dt = dt, .is_seamless = false});
  const gai_status status = gai_step(world_.get(), dt);
  if (status != GAI_OK) gai_live_show_message(world_.get(), gai_world_error(world_.get()));
  show_output(nullptr);
}

}  // namespace gai::tools::repl
