#include "tests/fuzz/worlds.h"

#include <algorithm>
#include <span>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/reload/worlds.h"

namespace gai::fuzz {
namespace {

std::string edited(std::string script) {
  const std::pair<const char*, const char*> edits[] = {
      {"calm, tired, cross", "merry, cross, tired, calm"},
      {"effort: float = 1,", "effort: float? = 1, tools: [tag] = [#axe],"},
      {"grid(4, 4)", "grid(5, 4)"},
      {"global barn = 0", "global barn = 0.0\nglobal visitors = [1, 2]"},
      {"var logs = 2", "var timber was logs = 2.0"},
      {"var first_moth: Cell", "var first_moth: Cell?"},
      {"var moths: [Moth]", "var moths: [Cell]"},
      {"  var facing = arrow3(0, 0, 1)\n", "  var neighbours = all(Villager)\n"},
      {"yawn(), stroll(point(0, 0))", "stroll(point(1, 0)), yawn()"},
      {"action fetch_axe", "action borrow_axe"},
      {"spawn Well well", "spawn Well spring"}};
  for (const auto& [part, replacement] : edits) script = test::replaced(script, part, replacement);
  return script;
}

std::vector<Module> compile_samples() {
  const std::string script =
      test::village() + test::read_file(test::source_dir() + "/tests/fuzz/hosted.gai.in");
  const Inputs snippets{"all(Cell)", "step(2); ledger", "for i in 0..40 { spawn Moth { } }",
                        "for v in all(Villager) { despawn v; break }", "1 / (iteration % 2)"};
  std::vector<Module> modules;
  modules.push_back(test::compiled(script, snippets));
  modules.push_back(test::compiled(script, snippets, GAI_TIER_OPTIMISED));
  modules.push_back(test::compiled(edited(script), snippets));
  modules.push_back(test::compiled("cell Moth { var age = 0.5 }\nglobal barn: int? = none", {"all(Moth)"}));
  return modules;
}

void format_in_all_ways(gai_world* world, gai_value value) {
  for (const gai_format format : {GAI_FORMAT_CODE, GAI_FORMAT_JSON}) {
    const char* text = nullptr;
    orderly(world, gai_format_value(world, value, format, &text));
  }
}

template <typename Read>
void look_at_value(gai_world* world, const gai_type& type, Read read) {
  std::vector<uint64_t> value((type.size / sizeof(uint64_t)) + 1);
  if (orderly(world, read(value.data())) == GAI_OK) format_in_all_ways(world, {&type, value.data()});
}

void look_at_cell(gai_world* world, gai_cell cell, bool explains) {
  const gai_cell_type_info* type = gai_cell_type_of(world, cell);
  require(type != nullptr, "a listed cell exists");
  for (const gai_member_info& member : std::span(type->members, type->member_count)) {
    look_at_value(world, *member.type, [&](void* value) {
      return gai_get(world, cell, member.handle, member.type->kind, value, member.type->size);
    });
  }
  gai_brain_status status{};
  orderly(world, gai_get_brain_status(world, cell, &status));
  const char* text = nullptr;
  if (explains)
    orderly(world, gai_explain(world, cell, cell.id % 2 == 0 ? GAI_FORMAT_TEXT : GAI_FORMAT_JSON, &text));
}

}  // namespace

const std::vector<Module>& sample_modules() {
  static const std::vector<Module> kModules = compile_samples();
  return kModules;
}

gai_limits tight_limits() {
  gai_limits limits = gai_default_world_def().limits;
  limits.memory_bytes = size_t{64} << 20;
  limits.cell_steps = 5000;
  limits.host_steps = 20'000;
  limits.total_steps = 1'000'000;
  limits.cells = 200;
  limits.list_length = 2000;
  limits.effects = 500;
  limits.signals = 2000;
  return limits;
}

gai_status orderly(const gai_world* world, gai_status status) {
  require(status != GAI_ERROR_INTERNAL, "no call meets a defect", gai_world_error(world));
  require(status == GAI_OK || *gai_world_error(world) != '\0', "a failure has a message",
          gai_status_name(status));
  return status;
}

void look_at(gai_world* world) {
  const gai_module* module = gai_world_module(world);
  const gai_schema& schema = *gai_module_schema(module);
  for (const gai_global_info& global : std::span(schema.globals, schema.global_count)) {
    look_at_value(world, *global.type, [&](void* value) {
      return gai_get_global(world, global.handle, global.type->kind, value, global.type->size);
    });
  }
  for (const gai_cell_type_info& type : std::span(schema.cell_types, schema.cell_type_count)) {
    gai_cell cells[6];
    size_t count = 0;
    if (orderly(world, gai_list_cells(world, type.handle, cells, std::size(cells), &count)) != GAI_OK)
      continue;
    for (size_t index = 0; index < std::min(count, std::size(cells)); ++index) {
      look_at_cell(world, cells[index], index < 2);
    }
  }
}

}  // namespace gai::fuzz
