// A small game in plain C99. It gives the line of the first check that fails, or 0.
#include <string.h>

#include "gai/jit.h"

#define CHECK(condition) \
  if (!(condition)) return __LINE__

static const char script[] =
    "signal hit(amount: float)\n"
    "signal died(at: point)\n"
    "extern fn armour(level: int) -> float\n"
    "cell Guard {\n"
    "  var pos: point\n"
    "  var health: percent = 100\n"
    "  on hit(amount) { next health -= amount - armour(2) }\n"
    "  update { if health == 0 { emit died(pos); despawn self } }\n"
    "}\n";

static void armour(gai_world* world, void* user, const void* arguments, void* result) {
  (void)world;
  *(float*)result = *(const float*)user * (float)*(const int32_t*)arguments;
}

static int play(const gai_module* module, gai_world* world) {
  gai_cell_type guard_type;
  gai_member pos;
  gai_member health;
  gai_signal hit;
  CHECK(gai_find_cell_type(module, "Guard", &guard_type, NULL) == GAI_OK);
  CHECK(gai_find_member(module, "Guard", "pos", "point", &pos, NULL) == GAI_OK);
  CHECK(gai_find_member(module, "Guard", "health", "percent", &health, NULL) == GAI_OK);
  CHECK(gai_find_signal(module, "hit", "(float)", &hit, NULL) == GAI_OK);

  float armour_per_level = 5;
  const gai_extern binding = {"armour", "(int) -> float", armour, &armour_per_level, false};
  CHECK(gai_bind_extern(world, &binding) == GAI_OK);
  CHECK(gai_world_start(world) == GAI_OK);

  const gai_vec2 place = {3, 4};
  const gai_init vars[] = {{pos, GAI_VEC2, &place, sizeof place}};
  gai_cell guard;
  CHECK(gai_spawn(world, guard_type, vars, 1, &guard) == GAI_OK);

  const float damage = 70;
  float left = 0;
  CHECK(gai_send(world, &guard, 1, hit, &damage, sizeof damage) == GAI_OK);
  CHECK(gai_step(world, 0.1F) == GAI_OK);
  CHECK(gai_get_float(world, guard, health, &left) == GAI_OK && left == 40);

  CHECK(gai_send(world, &guard, 1, hit, &damage, sizeof damage) == GAI_OK);
  CHECK(gai_step(world, 0.1F) == GAI_OK);
  const gai_events events = gai_world_events(world);
  CHECK(events.count == 1 && strcmp(events.items[0].name, "died") == 0 &&
        events.items[0].cell.id == guard.id);
  CHECK(((const gai_vec2*)events.items[0].arguments.data)->y == 4);
  CHECK(gai_get_float(world, guard, health, &left) == GAI_ERROR_STALE_CELL);
  return 0;
}

int play_in_c(void) {
  gai_program_def def = gai_default_program_def();
  def.text = script;
  gai_program* program;
  gai_module* module;
  gai_world* world;
  CHECK(gai_program_create(&def, &program, NULL) == GAI_OK);
  CHECK(gai_program_jit(program, GAI_TIER_OPTIMISED, &module, NULL) == GAI_OK);
  gai_program_destroy(program);
  CHECK(gai_world_create(module, NULL, &world, NULL) == GAI_OK);
  const int failed_line = play(module, world);
  gai_module_destroy(module);
  CHECK(gai_world_destroy(world) == GAI_OK);
  return failed_line;
}
