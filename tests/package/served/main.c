// A game in plain C that serves the inspector on the library in its argument.
#include <gai/gai.h>
#include <gai/live.h>
#include <stdio.h>

int main(int count, char** arguments) {
  gai_module_def def = gai_default_module_def();
  def.library = arguments[count - 1];
  gai_module* module;
  gai_world* world;
  if (gai_module_create(&def, &module, NULL) || gai_world_create(module, NULL, &world, NULL) ||
      gai_world_start(world) || gai_live_start(world, NULL))
    return 1;
  if (gai_live_poll(world)) gai_step(world, 0.1F);
  printf("%.17s after %d\n", gai_live_address(world), gai_world_iteration(world));
  gai_world_destroy(world);
  gai_module_destroy(module);
  return 0;
}
