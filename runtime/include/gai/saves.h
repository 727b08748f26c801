// A world's state, moved through time and between versions of its script: saves, reloads and snapshots.
//
// A load and a reload match the old state to the script by name, and change either all or nothing. Through
// both, the world keeps its strings, bindings, extern graphs, limits and jobs. A handle stays good while its
// name and type do, and otherwise gives GAI_ERROR_NOT_FOUND. Pointers into the world's values, its events,
// prints and faults, and after a reload into the old module's schema, end.
#pragma once

#include "gai/module.h"

// Saves

// All that the next iteration depends on, in a format that every later version of GAI reads. The bytes are
// valid until the next save of this world.
GAI_API gai_status gai_world_save(gai_world* world, gai_bytes* bytes);
// Whatever happens meanwhile, the file is either the old one or the new one, and whole.
GAI_API gai_status gai_world_save_file(gai_world* world, const char* path);

// Replaces the world's state, under the script that it has. A world that is not started needs no start after
// it, and `setup` does not run. Cells have the ids that they had when they were saved; forget any others.
//
// Any bytes are safe to load. The errors are GAI_ERROR_FILE for what is no whole save, GAI_ERROR_VERSION for
// a newer one, and GAI_ERROR_MISMATCH for one that does not fit the script.
GAI_API gai_status gai_world_load(gai_world* world, const void* bytes, size_t size);
GAI_API gai_status gai_world_load_file(gai_world* world, const char* path);

// Reloads

// Moves a started world to another version of its script. Cells keep their ids. GAI_ERROR_MISMATCH says that
// the state does not fit, and the old script runs on.
GAI_API gai_status gai_world_reload(gai_world* world, gai_module* module);

// Optional: builds the module's graphs ahead of gai_world_reload, if they differ from the world's, so that a
// large map does not stall the game. Any thread may call it, also while the world steps.
GAI_API gai_status gai_world_prepare_reload(gai_world* world, gai_module* module, gai_error_info* error);

typedef enum gai_change_kind {
  GAI_CHANGE_ADDED = 0,
  GAI_CHANGE_RENAMED = 1,
  GAI_CHANGE_CONVERTED = 2,
  GAI_CHANGE_DROPPED = 3,  // something that the world had is lost
  GAI_CHANGE_RETUNED = 4   // a var or a global has taken its new default
} gai_change_kind;

typedef struct gai_change {
  gai_change_kind kind;
  const char* name;     // such as "Guard.health"
  const char* message;  // such as "dropped `Guard.health`"
} gai_change;

typedef struct gai_changes {
  const gai_change* items;
  size_t count;
} gai_changes;

// What the latest load or reload did to the state; nothing if it failed. Valid until the next one.
GAI_API gai_changes gai_world_changes(const gai_world* world);

// Snapshots, for rollback. They are far quicker than saves, but fit only the world that they were taken of,
// and only until its next load or edit.

typedef struct gai_snapshot gai_snapshot;

// An empty one. Its memory comes from the world's allocator, but does not count towards the world's limit.
GAI_API gai_status gai_snapshot_create(gai_world* world, gai_snapshot** snapshot);
// Before or after its world. Accepts null.
GAI_API void gai_snapshot_destroy(gai_snapshot* snapshot);

// Overwrites the snapshot. It allocates only if the world has outgrown it.
GAI_API gai_status gai_world_snapshot(gai_world* world, gai_snapshot* snapshot);
// Cells get back their ids, and those of cells that were spawned since will be given out again. The
// latest step's events, prints and faults end.
GAI_API gai_status gai_world_restore(gai_world* world, const gai_snapshot* snapshot);
