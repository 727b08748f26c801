// A world is one running instance of a module. Create it, bind externs and build extern graphs, start it,
// and then step it.
#pragma once

#include "gai/output.h"

// Qt defines `signals` as a macro.
#pragma push_macro("signals")
#undef signals

// A script that passes one of these has a fault. The defaults are far above real use.
typedef struct gai_limits {
  size_t memory_bytes;  // all that the world allocates, except for the planner's working memory
  size_t stack_bytes;   // that a script's recursion may use, on every thread that runs cells
  int32_t recursion_depth;
  int32_t cell_steps;  // loop steps of one handler, lazy val or cell's `update` blocks
  int32_t host_steps;  // loop steps of one `setup` block, test or snippet
  int32_t cells;
  int32_t list_length;
  int32_t effects;      // of one cell in one iteration
  int32_t signals;      // on their way at once
  int64_t total_steps;  // loop steps of all the code that one call runs, such as all cells in gai_step
} gai_limits;

typedef struct gai_world_def {
  uint64_t seed;
  gai_limits limits;
  gai_allocator allocator;
  gai_jobs jobs;
  // If set, it takes each print as it lands, on the stepping thread, and gai_world_prints stays empty.
  void (*on_print)(void* user, const gai_print* print);
  void* user;
  bool skip_setup;  // the start leaves out the `setup` blocks, for a host that spawns its own cells
  uint32_t internal;
} gai_world_def;

GAI_API gai_world_def gai_default_world_def(void);

// Runs no script code yet. A null `def` stands for the defaults.
GAI_API gai_status gai_world_create(gai_module* module, const gai_world_def* def, gai_world** world,
                                    gai_error_info* error);
// Fails only in the middle of a step, and then leaves the world as it is. Accepts null.
GAI_API gai_status gai_world_destroy(gai_world* world);

// Computes the consts, graphs and globals, spawns the named cells, and runs `setup`.
GAI_API gai_status gai_world_start(gai_world* world);

// One iteration of `dt` seconds. A cell's fault does not make it fail: see gai_world_faults. After
// GAI_ERROR_MEMORY or GAI_ERROR_LIMIT only a part of the iteration's work is done, and the world is valid.
GAI_API gai_status gai_step(gai_world* world, float dt);

// Ends the running or the next step, test or snippet between two iterations, with GAI_ERROR_INTERRUPTED. Any
// thread may call it, and so may a signal handler.
GAI_API void gai_world_interrupt(gai_world* world);

// Runs the schema's test `index`, which expects a world that was just started. It fails with GAI_ERROR_FAULT
// if it stops early (see gai_world_failure), or if it leaves faults unread (see gai_world_faults).
GAI_API gai_status gai_run_test(gai_world* world, uint32_t index);
// `result` may be null. It is valid until the next call that changes the world or runs script code.
GAI_API gai_status gai_run_snippet(gai_world* world, uint32_t index, gai_value* result);

// The message of the latest call on this world that failed. It is valid until the next one fails.
GAI_API const char* gai_world_error(const gai_world* world);

GAI_API const gai_module* gai_world_module(const gai_world* world);
GAI_API int32_t gai_world_iteration(const gai_world* world);
GAI_API int64_t gai_world_time(const gai_world* world);   // in microseconds
GAI_API size_t gai_world_memory(const gai_world* world);  // the bytes that it has allocated

// A digest of all that the next iteration depends on. It is the same on every platform, tier and thread
// count, so peers in a network game can compare it.
GAI_API gai_status gai_world_hash(gai_world* world, uint64_t* hash);

#pragma pop_macro("signals")
