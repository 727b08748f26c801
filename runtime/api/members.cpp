// Reads and writes of members and globals.
#include <cstring>
#include <span>

#include "runtime/api/values.h"
#include "runtime/values/ownership.h"
#include "runtime/world/state.h"

namespace gai::api {
namespace {

// A member that has none is computed when it is read.
bool has_column(const Place& member) { return member.role == GAI_ROLE_VAR || member.role == GAI_ROLE_RESULT; }

// Follows one member from cell to cell. A game does this for every actor in every frame, and cells mostly
// come in runs of one type. So it keeps that type's column at hand, and a cell costs one look at its slot.
class MemberCursor {
 public:
  MemberCursor(gai_world& world, gai_member member, gai_kind kind, size_t size)
      : world_(world),
        cells_(world.core.state().cells),
        slots_(cells_.slots()),
        member_(world.handles.current(member)),
        kind_(kind),
        size_(size) {}

  // Moves to the cell, and returns whether its type differs from that of the previous one.
  bool move_to(gai_cell cell) {
    if (runtime::slot_of(cell.id) < slots_.size() && runtime::is_alive(cell.id, slots_.data())) {
      row_ = static_cast<size_t>(slots_[runtime::slot_of(cell.id)].row);
      if (row_ < refs_.size() && refs_[row_] == cell.id) return false;
    }
    enter_type_of(cell);
    return true;
  }

  const Place& place() const { return *place_; }
  // `column` and `value` must not be used for a lazy val.
  uint32_t column() const { return cells_.first_column(cell_type_) + place_->index; }
  void* value() const { return runtime::offset_by(values_, row_ * size_); }

 private:
  void enter_type_of(gai_cell cell) {
    expect_cell(world_, cell);
    const uint32_t cell_type = cells_.slot(cell.id).cell_type;
    row_ = static_cast<size_t>(cells_.slot(cell.id).row);
    refs_ = cells_.refs(cell_type);
    place_ = &member_of(world_.catalogue(), cell_type, member_);
    expect_layout(place_->name, *place_->type, kind_, size_);
    cell_type_ = cell_type;
    if (has_column(*place_)) values_ = cells_.at(column(), 0);
  }

  const gai_world& world_;
  const runtime::Cells& cells_;
  std::span<const abi::Slot> slots_;
  gai_member member_;
  gai_kind kind_;
  size_t size_;
  const Place* place_ = nullptr;
  uint32_t cell_type_ = 0;
  std::span<const abi::Ref> refs_;
  size_t row_ = 0;
  void* values_ = nullptr;
};

// Whether any bytes are a value of the type, and are stored as they are.
bool is_raw(const abi::Type& type) {
  using enum abi::Kind;
  const abi::Kind kind = type.kind;
  return kind == Int || kind == Float || kind == Instant || kind == Point || kind == Arrow ||
         kind == Point3 || kind == Arrow3;
}

// Checks and copies all values before the first is written, which might free a list that a later one shares.
const std::byte* validated_copies(gai_world& world, const abi::Type& type, const std::byte* values,
                                  size_t count, size_t stride, std::pmr::memory_resource& lists) {
  std::byte* copies = world.stage_value(count * type.size);
  for (size_t index = 0; index < count; ++index) {
    std::byte* copy = copies + (index * type.size);
    runtime::copy_bytes(copy, values + (index * stride), type.size);
    validate_host_value(world, type, copy);
    if (count > 1 && runtime::holds_lists(type)) runtime::own_lists(type, copy, lists);
  }
  return copies;
}

const Place& global_of(const gai_world& world, gai_global global, gai_kind kind, size_t size) {
  const Place* place = world.catalogue().find(world.handles.current(global));
  if (place == nullptr) refuse_handle("global");
  expect_layout(place->name, *place->type, kind, size);
  return *place;
}

// Evaluates a lazy val. Its lists are copied, because the next evaluation in a bulk read would overwrite
// them.
const void* read_lazy(gai_world& world, const Place& place, abi::Ref cell) {
  void* value = world.stage_value(place.type->size);
  expect_no_fault(world, world.core.read_lazy(place.index, cell, value), cell);
  runtime::own_lists(layout_of(*place.type), value, world.lazy_lists);
  return value;
}

}  // namespace
}  // namespace gai::api

using namespace gai::api;
using gai::runtime::copy_bytes;

gai_status gai_get(gai_world* world, gai_cell cell, gai_member member, gai_kind kind, void* value,
                   size_t size) {
  return gai_get_many(world, &cell, 1, member, kind, value, size, size);
}

gai_status gai_set(gai_world* world, gai_cell cell, gai_member member, gai_kind kind, const void* value,
                   size_t size) {
  return gai_set_many(world, &cell, 1, member, kind, value, size, size);
}

gai_status gai_get_many(gai_world* world, const gai_cell* cells, size_t count, gai_member member,
                        gai_kind kind, void* values, size_t size, size_t stride) {
  return with_started_world(world, [&] {
    if (count == 0) return;
    required(cells, "cells");
    auto* out = static_cast<std::byte*>(required(values, "value"));
    if (stride < size) refuse(GAI_ERROR_ARGUMENT, "a stride of %zu is below the size, %zu", stride, size);
    MemberCursor cursor(*world, member, kind, size);
    for (size_t index = 0; index < count; ++index, out += stride) {
      cursor.move_to(cells[index]);
      const Place& place = cursor.place();
      if (!has_column(place)) {
        if (index == 0) world->lazy_lists.release();
        copy_bytes(out, read_lazy(*world, place, cells[index].id), size);
      } else if (gai::runtime::holds_cells(layout_of(*place.type))) {
        // The world first clears references to cells that are gone, which may move rows but no column.
        copy_bytes(out, world->core.member(cells[index].id, place.index), size);
      } else {
        copy_bytes(out, cursor.value(), size);
      }
    }
  });
}

gai_status gai_set_many(gai_world* world, const gai_cell* cells, size_t count, gai_member member,
                        gai_kind kind, const void* values, size_t size, size_t stride) {
  return with_started_world(world, [&] {
    if (count == 0) return;
    required(cells, "cells");
    const auto* in = static_cast<const std::byte*>(required(values, "value"));
    MemberCursor cursor(*world, member, kind, size);
    gai::runtime::State& state = world->core.state();
    for (const gai_cell cell : std::span(cells, count)) {
      if (!cursor.move_to(cell)) continue;
      expect_writable(cursor.place());
      state.cells.touch(cursor.column());
    }
    const gai::abi::Type& type = layout_of(*cursor.place().type);
    state.begin_epoch();
    if (is_raw(type)) {
      for (size_t index = 0; index < count; ++index) {
        cursor.move_to(cells[index]);
        copy_bytes(cursor.value(), in + (index * stride), size);
      }
    } else {
      std::pmr::monotonic_buffer_resource lists(&world->memory);
      const std::byte* copies = validated_copies(*world, type, in, count, stride, lists);
      for (size_t index = 0; index < count; ++index) {
        cursor.move_to(cells[index]);
        store_value(type, cursor.value(), copies + (index * size), state.store());
      }
    }
    if (world->inputs != nullptr) world->inputs->wrote_member({cells, count}, member);
  });
}

gai_status gai_get_global(gai_world* world, gai_global global, gai_kind kind, void* value, size_t size) {
  return with_started_world(world, [&] {
    required(value, "value");
    const Place& place = global_of(*world, global, kind, size);
    if (place.role == GAI_ROLE_LAZY) world->lazy_lists.release();
    const void* found =
        place.role == GAI_ROLE_LAZY ? read_lazy(*world, place, 0) : world->core.global(place.index);
    if (size != 0) std::memcpy(value, found, size);
  });
}

gai_status gai_set_global(gai_world* world, gai_global global, gai_kind kind, const void* value,
                          size_t size) {
  return with_started_world(world, [&] {
    const Place& place = global_of(*world, global, kind, size);
    expect_writable(place);
    void* copy = std::memcpy(world->stage_value(size), required(value, "value"), size);
    validate_host_value(*world, layout_of(*place.type), copy);
    expect_done(world->core.set_global(place.index, copy));
    if (world->inputs != nullptr) world->inputs->wrote_global(place.index);
  });
}
