// Walks a guard for three iterations. Its code is compiled from SCRIPT, loaded from LIBRARY, or linked in.
#include <gai/jit.h>
#include <stdio.h>

#ifndef HEADER
#define HEADER "patrol.h"
#endif
#include HEADER

static gai_status make_module(gai_module** module, gai_error_info* error) {
#ifdef SCRIPT
  return gai_compile_file(SCRIPT, module, error);
#else
  gai_module_def def = gai_default_module_def();
#ifdef LIBRARY
  def.library = LIBRARY;
  def.symbol = "patrol";
#else
  def.table = &patrol;
#endif
  return gai_module_create(&def, module, error);
#endif
}

int main(void) {
  gai_error_info error;
  gai_module* module;
  gai_world* world;
  if (make_module(&module, &error) || gai_world_create(module, NULL, &world, &error)) {
    puts(error.message);
    return 1;
  }

  gai_cell guard;
  int32_t walked = 0;
  float route = 0;
  gai_status status = gai_world_start(world);
  if (status == GAI_OK) status = patrol_Guard_spawn(world, &guard);
  for (int i = 0; i < 3 && status == GAI_OK; ++i) status = gai_step(world, 0.1f);
  if (status == GAI_OK) status = patrol_Guard_get_walked(world, guard, &walked);
  if (status == GAI_OK) status = patrol_Guard_get_route(world, guard, &route);
  if (status == GAI_OK) {
    printf("walked %d of %g\n", walked, route);
  } else {
    puts(gai_world_error(world));
  }

  gai_world_destroy(world);
  gai_module_destroy(module);
  return status != GAI_OK;
}
