// A replay in memory, and ways to play it. The fuzzers use it too.
#pragma once

#include <sstream>
#include <string>

#include "tools/replay/player.h"

namespace gai::test {

struct Tape {
  // Checks the hash after every step.
  gai_replay_def def() {
    gai_replay_def def = gai_default_replay_def();
    def.write = [](void* user, const void* data, size_t size) {
      static_cast<std::string*>(user)->append(static_cast<const char*>(data), size);
      return true;
    };
    def.user = &bytes;
    def.hash_interval = 1;
    return def;
  }

  // The module stands for each of the replay's scripts, and must outlive the settings.
  replay::PlayerSettings under(const Module& module) const {
    return {.source = [copy = bytes] { return std::make_unique<std::istringstream>(copy); },
            .module_for = [&module](size_t, const api::Script&) { return api::share(*module.get()); },
            .planning = 0};
  }

  std::string bytes;
};

inline void play_to_end(replay::Player& player) {
  while (player.prepare()) player.perform();
}

}  // namespace gai::test
