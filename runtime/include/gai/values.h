// How a script's values lie in the host's memory, and the descriptions of their types. The layout is C's
// own, so a host declares an ordinary struct for a script's struct or for a signal's arguments.
#pragma once

#include "gai/base.h"

// A cell of one world. 0 is none. An id is never given out again, so an old one is safe to use: calls report
// GAI_ERROR_STALE_CELL.
typedef struct gai_cell {
  uint64_t id;
} gai_cell;

// A string or a tag, interned by one world for as long as it lives. 0 is the empty one.
typedef struct gai_string {
  uint32_t id;
} gai_string;

typedef struct gai_vec2 {
  float x, y;
} gai_vec2;

typedef struct gai_vec3 {
  float x, y, z;
} gai_vec3;

// A list, or a map's entries in order. It only points at its elements: the world copies a list that it is
// given, and one that it gives is valid until the next call that changes the world or runs script code.
typedef struct gai_list {
  const void* data;
  int32_t length;
  int32_t reserved;  // the host may ignore it
} gai_list;

typedef enum gai_kind {
  GAI_BOOL = 0,       // bool
  GAI_INT = 1,        // int32_t
  GAI_FLOAT = 2,      // float; also a `percent`, which is clamped as it comes in
  GAI_INSTANT = 3,    // int64_t, in microseconds
  GAI_STRING = 4,     // gai_string; also a `tag`, without its `#`
  GAI_VEC2 = 5,       // gai_vec2: a `point` or an `arrow`
  GAI_VEC3 = 6,       // gai_vec3: a `point3` or an `arrow3`
  GAI_ENUM = 7,       // int32_t: the case's number, from 0
  GAI_CELL = 8,       // gai_cell: a reference, optional or not
  GAI_STRUCT = 9,     // struct { the fields in order }
  GAI_OPTIONAL = 10,  // struct { T value; bool present; }; `value` is zero when it is not present
  GAI_LIST = 11,      // gai_list of T
  GAI_MAP = 12        // gai_list of struct { K key; V value; }
} gai_kind;

typedef struct gai_type gai_type;

typedef struct gai_field {
  const char* name;
  const gai_type* type;
  uint32_t offset;  // in bytes
} gai_field;

// Types belong to their module.
struct gai_type {
  const char* name;  // as a script writes it: "percent", "[Guard?]"
  gai_kind kind;
  uint32_t size;
  uint32_t alignment;
  const gai_type* element;  // of an optional or a list; of a map, the struct of `key` and `value`
  const gai_field* fields;  // of a struct or a vector
  uint32_t field_count;
  const char* const* cases;  // of an enum
  uint32_t case_count;
  const void* internal;
};

// A value that a world shows to the host.
typedef struct gai_value {
  const gai_type* type;  // null if there is no value
  const void* data;
} gai_value;

// An extern fn may call this and gai_string_text.
GAI_API gai_status gai_intern(gai_world* world, const char* text, gai_string* string);

// Null if the world has no such string. The text lasts as long as the world.
GAI_API const char* gai_string_text(const gai_world* world, gai_string string);

typedef enum gai_format {
  GAI_FORMAT_TEXT = 0,  // as `print` shows it
  GAI_FORMAT_CODE = 1,  // the same, but a string is in quotes
  GAI_FORMAT_JSON = 2
} gai_format;

// `value` is one that this world gave. `*text` is valid until the next call of either of these.
GAI_API gai_status gai_format_value(gai_world* world, gai_value value, gai_format format, const char** text);
// A named cell by its name, and another by its type and spawn number, as "Guard#12".
GAI_API gai_status gai_format_cell(gai_world* world, gai_cell cell, const char** text);
