// The parts of a save, in the order in which read_save.cpp takes them.
#include "runtime/snapshot/envelope.h"
#include "runtime/snapshot/retuning.h"
#include "runtime/snapshot/save.h"
#include "runtime/snapshot/saved_graphs.h"
#include "runtime/snapshot/saved_minds.h"
#include "runtime/snapshot/saved_schema.h"
#include "runtime/snapshot/saved_searches.h"
#include "runtime/snapshot/saved_values.h"

namespace gai::runtime {
namespace {

class SaveWriter {
 public:
  SaveWriter(const Image& image, const Symbols& symbols, Bytes& bytes)
      : image_(image),
        schema_(*image.schema),
        memory_(*bytes.get_allocator().resource()),
        out_(bytes),
        values_(out_, symbols, memory_) {}

  void write() {
    write_schema(out_, schema_, memory_);
    write_counters();
    write_slots();
    for (uint32_t type = 0; type < schema_.cell_types.size; ++type) write_rows(type);
    for (uint32_t type = 0; type < schema_.cell_types.size; ++type) write_columns(type);
    for (uint32_t index = 0; index < schema_.named_cells.size; ++index) out_.u64(image_.named_cells[index]);
    for (const abi::Global& global : schema_.globals) {
      if (global.is_const == 0) values_.write(*global.type, offset_by(image_.globals, global.offset));
    }
    for_each_default(image_, [&](uint32_t entry, size_t /*rows*/) { out_.u32(entry); });
    for (const GraphImage& graph : image_.graphs) write_graph(out_, graph, image_.slots.size());
    write_signals();
    write_searches(out_, values_, image_.searches);
  }

 private:
  void write_counters() {
    const Counters& counters = image_.counters;
    out_.u64(counters.time);
    out_.u32(counters.iteration);
    out_.f32(counters.dt);
    out_.u64(counters.seed);
    out_.u32(counters.host_draws);
    out_.u64(counters.spawns);
  }

  void write_slots() {
    out_.count(image_.slots.size() - 1);
    for (const abi::Slot& slot : image_.slots.subspan(1)) out_.u32(slot.generation);
    out_.count(image_.free_slots.size());
    for (const uint32_t slot : image_.free_slots) out_.u32(slot);
  }

  void write_rows(uint32_t type) {
    const auto* serial =
        static_cast<const uint64_t*>(image_.columns[schema_.cell_types[type].first_column + 1]);
    out_.count(image_.counts[type]);
    for (const abi::Ref cell : image_.refs(type)) {
      out_.u32(slot_of(cell));
      out_.u64(*serial++);
    }
  }

  void write_columns(uint32_t type) {
    uint32_t number = schema_.cell_types[type].first_column;
    for (const abi::Column& column : schema_.cell_types[type].columns) {
      const void* value = image_.columns[number++];
      if (!is_saved(column)) continue;
      for (int32_t row = 0; row < image_.counts[type]; ++row, value = offset_by(value, column.size)) {
        if (holds_value(column)) {
          values_.write(*column.type, value);
        } else {
          write_timer(load<abi::Timer>(value));
        }
      }
    }
    const abi::Brain* brain = schema_.cell_types[type].brain;
    for (int32_t row = 0; brain != nullptr && row < image_.counts[type]; ++row) {
      write_mind(out_, values_, *brain, image_.mind(*brain, row));
    }
  }

  void write_timer(const abi::Timer& timer) {
    out_.u64(timer.due);
    out_.u64(timer.last_run);
    out_.flag(timer.started != 0);
    out_.flag(timer.is_first_wait != 0);
  }

  void write_signals() {
    size_t sends = 0;
    for_each_send(image_.queued, [&](std::span<const QueuedSignal>) { ++sends; });
    out_.count(sends);
    for_each_send(image_.queued, [&](std::span<const QueuedSignal> queued) {
      out_.u32(queued[0].signal);
      values_.write(*schema_.signals[queued[0].signal].arguments, queued[0].arguments);
      out_.count(queued.size());
      for (const QueuedSignal& signal : queued) out_.u32(slot_of(signal.receiver));
    });
  }

  const Image& image_;
  const abi::Module& schema_;
  std::pmr::memory_resource& memory_;
  ByteWriter out_;
  ValueWriter values_;
};

}  // namespace

void write_save(const Image& image, const Symbols& symbols, Bytes& bytes) {
  begin_envelope(bytes);
  SaveWriter(image, symbols, bytes).write();
  seal(bytes);
}

}  // namespace gai::runtime
