// A prompt on a running world, as `gai repl` has it, for a game's own debug console. It comes with gai::jit.
//
// A line holds any declarations and statements. Its declarations join the script or replace those of the same
// name, and the world is reloaded. Then its statements run as host code, and their `let` and `var` names
// last.
//
// The calls belong to the world's thread. Their messages are in gai_world_error, and what a line printed,
// emitted or met as a fault is in the world's output. While a world has a console, reload and load it only
// through that.
#pragma once

#include "gai/jit.h"

typedef struct gai_console gai_console;

// An iteration that a line is about to run.
typedef struct gai_console_step {
  float dt;
  bool is_seamless;  // nothing has changed the world since the iteration before
} gai_console_step;

typedef struct gai_console_def {
  gai_program* program;  // of the world's module; the console copies what it needs, and keeps its loader
  gai_world* world;      // started; it must outlive the console
  // Edits come in unoptimised. With this, once they have spent some time stepping, a thread optimises them.
  bool optimise;
  // Optional. It may read the world's iteration and save it, and must not use it otherwise.
  void (*before_step)(void* user, const gai_console_step* step);
  void* user;
  uint32_t internal;
} gai_console_def;

GAI_API gai_console_def gai_default_console_def(void);
GAI_API gai_status gai_console_create(const gai_console_def* def, gai_console** console,
                                      gai_error_info* error);
// Waits for the optimiser, if it is at work. Accepts null.
GAI_API void gai_console_destroy(gai_console* console);

// Give each line a name of its own, which messages use for it from then on. With GAI_ERROR_SCRIPT or
// GAI_ERROR_MISMATCH nothing has changed. After a fault, or gai_world_interrupt (which also ends a loop), the
// world keeps what the line did until then, and the variables are as they were before it.
// `result` may be null. It is valid until the next call on the console or the world.
GAI_API gai_status gai_console_run(gai_console* console, gai_snippet line, gai_value* result);
// The same for an expression, which is refused if it could change anything.
GAI_API gai_status gai_console_peek(gai_console* console, gai_snippet expression, gai_value* result);
// Runs nothing. The text is as a script writes it, and valid until the next call on the console.
GAI_API gai_status gai_console_type(gai_console* console, gai_snippet expression, const char** type);

// Reads the script's files again. What lines have declared stays, unless the files declare it too or it no
// longer compiles.
GAI_API gai_status gai_console_reload(gai_console* console);
// As gai_world_load and gai_world_load_file. A variable finds its cells again by name or by spawn number.
GAI_API gai_status gai_console_load(gai_console* console, const void* bytes, size_t size);
GAI_API gai_status gai_console_load_file(gai_console* console, const char* path);

// All that follows is valid until the next of the calls above.

// What the latest call compiled, for its diagnostics and to render faults; or null. The console owns it.
GAI_API gai_program* gai_console_program(gai_console* console);
// What the latest call did to the world's state, as gai_world_changes has it, and the variables and
// declarations that it dropped.
GAI_API gai_changes gai_console_changes(const gai_console* console);

typedef struct gai_variable {
  const char* name;
  bool is_mutable;
  gai_value value;
} gai_variable;

typedef struct gai_variables {
  const gai_variable* items;  // the oldest first
  size_t count;
} gai_variables;

GAI_API gai_variables gai_console_variables(const gai_console* console);
// The declarations that lines have made and that still count, as one text.
GAI_API const char* gai_console_declarations(const gai_console* console);
// The code that the world runs now. A world that is made from it keeps it alive.
GAI_API gai_module* gai_console_module(gai_console* console);
GAI_API gai_tier gai_console_tier(const gai_console* console);
// How long the iterations of the latest call took, without `before_step`.
GAI_API double gai_console_stepping_seconds(const gai_console* console);
