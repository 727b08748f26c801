#include "runtime/live/lookup.h"

#include <algorithm>
#include <charconv>

#include "runtime/api/console_support.h"
#include "runtime/values/text.h"

namespace gai::live {

abi::Ref find_cell(gai_world& world, std::string_view name) {
  const abi::Module& module = world.core.module();
  const size_t mark = name.find('#');
  if (mark == std::string_view::npos) {
    for (uint32_t index = 0; index < module.named_cells.size; ++index) {
      const abi::Ref cell = world.core.named_cell(index);
      if (name == module.named_cells[index].name && world.core.exists(cell)) return cell;
    }
    return 0;
  }
  uint64_t serial = 0;
  std::from_chars(name.data() + mark + 1, name.data() + name.size(), serial);
  for (uint32_t type = 0; type < module.cell_types.size; ++type) {
    if (name.substr(0, mark) == module.cell_types[type].name)
      return api::cell_with_serial(world, type, serial);
  }
  return 0;
}

abi::Ref required_cell(gai_world& world, std::string_view name) {
  const abi::Ref cell = find_cell(world, name);
  if (cell == 0) api::refuse(GAI_ERROR_NOT_FOUND, "there is no cell `%.200s`", std::string(name).c_str());
  return cell;
}

std::string cell_name(const runtime::CellIdentity& cell) {
  std::pmr::string name;
  runtime::append_cell(name, cell);
  return std::string(name);
}

std::vector<Variable> members_of(const gai_world& world, uint32_t cell_type) {
  const gai_cell_type_info& info = world.catalogue().schema().cell_types[cell_type];
  std::vector<Variable> members;
  for (const gai_member_info& member : std::span(info.members, info.member_count))
    members.push_back({world.catalogue().find(cell_type, member.handle), member.handle.id, false});
  return members;
}

std::vector<Variable> globals_of(const gai_world& world) {
  const gai_schema& schema = world.catalogue().schema();
  std::vector<Variable> globals;
  for (const gai_global_info& global : std::span(schema.globals, schema.global_count))
    globals.push_back({world.catalogue().find(global.handle), global.handle.id, true});
  return globals;
}

std::optional<Variable> find_variable(const std::vector<Variable>& variables, std::string_view name) {
  const auto found =
      std::ranges::find_if(variables, [&](const Variable& one) { return name == one.place->name; });
  return found != variables.end() ? std::optional(*found) : std::nullopt;
}

const void* read_variable(gai_world& world, const Variable& variable, abi::Ref cell, abi::Fault& fault) {
  const api::Place& place = *variable.place;
  if (variable.is_global && place.role != GAI_ROLE_LAZY) return world.core.global(place.index);
  if (place.role == GAI_ROLE_VAR || place.role == GAI_ROLE_RESULT)
    return world.core.member(cell, place.index);
  void* value = world.stage_value(place.type->size);
  fault = world.core.read_lazy(place.index, cell, value);
  return fault == 0 ? value : nullptr;
}

std::string source_text(const gai_world& world, const abi::Type& type, const void* value) {
  std::pmr::string text;
  runtime::append_brief_source(text, type, value, world.core.names());
  return std::string(text);
}

std::optional<double> number_in(const abi::Type& type, const void* value) {
  switch (type.kind) {
    case abi::Kind::Bool: return runtime::load<uint8_t>(value);
    case abi::Kind::Int:
    case abi::Kind::Enum: return runtime::load<int32_t>(value);
    case abi::Kind::Float:
    case abi::Kind::Percent: return runtime::load<float>(value);
    case abi::Kind::Instant: return static_cast<double>(runtime::load<int64_t>(value)) / 1e6;
    default: return std::nullopt;
  }
}

}  // namespace gai::live
