// Hot reload. A watcher follows a script with its imports and maps, or a built library, and makes a module of
// each version on threads of its own. The game polls it between steps, and passes what it gets to
// gai_world_reload. It comes with gai::jit.
#pragma once

#include "gai/jit.h"

typedef struct gai_watcher gai_watcher;

typedef struct gai_watcher_def {
  // What to follow: set one of these two.
  gai_program_def program;  // its `path`, and no `text`; its loader is called often, on the watcher's thread
  const char* library;
  const char* symbol;    // in the library; null for GAI_DEFAULT_SYMBOL
  bool optimise;         // whether optimised code follows each edit; true by default
  uint32_t interval_ms;  // between two looks at the files; 20 by default
  uint32_t internal;
} gai_watcher_def;

GAI_API gai_watcher_def gai_default_watcher_def(void);
// Its first update is for the files as they are now.
GAI_API gai_status gai_watcher_create(const gai_watcher_def* def, gai_watcher** watcher,
                                      gai_error_info* error);
// Waits for a compilation that is under way. Worlds keep the modules that they use. Accepts null.
GAI_API void gai_watcher_destroy(gai_watcher* watcher);

// Has the watcher call gai_world_prepare_reload for each edit. Before that world is destroyed, destroy the
// watcher or pass null here.
GAI_API void gai_watcher_prepare_for(gai_watcher* watcher, gai_world* world);

typedef enum gai_update_kind {
  GAI_UPDATE_EDIT = 0,       // a new version, which a script has in unoptimised code
  GAI_UPDATE_OPTIMISED = 1,  // the latest edit again, in faster code that computes the same bits
  GAI_UPDATE_ERROR = 2       // a version that does not compile or load; nothing needs to be done
} gai_update_kind;

typedef struct gai_update {
  gai_update_kind kind;
  gai_module* module;    // null for an error
  gai_program* program;  // for its diagnostics; null for a library, and if the script cannot be read
  const char* message;   // of an error, in full; otherwise empty
} gai_update;

// The next update, or null if none comes within `wait_ms`; with 0 it never waits. The watcher owns all of it,
// until it gives another. A newer edit replaces the updates that were not taken.
GAI_API const gai_update* gai_watcher_poll(gai_watcher* watcher, uint32_t wait_ms);
