// The compiler as a library, for development builds and tools. It comes with gai::jit, and so with LLVM.
//
// A program is a script that was read and checked. From it come diagnostics, modules for this process, and
// files for other builds. Any thread may compile, whatever its stack; one thread at a time uses a program.
#pragma once

#include "gai/gai.h"

typedef struct gai_program gai_program;

// Compiles a script file in one call. If it has errors, the message is their report.
GAI_API gai_status gai_compile_file(const char* path, gai_module** module, gai_error_info* error);

// A loader's answer. The compiler copies it before it asks again.
typedef struct gai_file {
  const void* bytes;
  size_t size;
  const char* error;  // if set, why there are no bytes
} gai_file;

// Reads the script, its imports and its maps. It runs on a thread of the compiler, while the caller waits.
// With `load` null, files come from the disk.
typedef struct gai_loader {
  gai_file (*load)(void* user, const char* path);
  void* user;
} gai_loader;

// Host code beside the script: an expression, or statements.
typedef struct gai_snippet {
  const char* name;  // stands for a file's in messages
  const char* text;
} gai_snippet;

#define GAI_DEFAULT_CACHE_BYTES 500000000

typedef struct gai_program_def {
  const char* path;  // names the script in messages; imports are relative to it
  const char* text;  // the script; null to have the loader read `path`
  gai_loader loader;
  // In place of a loader: files come from the disk, but only from within this folder, with links followed.
  const char* folder;
  const gai_snippet* snippets;  // for gai_run_snippet
  uint32_t snippet_count;
  bool tests;  // whether `test` blocks are compiled, for gai_run_test
  // A folder in which gai_program_jit keeps machine code for later runs. With null, no file is written.
  const char* cache_folder;
  uint64_t cache_bytes;  // the most that it may hold; GAI_DEFAULT_CACHE_BYTES by default
  uint32_t internal;
} gai_program_def;

GAI_API gai_program_def gai_default_program_def(void);
// With GAI_ERROR_SCRIPT there is a program too, which holds the diagnostics.
GAI_API gai_status gai_program_create(const gai_program_def* def, gai_program** program,
                                      gai_error_info* error);
// Its modules go on working. Accepts null.
GAI_API void gai_program_destroy(gai_program* program);

typedef enum gai_severity { GAI_SEVERITY_ERROR = 0, GAI_SEVERITY_WARNING = 1 } gai_severity;

// Related code, such as an earlier declaration.
typedef struct gai_label {
  const char* text;
  gai_location location;
} gai_label;

typedef struct gai_diagnostic {
  const char* name;  // of its kind, such as "UnknownName"
  gai_severity severity;
  const char* message;
  gai_location location;
  const gai_label* labels;
  uint32_t label_count;
  const char* const* hints;
  uint32_t hint_count;
} gai_diagnostic;

typedef struct gai_diagnostics {
  const gai_diagnostic* items;  // in source order; they live as long as the program
  size_t count;
  size_t error_count;  // can be above `count`, as only the first hundred are kept
} gai_diagnostics;

GAI_API gai_diagnostics gai_program_diagnostics(const gai_program* program);

// These two give text with the source lines marked, and with a terminal's colours on request. It is valid
// until the next call of either, and null if there is no memory.
GAI_API const char* gai_program_report(gai_program* program, bool colour);
// Renders any message about the program in the same way, such as a fault.
GAI_API const char* gai_program_render(gai_program* program, const gai_diagnostic* diagnostic, bool colour);

// Both compute the same bits.
typedef enum gai_tier { GAI_TIER_OPTIMISED = 0, GAI_TIER_UNOPTIMISED = 1 } gai_tier;

// Makes native code for this very CPU, and loads it.
GAI_API gai_status gai_program_jit(gai_program* program, gai_tier tier, gai_module** module,
                                   gai_error_info* error);

typedef enum gai_artifact {
  GAI_ARTIFACT_OBJECT = 0,  // ELF, COFF or Mach-O, as the target has it
  GAI_ARTIFACT_ASSEMBLY = 1,
  GAI_ARTIFACT_LLVM = 2,
  GAI_ARTIFACT_IR = 3  // the compiler's own form, as text for people; it may change in any release
} gai_artifact;

typedef struct gai_emit_def {
  gai_artifact artifact;
  gai_tier tier;
  const char* target;  // a triple, such as "aarch64-linux-gnu"; null for this system
  const char* cpu;     // null for one that nearly every player has; "native" for this one
  const char* symbol;  // the one exported name, a C identifier; null for GAI_DEFAULT_SYMBOL
  uint32_t internal;
} gai_emit_def;

GAI_API gai_emit_def gai_default_emit_def(void);
// The bytes are valid until the next call of this function.
GAI_API gai_status gai_program_emit(gai_program* program, const gai_emit_def* def, gai_bytes* bytes,
                                    gai_error_info* error);

// A job system on oneTBB, for a host that has none. `threads` may be above the number of cores; 0 is one for
// each core. Threads start only once there is work, each with a stack of 8 MB. A process that uses oneTBB
// itself shares its threads, with the stacks that they have and under the limit that it has set.
GAI_API gai_status gai_jobs_create(uint32_t threads, gai_jobs* jobs, gai_error_info* error);
// Destroy its worlds first.
GAI_API void gai_jobs_destroy(gai_jobs* jobs);
