// A world's past, in bounded memory. Steps are deterministic, so a save and a count stand for every iteration
// of a stretch in which nothing else touched the world. Going back replays the stretch in a world of its own,
// under the code that first ran it.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <string>

#include "gai/console.h"
#include "gai/gai.hpp"

namespace gai::tools::repl {

class Timeline {
 public:
  static constexpr size_t kDefaultBytes = size_t{256} << 20;

  // Replays use `def`. The latest save is kept even if it alone is above `most_bytes`.
  explicit Timeline(const gai_world_def& def, size_t most_bytes = kDefaultBytes);

  // Before each iteration of `world`, which runs `module`.
  void record(World& world, gai_module* module, const gai_console_step& step) noexcept;

  // How many iterations lie between the oldest that it knows and `now`.
  int64_t reach(int32_t now) const;
  // A save of the world as the iteration began. Ctrl-C makes it throw.
  std::string save_before(int32_t iteration) const;
  void forget_from(int32_t iteration);
  void clear();

  size_t bytes() const { return bytes_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Checkpoint {
    int32_t iteration;
    float dt;
    bool is_shortcut;  // the one before leads here too
    std::string save;
    std::shared_ptr<const World> code;  // never started: it keeps `module` alive
    gai_module* module;

    size_t bytes() const { return sizeof(Checkpoint) + save.size(); }
  };

  void add(World& world, gai_module* module, float dt, bool is_shortcut);
  void shrink();

  gai_world_def def_;
  size_t most_bytes_;
  size_t bytes_ = 0;
  std::deque<Checkpoint> checkpoints_;
  Clock::time_point next_shortcut_;
};

}  // namespace gai::tools::repl
