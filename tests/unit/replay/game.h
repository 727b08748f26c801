// A game for tests/fixtures/replays/patrol.gai, which gives its world every kind of input.
#pragma once

#include <atomic>
#include <deque>
#include <string>

#include "gai/jit.hpp"

namespace gai::test {

// With `part` replaced, if it is given.
std::string patrol_script(const std::string& part = "", const std::string& replacement = "");
Module compile_patrol(const std::string& text = patrol_script(), gai_tier tier = GAI_TIER_UNOPTIMISED);

class PatrolGame {
 public:
  // Binds and builds all, but does not start.
  explicit PatrolGame(const Module& module, const gai_world_def& def = gai_default_world_def());
  PatrolGame(const PatrolGame&) = delete;
  PatrolGame& operator=(const PatrolGame&) = delete;

  gai_cell spawn_guard(float x);
  void play(int frames);

  const Module& module;
  World world;
  float luck = 0.25F;
  bool luck_varies = false;  // from call to call, which an extern fn must not

 private:
  struct Walk {
    gai_token token;
    int32_t ends;
  };

  void bind();
  void give_inputs(int32_t frame);
  void give_order();
  void edit_roads(int32_t frame);

  std::deque<Walk> walks_;
};

}  // namespace gai::test
