// Checks, for a script or a library, that a stack trace from an extern fn gets through a script's frames, as
// a crash reporter's must. It is built as a plug-in, which has the compiler in it.
#include <gai/jit.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

int trace_script(const char* path);

static _Unwind_Reason_Code note_frame(struct _Unwind_Context* frame, void* reached) {
  if (_Unwind_GetRegionStart(frame) == (_Unwind_Ptr)trace_script) *(bool*)reached = true;
  return _URC_NO_REASON;
}

static void look(gai_world* world, void* reached, const void* arguments, void* result) {
  (void)world, (void)arguments, (void)result;
  _Unwind_Backtrace(note_frame, reached);
}

int trace_script(const char* path) {
  gai_module_def def = gai_default_module_def();
  def.library = path;
  gai_module* module;
  gai_world* world;
  gai_error_info error;
  const bool is_script = strstr(path, ".gai") != NULL;
  if ((is_script ? gai_compile_file(path, &module, &error) : gai_module_create(&def, &module, &error)) ||
      gai_world_create(module, NULL, &world, &error)) {
    puts(error.message);
    return 1;
  }
  bool reached = false;
  const gai_extern binding = {"look", "() -> int", look, &reached, false};
  if (gai_bind_extern(world, &binding) || gai_world_start(world)) puts(gai_world_error(world));
  puts(reached ? "whole trace" : "cut trace");
  gai_world_destroy(world);
  gai_module_destroy(module);
  return 0;
}
