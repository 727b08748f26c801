// Writes a replay: a file of all that a game does to a world, which `gai replay` plays again without the
// game.
//
// Writing one changes no result, and no call on the world fails because of it. Its memory comes from the
// world's allocator, and does not count towards the world's limit.
#pragma once

#include "gai/base.h"

#define GAI_REPLAY_DEFAULT_BYTES 1000000000
#define GAI_REPLAY_DEFAULT_HASH_INTERVAL 60

typedef struct gai_replay_def {
  const char* label;  // that `gai replay` shows, such as the number of the game's build; may be null

  // In place of a file: takes the bytes in order, at least once for each step, and gives false if it cannot.
  // The world is busy meanwhile.
  bool (*write)(void* user, const void* bytes, size_t size);
  void* user;

  uint64_t max_bytes;      // the replay ends before it would be larger
  uint32_t hash_interval;  // steps between two of the hashes that `gai replay` checks; at least 1
  // A module from the JIT knows its script, and the replay holds a copy unless this is set. A built module
  // has none.
  bool omit_script;

  uint32_t internal;
} gai_replay_def;

GAI_API gai_replay_def gai_default_replay_def(void);

// Ends any earlier replay of the world, and begins one in the file, which is replaced. Call it before the
// start, or between any two steps. `def` is copied, and may be null. `path` is null if `def` has `write`.
GAI_API gai_status gai_replay_begin(gai_world* world, const char* path, const gai_replay_def* def);

// Adds a last hash and closes the file, as gai_world_destroy does too. It fails, with the reason, if the
// replay had to end early; the file is good up to that point.
GAI_API gai_status gai_replay_end(gai_world* world);

typedef struct gai_replay_report {
  bool is_writing;
  const char* problem;  // why it had to end early, or empty; valid until the next gai_replay_begin
  uint64_t steps;
  uint64_t saves;  // that it holds, in place of changes that could not be written as inputs
  uint64_t bytes;
} gai_replay_report;

// Of the world's latest replay, or zeros and an empty text.
GAI_API gai_replay_report gai_replay_status(const gai_world* world);
