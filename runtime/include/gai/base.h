// What all parts of the API share: errors, and the hooks through which a host lends memory and threads.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A Windows DLL lists its exports in a .def file instead, so the same objects serve it and the static
// library.
#if defined(__GNUC__) && !defined(_WIN32)
#define GAI_VISIBLE __attribute__((visibility("default")))
#else
#define GAI_VISIBLE
#endif

#ifdef __cplusplus
#define GAI_API extern "C" GAI_VISIBLE
#else
#define GAI_API extern GAI_VISIBLE
#endif

typedef struct gai_module gai_module;
typedef struct gai_world gai_world;

typedef enum gai_status {
  GAI_OK = 0,
  GAI_ERROR_ARGUMENT = 1,      // a null pointer, or a number or value out of range
  GAI_ERROR_NOT_FOUND = 2,     // the script has nothing of that name or handle
  GAI_ERROR_STALE_CELL = 3,    // the cell is gone
  GAI_ERROR_WRONG_TYPE = 4,    // the script declares another type
  GAI_ERROR_READ_ONLY = 5,     // a const, a lazy val or a result was written
  GAI_ERROR_BUSY = 6,          // the world is in the middle of a step or of another call
  GAI_ERROR_STATE = 7,         // the call does not fit the state of its object, as a step before the start
  GAI_ERROR_FAULT = 8,         // script code that the call ran had a fault: see gai_world_failure
  GAI_ERROR_MEMORY = 9,        // the allocator had no more, or the memory limit was reached
  GAI_ERROR_LIMIT = 10,        // another of the world's limits was reached
  GAI_ERROR_SCRIPT = 11,       // the script has errors
  GAI_ERROR_FILE = 12,         // a file cannot be read or written, or is not what it should be
  GAI_ERROR_VERSION = 13,      // made by or for another version of GAI
  GAI_ERROR_INTERRUPTED = 14,  // by gai_world_interrupt
  GAI_ERROR_INTERNAL = 15,     // a defect in GAI
  GAI_ERROR_MISMATCH = 16      // the state of a save or of a world does not fit the script
} gai_status;

// The constant's own name, such as "GAI_ERROR_BUSY".
GAI_API const char* gai_status_name(gai_status status);

// Why a call failed, for the calls that have no world to keep the message. They accept null for it.
typedef struct gai_error_info {
  gai_status status;
  char message[2048];  // UTF-8; empty after a success
} gai_error_info;

// Any thread that runs cells may call these. With both null, memory comes from the C++ heap.
typedef struct gai_allocator {
  void* (*allocate)(void* user, size_t size, size_t alignment);  // null if there is no memory
  void (*free)(void* user, void* block, size_t size, size_t alignment);
  void* user;
} gai_allocator;

typedef void gai_task(void* context, uint32_t index);

// The host's job system. With `parallel_for` null, a world runs on the thread that steps it. Results never
// depend on it.
typedef struct gai_jobs {
  // Calls `task(context, i)` once for each `i` below `count`, in any order and on any threads, and returns
  // when all are done. Tasks never wait for each other.
  void (*parallel_for)(void* user, uint32_t count, gai_task* task, void* context);
  void* user;
  uint32_t thread_count;  // how many tasks can run at once, from 1 to GAI_MAX_THREADS
} gai_jobs;

#define GAI_MAX_THREADS 256

typedef struct gai_bytes {
  const char* data;
  size_t size;
} gai_bytes;

// A place in a script.
typedef struct gai_location {
  const char* file;  // as it was given to the compiler; empty if there is no place
  uint32_t line;     // from 1
  uint32_t column;   // from 1, in code points
  uint32_t begin;    // the span, in bytes of the file as UTF-8 with plain line feeds
  uint32_t end;
} gai_location;
