// Reads and writes of members and globals.
#include <cstring>

#include "runtime/api/values.h"
#include "runtime/values/ownership.h"

namespace gai::api {
namespace {

// Finds one member in cell after cell. Cells mostly come in runs of one type, so it remembers the last.
class MemberFinder {
 public:
  MemberFinder(const gai_world& world, gai_member member, gai_kind kind, size_t size)
      : world_(world), member_(member), kind_(kind), size_(size) {}

  const Place& in(gai_cell cell) {
    expect_cell(world_, cell);
    const uint32_t cell_type = world_.core.type_of(cell.id);
    if (place_ == nullptr || cell_type != cell_type_) {
      place_ = &member_of(world_.catalogue(), cell_type, member_);
      cell_type_ = cell_type;
      expect_layout(place_->name, *place_->type, kind_, size_);
    }
    return *place_;
  }

 private:
  const gai_world& world_;
  gai_member member_;
  gai_kind kind_;
  size_t size_;
  const Place* place_ = nullptr;
  uint32_t cell_type_ = 0;
};

const Place& global_of(const gai_world& world, gai_global global, gai_kind kind, size_t size) {
  const Place* place = world.catalogue().find(global);
  if (place == nullptr) refuse_handle("global");
  expect_layout(place->name, *place->type, kind, size);
  return *place;
}

// Its lists are copied, as they would not survive the next lazy val of a bulk read.
const void* read_lazy(gai_world& world, const Place& place, abi::Ref cell) {
  void* value = world.stage_value(place.type->size);
  expect_no_fault(world, world.core.read_lazy(place.index, cell, value), cell);
  runtime::own_lists(layout_of(*place.type), value, world.lazy_lists);
  return value;
}

}  // namespace
}  // namespace gai::api

using namespace gai::api;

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
    MemberFinder finder(*world, member, kind, size);
    if (finder.in(cells[0]).role == GAI_ROLE_LAZY) world->lazy_lists.release();
    for (size_t index = 0; index < count; ++index) {
      const gai_cell cell = cells[index];
      const Place& place = finder.in(cell);
      const void* value = place.role == GAI_ROLE_LAZY ? read_lazy(*world, place, cell.id)
                                                      : world->core.member(cell.id, place.index);
      if (size != 0) std::memcpy(out + (index * stride), value, size);
    }
  });
}

gai_status gai_set_many(gai_world* world, const gai_cell* cells, size_t count, gai_member member,
                        gai_kind kind, const void* values, size_t size, size_t stride) {
  return with_started_world(world, [&] {
    if (count == 0) return;
    required(cells, "cells");
    const auto* in = static_cast<const std::byte*>(required(values, "value"));
    MemberFinder finder(*world, member, kind, size);
    // All is checked and copied before the first write, which might free a list that a later value shares.
    const gai::abi::Type& type = layout_of(*finder.in(cells[0]).type);
    std::byte* copies = world->stage_value(count * size);
    std::pmr::monotonic_buffer_resource lists(&world->memory);
    for (size_t index = 0; index < count; ++index) {
      expect_writable(finder.in(cells[index]));
      std::byte* copy = copies + (index * size);
      std::memcpy(copy, in + (index * stride), size);
      admit(*world, type, copy);
      if (count > 1) gai::runtime::own_lists(type, copy, lists);
    }
    for (size_t index = 0; index < count; ++index) {
      const gai_cell cell = cells[index];
      expect_done(world->core.set_member(cell.id, finder.in(cell).index, copies + (index * size)));
    }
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
    admit(*world, layout_of(*place.type), copy);
    expect_done(world->core.set_global(place.index, copy));
  });
}
