#include "runtime/world/cells.h"

#include <algorithm>
#include <limits>
#include <new>
#include <numeric>
#include <utility>

#include "runtime/values/ownership.h"
#include "runtime/values/sizes.h"
#include "runtime/world/prefetch.h"

namespace gai::runtime {
namespace {

constexpr int32_t kFirstRows = 8;

// The gap keeps columns from lying a power of two apart, where they would fight for the same cache sets.
size_t column_extent(const abi::Column& column, int32_t capacity) {
  const size_t lines = (bytes_for(capacity, column.size) / Buffer::kAlignment) + 1;
  return (lines | 1) * Buffer::kAlignment;
}

bool is_buffered(const abi::Column& column) {
  return (column.flags & (abi::Column::kBuffered | abi::Column::kStaged)) != 0;
}

}  // namespace

Cells::Cells(const abi::Module& module, abi::View& view, std::pmr::memory_resource& memory)
    : module_(module),
      view_(view),
      memory_(memory),
      tables_(&memory),
      counts_(module.cell_types.size, &memory),
      schemas_(&memory),
      columns_(&memory),
      next_columns_(&memory),
      versions_(&memory),
      // Slot 0 is never used, so that `none` has a slot that says it is not alive.
      slots_(1, abi::Slot{.generation = 1, .row = 0, .cell_type = 0}, &memory),
      free_slots_(&memory),
      named_(module.named_cells.size, &memory),
      name_of_slot_(&memory),
      gaps_(&memory) {
  for (const abi::CellType& type : module.cell_types) {
    tables_.push_back({.gone_rows = std::pmr::vector<int32_t>(&memory)});
    for (const abi::Column& column : type.columns) schemas_.push_back(&column);
  }
  columns_.resize(schemas_.size());
  next_columns_.resize(schemas_.size());
  versions_.resize(schemas_.size());
  for (uint32_t type = 0; type < tables_.size(); ++type) move_table(type, kFirstRows);

  view.slots = slots_.data();
  view.counts = counts_.data();
  view.columns = columns_.data();
  view.next_columns = next_columns_.data();
  view.named_cells = named_.data();
}

bool Cells::exists(abi::Ref cell) const {
  if (slot_of(cell) == 0 || slot_of(cell) >= slots_.size() || !is_alive(cell)) return false;
  const abi::Slot& place = slot(cell);
  if (place.cell_type >= type_count()) return false;  // a free slot, in a script without cell types
  return place.row < count(place.cell_type) + tables_[place.cell_type].hidden &&
         load<abi::Ref>(at(first_column(place.cell_type), place.row)) == cell;
}

abi::Ref Cells::in_slot(uint32_t index) const {
  const abi::Ref cell = index < slots_.size() ? abi::Ref{slots_[index].generation} << 32 | index : 0;
  return exists(cell) ? cell : 0;
}

CellIdentity Cells::identity_of(abi::Ref cell) const {
  CellIdentity identity{.serial = serial_of(cell), .type = module_.cell_types[slot(cell).cell_type].name};
  if (slot_of(cell) < name_of_slot_.size()) {
    const uint32_t named = name_of_slot_[slot_of(cell)];
    if (named_[named] == cell) identity.name = module_.named_cells[named].name;
  }
  return identity;
}

PointColumns Cells::positions(uint32_t type) const {
  static constexpr float kOrigin = 0;
  const auto rows = static_cast<size_t>(count(type));
  if (!has_position(type)) return {&kOrigin, &kOrigin, nullptr, rows, 0};
  const auto column = static_cast<uint32_t>(module_.cell_types[type].position_column);
  const auto* x = static_cast<const float*>(columns_[column]);
  const size_t dimensions = schema(column).size / sizeof(float);
  return {x, x + 1, dimensions == 3 ? x + 2 : nullptr, rows, dimensions};
}

int64_t Cells::capacity_for(uint32_t type, int32_t more) const {
  int64_t capacity = tables_[type].capacity;
  while (capacity < int64_t{count(type)} + more) capacity *= 2;
  return capacity;
}

size_t Cells::table_size(uint32_t type, int32_t capacity) const {
  size_t size = 0;
  for (const abi::Column& column : module_.cell_types[type].columns)
    size += column_extent(column, capacity) * (is_buffered(column) ? 2 : 1);
  return size;
}

void Cells::reserve_rows(uint32_t type, int32_t more) {
  const int64_t capacity = capacity_for(type, more);
  if (capacity > std::numeric_limits<int32_t>::max()) throw std::bad_alloc();
  if (capacity != tables_[type].capacity) move_table(type, static_cast<int32_t>(capacity));
}

uint64_t Cells::bytes_to_reserve(uint32_t type, int32_t more) const {
  const int64_t capacity = capacity_for(type, more);
  if (capacity > std::numeric_limits<int32_t>::max()) return UINT64_MAX;
  return capacity != tables_[type].capacity ? table_size(type, static_cast<int32_t>(capacity)) : 0;
}

void Cells::move_table(uint32_t type, int32_t capacity) {
  const size_t size = table_size(type, capacity);
  Table& table = tables_[type];
  table.gone_rows.reserve(capacity);
  gaps_.reserve((capacity / Gaps::kRows) + 1);
  Buffer storage = Buffer::zeros(memory_, size);

  std::byte* next = storage.data();
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    copy_bytes(next, columns_[column], static_cast<size_t>(count(type)) * schema(column).size);
    columns_[column] = next;
    if (is_buffered(schema(column))) next += column_extent(schema(column), capacity);
    next_columns_[column] = next;
    next += column_extent(schema(column), capacity);
  }
  table.storage = std::move(storage);
  table.capacity = capacity;
}

void Cells::reserve_slot() {
  if (!free_slots_.empty() || slots_.size() < slots_.capacity()) return;
  const size_t capacity = std::max<size_t>(kFirstRows, slots_.size() * 2);
  free_slots_.reserve(capacity);
  slots_.reserve(capacity);
  view_.slots = slots_.data();
}

abi::Ref Cells::spawn(uint32_t type, const void* record, const Store& store) {
  GAI_ASSERT(count(type) < tables_[type].capacity);
  const int32_t row = count(type);
  for (uint32_t column = first_column(type) + 2; column < end_column(type); ++column) {
    const abi::Column& member = schema(column);
    const bool is_overwritten =
        record != nullptr && member.role == abi::Role::Var && !holds_lists(*member.type);
    if (!is_overwritten) std::memset(at(column, row), 0, member.size);
  }
  try {
    if (record != nullptr) set_vars(type, row, record, store);
  } catch (const std::bad_alloc&) {
    free_row(type, row, store.blocks);
    throw;
  }

  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(slots_.size()));
    slots_.push_back({.generation = 1});
  }
  const uint32_t index = free_slots_.back();
  free_slots_.pop_back();
  constexpr size_t kSpawnsAhead = 8;
  if (free_slots_.size() >= kSpawnsAhead) prefetch(&slots_[free_slots_[free_slots_.size() - kSpawnsAhead]]);
  slots_[index].row = row;
  slots_[index].cell_type = type;
  const abi::Ref cell = abi::Ref{slots_[index].generation} << 32 | index;
  runtime::store(at(first_column(type), row), cell);
  runtime::store(at(first_column(type) + 1, row), ++spawns_);
  ++counts_[type];
  ++living_;
  ++tables_[type].version;
  return cell;
}

void Cells::set_vars(uint32_t type, int32_t row, const void* record, const Store& store) {
  const abi::Field* const fields = module_.cell_types[type].record->fields.data;
  uint32_t column = first_column(type);
  for (const abi::Column& var : module_.cell_types[type].columns) {
    if (var.role == abi::Role::Var) {
      store_value(*var.type, at(column, row), offset_by(record, fields[var.field].offset), store);
      touch(column);
    }
    ++column;
  }
}

void Cells::hide_from(uint64_t serial) noexcept {
  for (uint32_t type = 0; type < type_count(); ++type) {
    const uint64_t* end = serials(type) + count(type);
    Table& table = tables_[type];
    table.hidden = static_cast<int32_t>(end - std::lower_bound(serials(type), end, serial));
    counts_[type] -= table.hidden;
    table.version += table.hidden;
  }
}

void Cells::show_hidden() noexcept {
  for (uint32_t type = 0; type < type_count(); ++type) {
    Table& table = tables_[type];
    table.version += table.hidden;
    counts_[type] += std::exchange(table.hidden, 0);
  }
}

void Cells::set_name(uint32_t named_cell, abi::Ref cell) {
  if (name_of_slot_.size() <= slot_of(cell)) name_of_slot_.resize(size_t{slot_of(cell)} + 1);
  if (is_alive(cell)) name_of_slot_[slot_of(cell)] = named_cell;
  named_[named_cell] = cell;
}

void Cells::replace(std::span<const abi::Slot> slots, std::span<const uint32_t> free_slots,
                    std::span<const int32_t> counts, uint64_t spawns) {
  GAI_ASSERT(view_.unsettled == 0);
  for (uint32_t type = 0; type < type_count(); ++type) reserve_rows(type, counts[type] - count(type));
  free_slots_.reserve(slots.size());
  slots_.assign(slots.begin(), slots.end());
  view_.slots = slots_.data();
  free_slots_.assign(free_slots.begin(), free_slots.end());
  std::ranges::copy(counts, counts_.begin());
  living_ = std::accumulate(counts.begin(), counts.end(), 0);
  spawns_ = spawns;
  for (Table& table : tables_) ++table.version;
  for (uint64_t& version : versions_) ++version;
}

void Cells::copy_to_spare_row(uint32_t type, int32_t row, int32_t spare) const {
  GAI_ASSERT(spare >= count(type) && spare < tables_[type].capacity);
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    const abi::Role role = schema(column).role;
    if (role != abi::Role::Memo && role != abi::Role::Mind)
      copy_bytes(at(column, spare), at(column, row), schema(column).size);
  }
}

void Cells::forget_memos(uint32_t type, int32_t row) const {
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    if (schema(column).role == abi::Role::Memo) store(at(column, row), abi::MemoHeader{});
  }
}

void Cells::carry_over(uint32_t type, int32_t begin, int32_t end) const {
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    if (schema(column).flags != abi::Column::kStaged) continue;
    copy_bytes(next_at(column, begin), at(column, begin),
               static_cast<size_t>(end - begin) * schema(column).size);
  }
}

void Cells::commit_kernel(uint32_t type) {
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    if (is_buffered(schema(column))) std::swap(columns_[column], next_columns_[column]);
    if ((schema(column).flags & abi::Column::kWrittenWithoutLog) != 0) touch(column);
  }
}

void Cells::mark_gone(abi::Ref cell) {
  GAI_ASSERT(is_alive(cell));
  abi::Slot& place = slots_[slot_of(cell)];
  ++place.generation;
  tables_[place.cell_type].gone_rows.push_back(place.row);
  --living_;
  view_.unsettled = 1;
}

void Cells::free_row(uint32_t type, int32_t row, std::pmr::memory_resource& blocks) const {
  for (uint32_t column = first_column(type); column < end_column(type); ++column) {
    if (holds_value(schema(column))) free_lists(*schema(column).type, at(column, row), blocks);
  }
}

}  // namespace gai::runtime
