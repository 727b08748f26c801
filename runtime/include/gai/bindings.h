// A script's `extern fn`s, which the host supplies. Bind them before the start, or change them between any
// two steps.
#pragma once

#include "gai/values.h"

// `arguments` is the struct of the parameters. `result` starts as zeros; a list in it is copied after the
// return, so it cannot point at a local. An invalid result is a fault of the cell that asked.
//
// It must give one answer throughout an iteration, and may be called any number of times. The world is busy
// meanwhile: of its functions, only gai_intern and those that take a const world work.
typedef void gai_extern_fn(gai_world* world, void* user, const void* arguments, void* result);

typedef struct gai_extern {
  const char* name;
  const char* signature;    // what the host expects, such as "(point, point) -> bool": see gai/module.h
  gai_extern_fn* function;  // null goes back to the script's own body
  void* user;
  bool stepping_thread_only;  // otherwise several threads of the job system may call it at once
} gai_extern;

// While it is bound, a reload that removes the extern fn or changes its signature is refused.
GAI_API gai_status gai_bind_extern(gai_world* world, const gai_extern* binding);
