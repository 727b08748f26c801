// A module is a compiled script: constant code, and a schema that describes it. Any number of worlds, on any
// threads, share one.
#pragma once

#include "gai/values.h"

// Qt defines `signals` as a macro.
#pragma push_macro("signals")
#undef signals

// Handles. Each is a fingerprint of a name and, where there is a value, of its type. So it holds in every
// world, and in every version of the script that keeps both; and a generated header has them as constants.
// 0 is none.
typedef struct gai_cell_type {
  uint64_t id;
} gai_cell_type;  // a cell type, a behaviour or `Cell`
typedef struct gai_member {
  uint64_t id;
} gai_member;
typedef struct gai_global {
  uint64_t id;
} gai_global;
typedef struct gai_signal {
  uint64_t id;
} gai_signal;

// A signature is what the host takes a thing for. It is a type as a script writes it, and then each struct
// and enum that the type holds:
//   "float", "[point]", "(Cell?, float)", "(point, point) -> bool"
//   "[Hit]; struct Hit { at: point, side: Side }; enum Side { left, right }"
// Spaces do not count, and the script's enums may have more cases at their ends. A refusal shows the text to
// use. Where that would be very long, a hash stands for the declarations.

typedef enum gai_role {
  GAI_ROLE_VAR = 0,     // a `var` or a `global`: the only role that can be written
  GAI_ROLE_RESULT = 1,  // read as the last iteration published it
  GAI_ROLE_LAZY = 2,    // computed when it is read
  GAI_ROLE_CONST = 3
} gai_role;

typedef struct gai_member_info {
  const char* name;
  gai_member handle;
  const gai_type* type;
  gai_role role;
  bool required;  // a var without a default, which a spawn must give
  gai_location location;
  const char* signature;  // what gai_find_member takes
} gai_member_info;

typedef struct gai_cell_type_info {
  const char* name;
  gai_cell_type handle;
  const gai_member_info* members;  // vars, then results, then lazy vals and consts
  uint32_t member_count;
  const char* const* behaviours;  // all that it includes
  uint32_t behaviour_count;
  gai_location location;
} gai_cell_type_info;

typedef struct gai_global_info {
  const char* name;
  gai_global handle;
  const gai_type* type;
  gai_role role;
  const char* signature;  // what gai_find_global takes
} gai_global_info;

typedef struct gai_signal_info {
  const char* name;
  gai_signal handle;
  const gai_type* arguments;  // a struct
  const char* signature;      // what gai_find_signal takes
} gai_signal_info;

typedef struct gai_extern_info {
  const char* name;
  const char* signature;      // "(point, point) -> bool"
  const gai_type* arguments;  // a struct
  const gai_type* result;     // or null
  bool has_body;
  gai_location location;
  const char* exact_signature;  // the same as `signature`
} gai_extern_info;

// An `extern action`. One that several cell types share is listed once.
typedef struct gai_action_info {
  const char* name;
  const char* signature;      // "(point3, float)"
  const gai_type* arguments;  // a struct
  gai_location location;
  const char* exact_signature;  // the same as `signature`
} gai_action_info;

typedef struct gai_graph_info {
  const char* name;
  uint32_t dimensions;  // of its positions: 2 or 3
  bool is_extern;
  gai_location location;
} gai_graph_info;

typedef struct gai_named_cell_info {
  const char* name;
  gai_cell_type type;
  gai_location location;
} gai_named_cell_info;

typedef struct gai_test_info {
  const char* name;
  gai_location location;
  int32_t seed;  // that the test's world must be made with, or -1 for any
} gai_test_info;

// All that a module declares. It lives as long as the module.
typedef struct gai_schema {
  const gai_cell_type_info* cell_types;
  uint32_t cell_type_count;
  const gai_global_info* globals;  // consts, globals and top-level lazy vals
  uint32_t global_count;
  const gai_signal_info* signals;
  uint32_t signal_count;
  const gai_extern_info* externs;
  uint32_t extern_count;
  const gai_action_info* actions;
  uint32_t action_count;
  const gai_graph_info* graphs;
  uint32_t graph_count;
  const gai_named_cell_info* named_cells;
  uint32_t named_cell_count;
  const gai_test_info* tests;  // only if they were compiled
  uint32_t test_count;
  uint32_t snippet_count;
} gai_schema;

// What `gai build` exports.
typedef struct gai_table gai_table;
#define GAI_DEFAULT_SYMBOL "gai_module_table"

typedef struct gai_module_def {
  // Where the code is: set one of these two.
  const gai_table* table;  // the symbol of an object that is linked into the game
  const char* library;     // the path of a shared library, which is native code: load only what you trust
  const char* symbol;      // in the library; null for GAI_DEFAULT_SYMBOL
  // Loads a private copy of the library, so that the file may be overwritten. That happens unasked if the
  // path is loaded already, so each call gives what the file holds now.
  bool copy_library;
  gai_allocator allocator;
  // If set, it is called once the module and all its worlds are gone, or if no module is made.
  void (*release)(void* user);
  void* user;
  uint32_t internal;
} gai_module_def;

GAI_API gai_module_def gai_default_module_def(void);
GAI_API gai_status gai_module_create(const gai_module_def* def, gai_module** module, gai_error_info* error);
// A module lasts until its last world is destroyed too. Accepts null.
GAI_API void gai_module_destroy(gai_module* module);

// A number that changes when the file is written or replaced, or 0 if there is no such file. It is cheap
// enough for each frame, so a game without the compiler can follow a library that `gai build --watch`
// rebuilds.
GAI_API uint64_t gai_file_stamp(const char* path);

GAI_API const gai_schema* gai_module_schema(const gai_module* module);

// Look a handle up once, and keep it. `type` is a signature. It may be null, except for an enum, a struct, a
// list, a map or an optional other than a cell, and for a signal with one of those or with several
// parameters. A failure gives the handle 0.
GAI_API gai_status gai_find_cell_type(const gai_module* module, const char* name, gai_cell_type* handle,
                                      gai_error_info* error);
// `owner` is a cell type, or a behaviour for a handle that serves all types that include it.
GAI_API gai_status gai_find_member(const gai_module* module, const char* owner, const char* name,
                                   const char* type, gai_member* handle, gai_error_info* error);
GAI_API gai_status gai_find_global(const gai_module* module, const char* name, const char* type,
                                   gai_global* handle, gai_error_info* error);
GAI_API gai_status gai_find_signal(const gai_module* module, const char* name, const char* type,
                                   gai_signal* handle, gai_error_info* error);

#pragma pop_macro("signals")
