// What a world tells its host. Each array holds, in a fixed order, what happened in the latest start, step,
// test or snippet. It stays valid until the next of those, so the host may change the world as it reads.
#pragma once

#include "gai/module.h"

// An `emit`.
typedef struct gai_event {
  gai_signal signal;
  const char* name;     // the signal's
  gai_value arguments;  // a struct
  gai_cell cell;        // that emitted it; none for host code
  int32_t iteration;
} gai_event;

typedef struct gai_print {
  const char* text;  // without a line end
  gai_cell cell;     // none for host code
  int32_t iteration;
} gai_print;

// Later versions may add kinds.
typedef enum gai_fault_kind {
  GAI_FAULT_DIVISION_BY_ZERO = 1,
  GAI_FAULT_INDEX_OUT_OF_RANGE = 2,
  GAI_FAULT_CELL_GONE = 3,
  GAI_FAULT_UNWRAPPED_NONE = 4,
  GAI_FAULT_TOO_DEEP = 5,
  GAI_FAULT_TOO_MANY_STEPS = 6,
  GAI_FAULT_OUT_OF_MEMORY = 7,
  GAI_FAULT_UNKNOWN_NODE = 8,
  GAI_FAULT_NO_POSITION = 9,
  GAI_FAULT_MISSING_KEY = 10,
  GAI_FAULT_UNBOUND_EXTERN = 11,
  GAI_FAULT_EXPECT_FAILED = 12,
  GAI_FAULT_BAD_GRAPH = 13,
  GAI_FAULT_BAD_TIME = 14,
  GAI_FAULT_TOO_MANY_CELLS = 15,
  GAI_FAULT_TOO_MANY_EFFECTS = 16,
  GAI_FAULT_INTERRUPTED = 17,
  GAI_FAULT_BAD_COST = 18,
  GAI_FAULT_BAD_SCORE = 19,
  GAI_FAULT_BAD_EXTERN_RESULT = 20,
  GAI_FAULT_LIST_TOO_LONG = 21,
  GAI_FAULT_VALUE_TOO_LARGE = 22,
  GAI_FAULT_TOO_MUCH_WORK = 23
} gai_fault_kind;

// A part of a failed `expect`, and the value that it had.
typedef struct gai_note {
  const char* source;
  const char* value;
} gai_note;

typedef struct gai_fault {
  gai_fault_kind kind;
  const char* message;  // such as "division by zero"
  gai_location location;
  gai_cell cell;          // none for host code
  const char* cell_name;  // as `print` shows the cell, even if it is gone by now; empty for none
  int32_t iteration;
  const gai_note* notes;
  uint32_t note_count;
} gai_fault;

typedef struct gai_events {
  const gai_event* items;
  size_t count;
} gai_events;

typedef struct gai_prints {
  const gai_print* items;
  size_t count;
} gai_prints;

typedef struct gai_faults {
  const gai_fault* items;
  size_t count;
  size_t total;  // above `count` if only the first of them were kept
} gai_faults;

GAI_API gai_events gai_world_events(const gai_world* world);
GAI_API gai_prints gai_world_prints(const gai_world* world);
// The faults that the world went on after. After a test, those that it left unread.
GAI_API gai_faults gai_world_faults(const gai_world* world);

// The fault that made the latest failing call fail, or null if that had another cause.
GAI_API const gai_fault* gai_world_failure(const gai_world* world);
