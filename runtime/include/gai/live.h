// The inspector on a running world, in a browser. It comes with gai::live, so a shipped game links none of
// it.
//
//   gai_live_start(world, NULL);
//   puts(gai_live_address(world));
//   while (playing) { if (gai_live_poll(world)) gai_step(world, dt); }
//
// The server listens on the loopback address only, on threads of its own, which never touch the world.
#pragma once

#include "gai/world.h"

#define GAI_LIVE_DEFAULT_BYTES 8000000
#define GAI_LIVE_LEAST_BYTES 100000
#define GAI_LIVE_MOST_BYTES 200000000

typedef struct gai_live_def {
  const char* title;  // of the page; may be null
  uint32_t port;      // 0, the default, lets the system choose
  // The world is paused until a viewer resumes it, and again when that viewer has left.
  bool paused;
  // A viewer has left once it has been silent for so long; 5000 by default.
  uint32_t timeout_ms;

  // The cell types, behaviours and cells to record, as in gai_trace_def; all if there are none.
  const char* const* names;
  uint32_t name_count;
  size_t max_bytes;  // of the recorded past

  // With one of these the page shows the script's text. `read_source` is as in gai_trace_def. Without it,
  // files are read from `source_folder`, to which the paths that the compiler was given are relative.
  const char* (*read_source)(void* user, const char* file);
  void* user;
  const char* source_folder;

  uint32_t internal;
} gai_live_def;

GAI_API gai_live_def gai_default_live_def(void);

// Serves a started world until gai_live_stop or gai_world_destroy, through loads, reloads and restores. `def`
// is copied, and may be null. GAI_ERROR_STATE says that the world is served already, and GAI_ERROR_FILE that
// the port cannot be opened.
GAI_API gai_status gai_live_start(gai_world* world, const gai_live_def* def);
GAI_API gai_status gai_live_stop(gai_world* world);

// What to open in a browser, or "" if the world is not served. Whoever has it can change the world.
GAI_API const char* gai_live_address(const gai_world* world);

// Carries out the viewer's requests, and tells whether the world should take a step: false while it is
// paused. Call it before each gai_step, and keep calling it during a pause. It never waits for the browser.
// Like a write, it ends the life of lists that the world has given out. True for a world that is not served.
GAI_API bool gai_live_poll(gai_world* world);

// Shows a text at the top of the page, such as the errors of an edit, in place of the one before. Null or ""
// removes it.
GAI_API gai_status gai_live_show_message(gai_world* world, const char* text);
