// The calls of <gai/console.h>.
#include "compiler/driver/console/console.h"
#include "runtime/api/world.h"

namespace gai::driver {
namespace {

Line line_of(gai_snippet snippet) {
  return read_line(snippet.name != nullptr ? snippet.name : "<line>", api::required(snippet.text, "text"));
}

gai_status on_console(gai_console* console, const std::function<void()>& call) {
  return console != nullptr ? console->attempt(call) : GAI_ERROR_ARGUMENT;
}

gai_status evaluate(gai_console* console, gai_value (gai_console::*method)(const Line&), gai_snippet snippet,
                    gai_value* result) {
  gai_value value{};
  const gai_status status = on_console(console, [&] { value = (console->*method)(line_of(snippet)); });
  if (result != nullptr) *result = value;
  return status;
}

}  // namespace
}  // namespace gai::driver

gai_console_def gai_default_console_def() {
  return {.optimise = true, .internal = gai::api::kDefMark<gai_console_def>};
}

gai_status gai_console_create(const gai_console_def* def, gai_console** console, gai_error_info* error) {
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(console, "console") = nullptr;
    gai::api::checked_def(def, "gai_default_console_def");
    gai::driver::expect_no_errors(*gai::api::required(def->program, "program"));
    const gai_world& world = *gai::api::required(def->world, "world");
    if (world.stage != gai::api::Stage::Started) gai::api::refuse_stage(world.stage);
    if (world.module.get() != def->program->jitted)
      gai::api::refuse(GAI_ERROR_ARGUMENT, "the world does not run the program's latest module");
    *console = new gai_console(*def);
  });
}

void gai_console_destroy(gai_console* console) { delete console; }

gai_status gai_console_run(gai_console* console, gai_snippet line, gai_value* result) {
  return gai::driver::evaluate(console, &gai_console::run, line, result);
}

gai_status gai_console_peek(gai_console* console, gai_snippet expression, gai_value* result) {
  return gai::driver::evaluate(console, &gai_console::peek, expression, result);
}

gai_status gai_console_type(gai_console* console, gai_snippet expression, const char** type) {
  if (type != nullptr) *type = "";
  return gai::driver::on_console(console, [&] {
    *gai::api::required(type, "type") = console->type_of(gai::driver::line_of(expression));
  });
}

gai_status gai_console_reload(gai_console* console) {
  return gai::driver::on_console(console, [&] { console->reload(); });
}

gai_status gai_console_load(gai_console* console, const void* bytes, size_t size) {
  return gai::driver::on_console(
      console, [&] { console->load([&](gai_world* world) { return gai_world_load(world, bytes, size); }); });
}

gai_status gai_console_load_file(gai_console* console, const char* path) {
  return gai::driver::on_console(
      console, [&] { console->load([&](gai_world* world) { return gai_world_load_file(world, path); }); });
}

gai_program* gai_console_program(gai_console* console) {
  return console != nullptr ? console->program() : nullptr;
}

gai_changes gai_console_changes(const gai_console* console) {
  return console != nullptr ? console->changes() : gai_changes{};
}

gai_variables gai_console_variables(const gai_console* console) {
  return console != nullptr ? console->variables() : gai_variables{};
}

const char* gai_console_declarations(const gai_console* console) {
  return console != nullptr ? console->declarations() : "";
}

gai_module* gai_console_module(gai_console* console) {
  return console != nullptr ? console->module() : nullptr;
}

gai_tier gai_console_tier(const gai_console* console) {
  return console != nullptr ? console->tier() : GAI_TIER_OPTIMISED;
}

double gai_console_stepping_seconds(const gai_console* console) {
  return console != nullptr ? std::chrono::duration<double>(console->stepping_time()).count() : 0;
}
