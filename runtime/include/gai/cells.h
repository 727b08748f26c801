// The state of a world, as the host reads and changes it between iterations. Writes land at once.
//
// Each access names the kind and the size of the host's variable, and both are checked against the script.
// The values are checked too: enum cases, strings, and that cells exist and have the right type. A call that
// fails these checks changes nothing.
#pragma once

#include "gai/module.h"

// A var's value at spawn.
typedef struct gai_init {
  gai_member member;
  gai_kind kind;
  const void* value;
  size_t size;
} gai_init;

// Vars that are not given take their defaults. `cell` may be null.
GAI_API gai_status gai_spawn(gai_world* world, gai_cell_type type, const gai_init* vars, size_t count,
                             gai_cell* cell);
GAI_API gai_status gai_despawn(gai_world* world, gai_cell cell);
GAI_API bool gai_cell_exists(const gai_world* world, gai_cell cell);
// Null if the cell is gone. An extern fn may call this and gai_cell_exists.
GAI_API const gai_cell_type_info* gai_cell_type_of(const gai_world* world, gai_cell cell);

// The cell of `spawn Guard gate { }`.
GAI_API gai_status gai_named_cell(gai_world* world, const char* name, gai_cell* cell);
// Writes the first `capacity` cells of a type, in spawn order, and how many there are in all.
GAI_API gai_status gai_list_cells(gai_world* world, gai_cell_type type, gai_cell* cells, size_t capacity,
                                  size_t* count);

GAI_API gai_status gai_get(gai_world* world, gai_cell cell, gai_member member, gai_kind kind, void* value,
                           size_t size);
GAI_API gai_status gai_set(gai_world* world, gai_cell cell, gai_member member, gai_kind kind,
                           const void* value, size_t size);

// One member of many cells. The value of `cells[i]` is `i * stride` bytes from `values`, so it can be a field
// of the game's own structs. A write with a stride of 0 gives one value to all.
GAI_API gai_status gai_get_many(gai_world* world, const gai_cell* cells, size_t count, gai_member member,
                                gai_kind kind, void* values, size_t size, size_t stride);
GAI_API gai_status gai_set_many(gai_world* world, const gai_cell* cells, size_t count, gai_member member,
                                gai_kind kind, const void* values, size_t size, size_t stride);

GAI_API gai_status gai_get_global(gai_world* world, gai_global global, gai_kind kind, void* value,
                                  size_t size);
GAI_API gai_status gai_set_global(gai_world* world, gai_global global, gai_kind kind, const void* value,
                                  size_t size);

// The signal is delivered in the next iteration. `arguments` is the struct of its parameters.
GAI_API gai_status gai_send(gai_world* world, const gai_cell* cells, size_t count, gai_signal signal,
                            const void* arguments, size_t size);

// gai_get_float, gai_set_float and their kin, which let the C compiler check the variable.
#define GAI_DEFINE_ACCESSORS(name, Type, kind)                                                              \
  static inline gai_status gai_get_##name(gai_world* world, gai_cell cell, gai_member member,               \
                                          Type value[1]) {                                                  \
    return gai_get(world, cell, member, kind, value, sizeof(Type));                                         \
  }                                                                                                         \
  static inline gai_status gai_set_##name(gai_world* world, gai_cell cell, gai_member member, Type value) { \
    return gai_set(world, cell, member, kind, &value, sizeof(Type));                                        \
  }
GAI_DEFINE_ACCESSORS(bool, bool, GAI_BOOL)
GAI_DEFINE_ACCESSORS(int, int32_t, GAI_INT)
GAI_DEFINE_ACCESSORS(float, float, GAI_FLOAT)
GAI_DEFINE_ACCESSORS(instant, int64_t, GAI_INSTANT)
GAI_DEFINE_ACCESSORS(string, gai_string, GAI_STRING)
GAI_DEFINE_ACCESSORS(vec2, gai_vec2, GAI_VEC2)
GAI_DEFINE_ACCESSORS(vec3, gai_vec3, GAI_VEC3)
GAI_DEFINE_ACCESSORS(enum, int32_t, GAI_ENUM)
GAI_DEFINE_ACCESSORS(cell, gai_cell, GAI_CELL)
#undef GAI_DEFINE_ACCESSORS
