// A game that records courier.gai through the C API, for the tests of the inspector's page. It performs the
// courier's ride itself, sends it a signal, rolls back at the end, and gives the recorder no source.
//
// usage: inspector_game SCRIPT PAGE
#include <cstdio>
#include <cstdlib>

#include "gai/brains.h"
#include "gai/cells.h"
#include "gai/jit.h"
#include "gai/saves.h"
#include "gai/trace.h"
#include "gai/world.h"

namespace {

void require(gai_status status, const char* what) {
  if (status == GAI_OK) return;
  std::fprintf(stderr, "cannot %s\n", what);
  std::exit(1);
}

void play(gai_world* world, gai_signal tip) {
  gai_cell courier{};
  require(gai_named_cell(world, "kit", &courier), "find the courier");
  gai_token ride{};
  gai_snapshot* snapshot = nullptr;
  require(gai_snapshot_create(world, &snapshot), "create a snapshot");
  for (int iteration = 0; iteration < 12; ++iteration) {
    const float coins = 2.5F;
    if (iteration == 4) require(gai_send(world, &courier, 1, tip, &coins, sizeof coins), "send");
    if (iteration == 6) require(gai_world_snapshot(world, snapshot), "take a snapshot");
    if (iteration == 8) require(gai_answer_action(world, ride, GAI_ANSWER_DONE), "answer");
    require(gai_step(world, 0.1F), "step");
    const gai_action_events events = gai_world_action_events(world);
    if (events.count != 0) ride = events.items[0].token;
  }
  require(gai_world_restore(world, snapshot), "roll back");
  require(gai_step(world, 0.1F), "step");
  gai_snapshot_destroy(snapshot);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  gai_module* module = nullptr;
  gai_world* world = nullptr;
  gai_signal tip{};
  gai_error_info error{};
  require(gai_compile_file(arguments[1], &module, &error), "compile");
  require(gai_find_signal(module, "tip", "(float)", &tip, &error), "find the signal");
  require(gai_world_create(module, nullptr, &world, &error), "create the world");
  require(gai_bind_action(world, "ride", "(point)"), "bind the action");
  require(gai_world_start(world), "start");

  gai_trace_def def = gai_default_trace_def();
  def.title = "</title><i id=injected>level 1";
  require(gai_trace_start(world, &def), "start the trace");
  play(world, tip);
  require(gai_trace_write(world, arguments[2]), "write the page");
  gai_world_destroy(world);
  gai_module_destroy(module);
}
