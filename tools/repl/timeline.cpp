#include "tools/repl/timeline.h"

#include <algorithm>

#include "tools/repl/interrupt.h"

namespace gai::tools::repl {

Timeline::Timeline(const gai_world_def& def, size_t most_bytes) : def_(def), most_bytes_(most_bytes) {
  def_.on_print = [](void* /*user*/, const gai_print* /*print*/) {};
}

void Timeline::record(World& world, gai_module* module, const gai_console_step& step) noexcept {
  const bool goes_on = step.is_seamless && !checkpoints_.empty() && checkpoints_.back().dt == step.dt;
  if (goes_on && Clock::now() < next_shortcut_) return;
  try {
    add(world, module, step.dt, goes_on);
  } catch (const std::exception&) {
    clear();  // A past with a gap would replay wrongly.
  }
}

void Timeline::add(World& world, gai_module* module, float dt, bool is_shortcut) {
  // A long stretch gets saves along the way, which keep its replay short and take little of its time.
  constexpr std::chrono::milliseconds kLongestReplay(500);
  constexpr int kStepsPerSaving = 20;
  const Clock::time_point start = Clock::now();
  forget_from(world.iteration());
  const bool has_code = !checkpoints_.empty() && checkpoints_.back().module == module;
  auto code = has_code ? checkpoints_.back().code : std::make_shared<const World>(module);
  checkpoints_.push_back({world.iteration(), dt, is_shortcut, world.save(), std::move(code), module});
  bytes_ += checkpoints_.back().bytes();
  shrink();
  const Clock::time_point end = Clock::now();
  next_shortcut_ = end + std::max<Clock::duration>(kLongestReplay, kStepsPerSaving * (end - start));
}

// Intermediate saves are dropped first, because no iteration is lost with them.
void Timeline::shrink() {
  while (bytes_ > most_bytes_ && checkpoints_.size() > 1) {
    auto victim = std::find_if(checkpoints_.begin() + 1, checkpoints_.end(),
                               [](const Checkpoint& one) { return one.is_shortcut; });
    if (victim >= checkpoints_.end() - 1) victim = checkpoints_.begin();
    bytes_ -= victim->bytes();
    checkpoints_.erase(victim);
  }
}

int64_t Timeline::reach(int32_t now) const {
  return checkpoints_.empty() ? 0 : std::max<int64_t>(int64_t{now} - checkpoints_.front().iteration, 0);
}

std::string Timeline::save_before(int32_t iteration) const {
  const Checkpoint& start =
      *(std::ranges::upper_bound(checkpoints_, iteration, {}, &Checkpoint::iteration) - 1);
  if (start.iteration == iteration) return start.save;
  World replay(start.module, def_);
  const InterruptScope interrupts(replay.get());
  replay.load(start.save);
  while (replay.iteration() < iteration) replay.step(start.dt);
  return replay.save();
}

void Timeline::forget_from(int32_t iteration) {
  for (; !checkpoints_.empty() && checkpoints_.back().iteration >= iteration; checkpoints_.pop_back())
    bytes_ -= checkpoints_.back().bytes();
}

void Timeline::clear() {
  checkpoints_.clear();
  bytes_ = 0;
}

}  // namespace gai::tools::repl
