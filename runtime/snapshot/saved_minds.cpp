#include "runtime/snapshot/saved_minds.h"

#include "runtime/abi/clock.h"
#include "runtime/brain/mind_fields.h"
#include "runtime/snapshot/image.h"
#include "runtime/values/sizes.h"

namespace gai::runtime {
namespace {

// The two visitors for MindFields.
class MindWriter {
 public:
  MindWriter(ByteWriter& out, ValueWriter& values) : out_(out), values_(values) {}

  void flag(bool value) { out_.flag(value); }
  void word(int32_t value) { out_.u32(value); }
  void word(uint32_t value) { out_.u32(value); }
  void word(uint64_t value) { out_.u64(value); }
  void real(float value) { out_.f32(value); }
  void score(float value) { out_.f32(value); }
  void past(int64_t time) { out_.u64(time); }
  void deadline(int64_t time) { out_.u64(time); }
  template <typename Values, typename Enum>
  void one_of(const Values& values, Enum value) {
    out_.one_of(values, value);
  }
  void index(uint32_t value, size_t /*bound*/) { out_.u32(value); }
  void index(MaybeIndex value, size_t /*bound*/) { out_.u32(value ? *value + 1 : 0); }
  void cell(abi::Ref value, const uint32_t* /*cell_type*/) { out_.u64(value); }
  // The offer's number follows from the running work.
  void pool(uint32_t value) {
    const bool is_of_offer = (value & ClaimKey::kOffer) != 0;
    out_.flag(is_of_offer);
    if (!is_of_offer) values_.write_symbol(value);
  }
  void record(const abi::Type& type, const Records& records, uint32_t place) {
    values_.write(type, records.at(place));
  }
  template <typename Vector, typename Visit>
  void list(const Vector& items, const Visit& visit) {
    out_.count(items.size());
    for (auto& item : items) visit(item);
  }
  bool rare(bool is_there) {
    out_.flag(is_there);
    return is_there;
  }
  static void require(bool /*holds*/, const char* /*what*/) {}
  static bool has_version(uint32_t /*version*/) { return true; }

 private:
  ByteWriter& out_;
  ValueWriter& values_;
};

class MindReader {
 public:
  MindReader(ByteReader& in, ValueReader& values, int64_t now, Arena& arena)
      : in_(in), values_(values), now_(now), arena_(arena) {}

  void flag(bool& value) { value = in_.flag(); }
  void word(int32_t& value) { value = static_cast<int32_t>(in_.u32()); }
  void word(uint32_t& value) { value = in_.u32(); }
  void word(uint64_t& value) { value = in_.u64(); }
  void real(float& value) { value = in_.f32(); }
  void score(float& value) {
    value = in_.f32();
    expect_valid(!std::isnan(value), "a score is not a number");
  }
  void past(int64_t& time) { time = in_.time_within(0, now_); }
  void deadline(int64_t& time) { time = in_.time_within(0, 2 * abi::kLongestTime); }
  template <typename Values, typename Enum>
  void one_of(const Values& values, Enum& value) {
    value = in_.one_of(values);
  }
  void index(uint32_t& value, size_t bound) { value = in_.index_below(bound); }
  void index(ShortIndex& value, size_t bound) { value = shortened(in_.index_below(bound)); }
  void index(MaybeIndex& value, size_t bound) {
    const uint32_t number = in_.index_below(bound + 1);
    value = number != 0 ? MaybeIndex(number - 1) : MaybeIndex();
  }
  void cell(abi::Ref& value, const uint32_t* cell_type) {
    value = cell_type != nullptr ? values_.read_ref({cell_type, 1}) : values_.read_any_ref();
  }
  void pool(uint32_t& value) { value = in_.flag() ? ClaimKey::kOffer : values_.read_symbol(); }
  void record(const abi::Type& type, Records& records, uint32_t& place) {
    in_.expect_room(1, least_bytes_of(type));
    void* value = take_zeros(arena_, type.size);
    values_.read(type, value);
    place = records.push(type, value, arena_);
  }
  template <typename Vector, typename Visit>
  void list(Vector& items, const Visit& visit) {
    constexpr uint64_t kLeastBytesOfAny = 9;
    const uint32_t count = in_.count(kLeastBytesOfAny);
    items.reserve(count, arena_);
    for (uint32_t done = 0; done < count; ++done) {
      std::remove_reference_t<decltype(items.back())> item{};
      visit(item);
      items.push(item);
    }
  }
  bool rare(bool /*is_there*/) { return in_.flag(); }
  static void require(bool holds, const char* what) { expect_valid(holds, what); }
  bool has_version(uint32_t version) const { return in_.version() >= version; }

 private:
  ByteReader& in_;
  ValueReader& values_;
  int64_t now_;
  Arena& arena_;
};

// Version 1 has the number of the step that runs, or that is due.
Cursor cursor_at_step(uint32_t step, bool is_under_way) {
  if (is_under_way) return {.node = shortened(step), .state = CursorState::Waiting};
  return step == 0 ? Cursor{} : Cursor{.node = shortened(step - 1), .state = CursorState::Ended};
}

void upgrade_cursors(Channel& channel, const abi::Brain& brain) {
  if (!channel.option) return;
  Branch& root = channel.root;
  if (brain.options[*channel.option].kind != abi::OptionKind::Goal) {
    expect_valid(root.plan_step < abi::kMostBrainParts, "a step is out of range");
    root.cursor = cursor_at_step(std::exchange(root.plan_step, 0), !root.tasks.empty());
  }
  for (Task& task : root.tasks) {
    task.cursor = cursor_at_step(task.cursor.node, &task != &root.tasks.back());
    if (task.phase != TaskPhase::Reached) continue;
    const bool has_run_block = !brain.actions[task.action].block.empty();
    task.cursor = {.state = has_run_block ? CursorState::Finished : CursorState::Starting};
  }
}

}  // namespace

void write_mind(ByteWriter& out, ValueWriter& values, const abi::Brain& brain, Mind& mind) {
  MindWriter writer(out, values);
  visit_fields(writer, mind, brain);
}

void* read_minds(ByteReader& in, ValueReader& values, const abi::Brain& brain, int32_t rows, int64_t now,
                 Arena& arena) {
  const size_t size = mind_size(brain);
  in.expect_room(rows, (size / 8) + (brain.options.size * sizeof(uint32_t)));
  void* minds = take_zeros(arena, bytes_for(rows, size));
  MindReader reader(in, values, now, arena);
  for (int32_t row = 0; row < rows; ++row) {
    Mind& mind = *static_cast<Mind*>(offset_by(minds, row * size));
    mind.make_extras(arena);
    if (brain.options.size != 0) mind.make_timers(brain, 0, arena);
    visit_fields(reader, mind, brain);
    if (in.version() == 1) upgrade_cursors(mind.main, brain);
  }
  return minds;
}

}  // namespace gai::runtime
