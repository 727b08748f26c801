// Records a world for the inspector: one HTML page that shows what each cell did, and why.
//
// Recording changes no result. Its memory comes from the world's allocator, does not count towards the
// world's limit, and stays under four times `max_bytes` plus 32 MB. A trace goes on through loads, reloads
// and restores.
#pragma once

#include "gai/values.h"
#include "gai/world.h"

#define GAI_TRACE_DEFAULT_BYTES 64000000
#define GAI_TRACE_LEAST_BYTES 200000
#define GAI_TRACE_MOST_BYTES 500000000  // browsers hold no longer string

typedef struct gai_trace_def {
  const char* title;  // of the page; may be null

  // The cells to record: those that either list has, or all if both are empty.
  const gai_cell* cells;
  uint32_t cell_count;
  const char* const* names;  // of cell types, behaviours and cells, as in "Guard", "gate" and "Guard#12"
  uint32_t name_count;

  // Both ends are recorded. If the end is known, say so: it lets the trace share out its bytes evenly.
  int32_t first_iteration;
  int32_t last_iteration;

  // The page is never larger. Near the bound the trace explains fewer decisions, and at the bound it ends.
  size_t max_bytes;

  // Optional: gives the text of one of the script's files, or null. It is called during gai_step and when the
  // page is made, and the text is copied at once. Without it, the page names files and lines only.
  const char* (*read_source)(void* user, const char* file);
  void* user;

  uint32_t internal;
} gai_trace_def;

GAI_API gai_trace_def gai_default_trace_def(void);

// Records the iterations that follow, in place of any earlier trace. `def` is copied, and may be null.
// GAI_ERROR_NOT_FOUND says that the script has nothing of one of the names.
GAI_API gai_status gai_trace_start(gai_world* world, const gai_trace_def* def);

// Both end the recording, and may be repeated. The bytes are valid until the next call of a gai_trace
// function.
GAI_API gai_status gai_trace_page(gai_world* world, gai_bytes* page);
GAI_API gai_status gai_trace_write(gai_world* world, const char* path);

// Ends the recording, if there is one, and frees its memory.
GAI_API gai_status gai_trace_discard(gai_world* world);

typedef struct gai_trace_report {
  bool is_recording;   // or waiting for its first iteration
  bool is_thinned;     // some decisions were left unexplained, to stay within the bound
  bool is_cut_short;   // by the bound, or for want of memory
  int32_t iterations;  // that it holds
  size_t bytes;        // the page takes at most so many
} gai_trace_report;

// All zeros if the world has no trace.
GAI_API gai_trace_report gai_trace_status(const gai_world* world);
