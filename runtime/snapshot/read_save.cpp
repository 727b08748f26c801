// Turns a save into an Image. A checksum stops accidents but not malice, so every number is checked against
// what the runtime and compiled code take for granted.
#include <algorithm>

#include "runtime/abi/clock.h"
#include "runtime/snapshot/envelope.h"
#include "runtime/snapshot/retuning.h"
#include "runtime/snapshot/save.h"
#include "runtime/snapshot/saved_graphs.h"
#include "runtime/snapshot/saved_minds.h"
#include "runtime/snapshot/saved_schema.h"
#include "runtime/snapshot/saved_searches.h"
#include "runtime/snapshot/saved_types.h"
#include "runtime/snapshot/saved_values.h"
#include "runtime/values/sizes.h"

namespace gai::runtime {
namespace {

// While a save is being read, a slot without a cell has one of these as its row.
constexpr int32_t kUnusedSlot = -1;
constexpr int32_t kFreeSlot = -2;

class SaveReader {
 public:
  SaveReader(const SaveContents& contents, Symbols& symbols, Arena& arena)
      : in_(contents.bytes, contents.version),
        arena_(arena),
        schema_(read_schema(in_, arena)),
        image_{.schema = &schema_, .save_version = contents.version, .counters = read_counters()},
        slots_(read_slots()),
        values_(in_, symbols, slots_, arena) {}

  Image read() {
    read_free_slots();
    read_cells();
    read_named_cells();
    read_globals();
    read_defaults();
    const std::span graphs = take_zeros<GraphImage>(arena_, schema_.graphs.size);
    for (GraphImage& graph : graphs) graph = read_graph(in_, slots_.size(), arena_);
    image_.graphs = graphs;
    read_signals();
    if (in_.version() >= 2) image_.searches = read_searches(in_, values_, arena_);
    expect_valid(in_.at_end(), "it goes on after its end");
    for (abi::Slot& slot : slots_) slot.row = std::max(slot.row, 0);
    image_.slots = slots_;
    return image_;
  }

 private:
  Counters read_counters() {
    const Counters counters{.time = in_.time_within(0, abi::kLongestTime - 1),
                            .iteration = static_cast<int32_t>(in_.u32()),
                            .dt = in_.f32(),
                            .seed = in_.u64(),
                            .host_draws = in_.u32(),
                            .spawns = in_.u64()};
    expect_valid(counters.dt >= 0 && abi::microseconds(counters.dt) < abi::kLongestTime,
                 "its `dt` is out of range");
    expect_valid(counters.spawns < uint64_t{1} << 62, "it counts too many spawns");
    return counters;
  }

  std::span<abi::Slot> read_slots() {
    const std::span slots = take_zeros<abi::Slot>(arena_, size_t{in_.count(sizeof(uint32_t))} + 1);
    slots[0] = {.generation = 1, .row = kUnusedSlot};
    for (abi::Slot& slot : slots.subspan(1)) {
      slot = {.generation = in_.u32(), .row = kUnusedSlot};
      expect_valid(slot.generation != 0, "a slot has no generation");
    }
    return slots;
  }

  uint32_t take_slot(int32_t row, uint32_t cell_type) {
    const uint32_t index = in_.index_below(slots_.size());
    abi::Slot& slot = slots_[index];
    expect_valid(index != 0 && slot.row == kUnusedSlot && slot.generation != kRetiredGeneration,
                 "a slot is used twice");
    slot.row = row;
    slot.cell_type = cell_type;
    return index;
  }

  abi::Ref cell_in(uint32_t slot) const { return abi::Ref{slots_[slot].generation} << 32 | slot; }

  void read_free_slots() {
    const std::span free_slots = take_zeros<uint32_t>(arena_, in_.count(sizeof(uint32_t)));
    for (uint32_t& slot : free_slots) slot = take_slot(kFreeSlot, 0);
    image_.free_slots = free_slots;
  }

  void read_cells() {
    size_t column_count = 0;
    for (const abi::CellType& type : schema_.cell_types) column_count += type.columns.size;
    const std::span columns = take_zeros<void*>(arena_, column_count);
    const std::span counts = take_zeros<int32_t>(arena_, schema_.cell_types.size);
    image_.columns = columns.data();
    image_.counts = counts.data();

    std::pmr::vector<uint64_t> serials(&arena_);
    for (uint32_t type = 0; type < counts.size(); ++type) {
      counts[type] = read_rows(type, &columns[schema_.cell_types[type].first_column], serials);
    }
    std::ranges::sort(serials);
    expect_valid(std::ranges::adjacent_find(serials) == serials.end(), "two cells have one number");

    for (uint32_t type = 0; type < counts.size(); ++type) {
      const abi::CellType& cell_type = schema_.cell_types[type];
      for (uint32_t index = 0; index < cell_type.columns.size; ++index) {
        const abi::Column& column = cell_type.columns[index];
        if (is_saved(column)) columns[cell_type.first_column + index] = read_column(column, counts[type]);
      }
      if (const abi::Brain* brain = cell_type.brain) {
        columns[brain->column] = read_minds(in_, values_, *brain, counts[type], image_.counters.time, arena_);
      }
    }
  }

  int32_t read_rows(uint32_t type, void** columns, std::pmr::vector<uint64_t>& all_serials) {
    const auto count = static_cast<int32_t>(in_.count(sizeof(uint32_t) + sizeof(uint64_t)));
    const std::span refs = take_zeros<abi::Ref>(arena_, count);
    const std::span serials = take_zeros<uint64_t>(arena_, count);
    for (int32_t row = 0; row < count; ++row) {
      refs[row] = cell_in(take_slot(row, type));
      serials[row] = in_.u64();
      expect_valid(serials[row] > (row > 0 ? serials[row - 1] : 0) && serials[row] <= image_.counters.spawns,
                   "its cells are not in spawn order");
    }
    all_serials.insert(all_serials.end(), serials.begin(), serials.end());
    columns[0] = refs.data();
    columns[1] = serials.data();
    return count;
  }

  void* read_column(const abi::Column& column, int32_t rows) {
    constexpr uint64_t kTimerBytes = 17;
    in_.expect_room(rows, holds_value(column) ? least_bytes_of(*column.type) : kTimerBytes);
    void* values = take_zeros(arena_, bytes_for(rows, column.size));
    for (int32_t row = 0; row < rows; ++row) {
      void* value = offset_by(values, static_cast<size_t>(row) * column.size);
      if (holds_value(column)) {
        values_.read(*column.type, value);
      } else {
        store(value, abi::Timer{.due = in_.time_within(-1, 2 * abi::kLongestTime),
                                .last_run = in_.time_within(-abi::kLongestTime, image_.counters.time),
                                .started = in_.flag() ? 1U : 0U,
                                .is_first_wait = in_.version() >= 2 && in_.flag() ? 1U : 0U});
      }
    }
    return values;
  }

  void read_named_cells() {
    const std::span cells = take_zeros<abi::Ref>(arena_, schema_.named_cells.size);
    for (size_t index = 0; index < cells.size(); ++index) {
      cells[index] = values_.read_ref({&schema_.named_cells[index].cell_type, 1});
    }
    image_.named_cells = cells.data();
  }

  void read_globals() {
    void* globals = take_zeros(arena_, schema_.globals_size);
    for (const abi::Global& global : schema_.globals) {
      values_.read(*global.type, offset_by(globals, global.offset));
    }
    image_.globals = globals;
  }

  void* read_value(const abi::Type& type) {
    in_.expect_room(1, least_bytes_of(type));
    void* value = take_zeros(arena_, type.size);
    values_.read(type, value);
    return value;
  }

  // Version 1 has none, so nothing in it follows an edited default.
  void read_defaults() {
    image_.defaults = no_rows_at_default(schema_, arena_);
    if (in_.version() == 1) return;
    for_each_default(image_, [&](uint32_t& entry, size_t rows) { entry = in_.index_below(rows + 1); });
  }

  void read_signals() {
    std::pmr::vector<QueuedSignal> queued(&arena_);
    for (uint32_t sends = in_.count(2 * sizeof(uint32_t)); sends > 0; --sends) {
      const uint32_t signal = in_.index_below(schema_.signals.size);
      void* arguments = read_value(*schema_.signals[signal].arguments);
      for (uint32_t receivers = in_.count(sizeof(uint32_t)); receivers > 0; --receivers) {
        const uint32_t slot = in_.index_below(slots_.size());
        expect_valid(slots_[slot].row >= 0, "a signal is for a cell that is not there");
        queued.push_back({cell_in(slot), arguments, signal});
      }
    }
    image_.queued = {
        static_cast<const QueuedSignal*>(arena_.copy(queued.data(), queued.size() * sizeof(QueuedSignal))),
        queued.size()};
  }

  ByteReader in_;
  Arena& arena_;
  const abi::Module& schema_;
  Image image_;
  std::span<abi::Slot> slots_;
  ValueReader values_;
};

}  // namespace

Image read_save(std::span<const uint8_t> bytes, Symbols& symbols, Arena& arena) {
  return SaveReader(open_envelope(bytes), symbols, arena).read();
}

}  // namespace gai::runtime
