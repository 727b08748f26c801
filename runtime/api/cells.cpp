// Spawning, finding and signalling cells.
#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/api/values.h"
#include "runtime/values/arena.h"
#include "runtime/values/ownership.h"
#include "runtime/values/write.h"

namespace gai::api {
namespace {

const CellTypeGroup& group_of(const gai_world& world, gai_cell_type type) {
  const CellTypeGroup* family = world.catalogue().find(type);
  if (family == nullptr) refuse_handle("cell type");
  return *family;
}

uint32_t spawnable_type(const gai_world& world, gai_cell_type type) {
  const CellTypeGroup& family = group_of(world, type);
  const gai_schema& schema = world.catalogue().schema();
  if (family.cell_types.empty() || schema.cell_types[family.cell_types.front()].handle.id != type.id) {
    refuse(GAI_ERROR_WRONG_TYPE, "`%s` is not a cell type, so it cannot be spawned", family.name);
  }
  return family.cell_types.front();
}

const void* record_of(gai_world& world, uint32_t cell_type, std::span<const gai_init> vars) {
  const abi::CellType& type = world.catalogue().table().cell_types[cell_type];
  const abi::Type& layout = *type.record;
  std::byte* record = world.stage_value(layout.size + layout.fields.size);
  auto* given = reinterpret_cast<uint8_t*>(record + layout.size);
  for (const gai_init& var : vars) {
    const Place& place = member_of(world.catalogue(), cell_type, world.handles.current(var.member));
    expect_writable(place);
    expect_layout(place.name, *place.type, var.kind, var.size);
    const uint32_t field = type.columns[place.index].field;
    if (given[field] != 0) refuse(GAI_ERROR_ARGUMENT, "`%s` is given twice", place.name);
    given[field] = 1;
    void* value = std::memcpy(record + layout.fields[field].offset, required(var.value, "value"), var.size);
    validate_host_value(world, layout_of(*place.type), value);
  }
  for (size_t field = 0; field < layout.fields.size; ++field) {
    if (given[field] == 0 && layout.fields[field].has_default == 0) {
      refuse(GAI_ERROR_ARGUMENT, "`%s.%s` has no default, so a spawn must give it", type.name,
             layout.fields[field].name);
    }
  }
  expect_no_fault(world, world.core.fill_defaults(layout, record, given));
  return record;
}

// Each type's cells are in spawn order already, so this merges them by their serials.
void merge_cells(gai_world& world, const CellTypeGroup& family, std::span<gai_cell> out) {
  constexpr uint32_t kSerialColumn = 1;
  auto* taken = reinterpret_cast<size_t*>(world.stage_value(family.cell_types.size() * sizeof(size_t)));
  for (gai_cell& cell : out) {
    size_t earliest = 0;
    uint64_t earliest_serial = UINT64_MAX;
    for (size_t index = 0; index < family.cell_types.size(); ++index) {
      const uint32_t type = family.cell_types[index];
      if (taken[index] == world.core.cells(type).size()) continue;
      const uint64_t serial =
          static_cast<const uint64_t*>(world.core.column(type, kSerialColumn))[taken[index]];
      if (serial < earliest_serial) {
        earliest = index;
        earliest_serial = serial;
      }
    }
    cell = {world.core.cells(family.cell_types[earliest])[taken[earliest]++]};
  }
}

}  // namespace
}  // namespace gai::api

using namespace gai::api;

gai_status gai_spawn(gai_world* world, gai_cell_type type, const gai_init* vars, size_t count,
                     gai_cell* cell) {
  if (cell != nullptr) *cell = {};
  return with_started_world(world, [&] {
    if (count > 0) required(vars, "vars");
    const uint32_t cell_type = spawnable_type(*world, type);
    if (world->inputs != nullptr) world->inputs->call_is(Call::Spawn);
    gai::abi::Ref spawned = 0;
    expect_done(world->core.spawn(cell_type, record_of(*world, cell_type, {vars, count}), &spawned));
    if (world->inputs != nullptr) world->inputs->spawned({spawned}, {vars, count});
    if (cell != nullptr) *cell = {spawned};
  });
}

gai_status gai_despawn(gai_world* world, gai_cell cell) {
  return with_started_world(world, [&] {
    expect_cell(*world, cell);
    expect_done(world->core.despawn(cell.id));
    if (world->inputs != nullptr) world->inputs->despawned(cell);
  });
}

bool gai_cell_exists(const gai_world* world, gai_cell cell) {
  return world != nullptr && world->core.exists(cell.id);
}

const gai_cell_type_info* gai_cell_type_of(const gai_world* world, gai_cell cell) {
  if (!gai_cell_exists(world, cell)) return nullptr;
  return &world->catalogue().schema().cell_types[world->core.type_of(cell.id)];
}

gai_status gai_named_cell(gai_world* world, const char* name, gai_cell* cell) {
  return with_started_world(world, [&] {
    *required(cell, "cell") = {};
    const std::string_view wanted = required(name, "name");
    const gai_schema& schema = world->catalogue().schema();
    for (uint32_t index = 0; index < schema.named_cell_count; ++index) {
      if (wanted != schema.named_cells[index].name) continue;
      const gai::abi::Ref found = world->core.named_cell(index);
      if (!world->core.exists(found)) refuse(GAI_ERROR_STALE_CELL, "the cell `%s` is gone", name);
      *cell = {found};
      return;
    }
    refuse(GAI_ERROR_NOT_FOUND, "there is no cell named `%s`", name);
  });
}

gai_status gai_list_cells(gai_world* world, gai_cell_type type, gai_cell* cells, size_t capacity,
                          size_t* count) {
  return with_started_world(world, [&] {
    *required(count, "count") = 0;
    if (capacity > 0) required(cells, "cells");
    const CellTypeGroup& family = group_of(*world, type);
    for (const uint32_t cell_type : family.cell_types) *count += world->core.cells(cell_type).size();
    const std::span out(cells, std::min(capacity, *count));
    if (family.cell_types.size() > 1) {
      merge_cells(*world, family, out);
    } else if (!out.empty()) {
      std::memcpy(out.data(), world->core.cells(family.cell_types.front()).data(), out.size_bytes());
    }
  });
}

gai_status gai_send(gai_world* world, const gai_cell* cells, size_t count, gai_signal signal,
                    const void* arguments, size_t size) {
  return with_started_world(world, [&] {
    const gai_signal_info* info = world->catalogue().find(world->handles.current(signal));
    if (info == nullptr) refuse_handle("signal");
    expect_layout(info->name, *info->arguments, GAI_STRUCT, size);
    if (count > 0) required(cells, "cells");
    for (const gai_cell cell : std::span(cells, count)) expect_cell(*world, cell);
    void* copy = world->stage_value(size);
    if (size != 0) std::memcpy(copy, required(arguments, "arguments"), size);
    const gai::abi::Type& type = layout_of(*info->arguments);
    validate_host_value(*world, type, copy);
    gai::runtime::Arena lists(world->memory);
    gai::runtime::own_lists(type, copy, lists);
    gai::runtime::clamp_percents(type, copy);
    const auto index = static_cast<uint32_t>(info - world->catalogue().schema().signals);
    expect_done(world->core.send(index, copy, {reinterpret_cast<const gai::abi::Ref*>(cells), count}));
    if (world->inputs != nullptr) world->inputs->sent({cells, count}, index, copy);
  });
}
