// The frame of a replay: its beginning and end, its steps, and the saves that stand in for other changes.
#include "runtime/replay/writer.h"

#include <algorithm>
#include <limits>

#include "runtime/api/host_memory.h"
#include "runtime/replay/keys.h"
#include "runtime/snapshot/saved_graphs.h"

namespace gai::replay {
namespace {

// The base of an extern graph is written as a save writes changes, here those to an empty graph.
void write_base(runtime::Bytes& bytes, const runtime::GraphShape& base, std::pmr::memory_resource& memory) {
  using Passage = runtime::NodeEdit::Passage;
  runtime::Additions additions(&memory);
  additions.assign_difference(runtime::GraphShape(&memory), base);
  std::pmr::vector<runtime::NodeEdit> terrain(&memory);
  for (int32_t index = 0; index < base.nodes.size(); ++index) {
    if (base.terrain(index) == runtime::Terrain{}) continue;
    terrain.push_back({base.nodes.number(index), base.is_blocked(index) ? Passage::Blocked : Passage::Open,
                       base.factor(index)});
  }
  runtime::ByteWriter out(bytes);
  write_graph(out, {.edits = {.nodes = terrain}, .additions = additions.view()}, 1);
}

}  // namespace

Writer::Writer(gai_world& world, const char* path, const gai_replay_def& def)
    : world_(world),
      memory_(api::to_allocator(world.def.allocator), std::numeric_limits<size_t>::max()),
      chunks_(path, def, memory_),
      results_(memory_),
      names_(&memory_),
      hash_interval_(def.hash_interval),
      omits_script_(def.omit_script),
      began_with_script_(has_script()) {
  write_world(def.label != nullptr ? def.label : "");
  write_script();
  write_bindings();
  write_budgets();
  if (world.stage == api::Stage::Started) write_save("");
  chunks_.flush();
  world.inputs = this;
}

Writer::~Writer() {
  const runtime::StandardFloats floats;
  end();
}

void Writer::end() noexcept {
  attempt([&] {
    if (has_begun_) write_hash();
    chunks_.flush();
    close();
  });
}

void Writer::close() noexcept {
  is_writing_ = false;
  world_.inputs = nullptr;
  try {
    chunks_.close(problem_.message);
  } catch (...) {
    if (problem_.status == GAI_OK) api::report_exception(&problem_);
  }
}

gai_replay_report Writer::report() const {
  return {is_writing_, problem_.message, steps_, saves_, chunks_.bytes_written()};
}

// The beginning

void Writer::write_world(const char* label) {
  chunks_.add(Entry::World, [&](Encoder& out) {
    out.text(GAI_VERSION);
    out.text(label);
    out.fixed(world_.def.seed);
    out.flag(world_.def.skip_setup);
    const gai_limits& limits = world_.def.limits;
    for (const int32_t limit : {limits.recursion_depth, limits.cell_steps, limits.host_steps, limits.cells,
                                limits.list_length, limits.effects, limits.signals})
      out.number(limit);
    out.number(limits.total_steps);
    out.number(limits.memory_bytes);  // which also bounds the planner's searches
  });
}

void Writer::write_script() {
  chunks_.add(Entry::Script, [&](Encoder& out) {
    if (!has_script()) return;
    for (const api::ScriptFile& file : *world_.module->script) {
      out.text(file.path);
      out.text(*file.bytes);
    }
  });
}

// A save leaves out what the host has built before the start, so the replay has it once, at its beginning.
void Writer::write_graphs() {
  const runtime::LimitExtension extension(world_.memory);
  state().graphs.refresh();
  for (uint32_t index = 0; index < state().graphs.size(); ++index) {
    if (state().module.graphs[index].build != nullptr) continue;
    runtime::Bytes bytes(&memory_);
    write_base(bytes, state().graphs.copy_of_base(index), memory_);
    chunks_.add(Entry::Graph, [&](Encoder& out) {
      out.text(state().module.graphs[index].name);
      out.number(runtime::kSaveVersion);
      out.raw(bytes.data(), bytes.size());
    });
  }
}

void Writer::write_hash() {
  const runtime::LimitExtension extension(world_.memory);
  state().graphs.refresh();  // The hash would do so too, but would not tell if memory ran out.
  chunks_.add(Entry::Hash, [&](Encoder& out) { out.fixed(world_.core.hash()); });
}

// Playing a save is a load, which ends the snapshots, and may bring a module with other names.
void Writer::write_save(std::string_view cause) {
  if (!std::exchange(has_begun_, true)) write_graphs();
  runtime::Bytes bytes(&memory_);
  api::save_to(bytes, world_);
  chunks_.add(Entry::Save, [&](Encoder& out) {
    out.text(cause);
    out.number(state().cells.spawns());
    out.raw(bytes.data(), bytes.size());
  });
  ++saves_;
  names_.clear();
  snapshots_ = {};
  write_hash();
  chunks_.flush();
}

// Calls

void Writer::call_is(api::Call call, float dt) noexcept {
  call_ = call;
  dt_ = dt;
  iteration_before_ = world_.core.iteration();
  draws_before_ = state().host.frame.draws;
  if (call == api::Call::HostCode) hash_before_ = world_.core.hash();
  // A default could find a lazy val in a memo from a read, and then not call the extern fns behind it.
  if (call == api::Call::Spawn) state().begin_epoch();
}

void Writer::extern_returned(const abi::Extern& called, const void* arguments, const void* result,
                             bool has_succeeded) noexcept {
  if (call_ != api::Call::Start && call_ != api::Call::Step && call_ != api::Call::Spawn) return;
  if (called.result == nullptr && has_succeeded) return;  // the script learns nothing from it
  results_.add(called, arguments, has_succeeded ? result : nullptr, state());
}

void Writer::call_ends(gai_status status) noexcept {
  const api::Call call = std::exchange(call_, api::Call::Other);
  if (call == api::Call::Other && status != GAI_ERROR_MEMORY) return;
  results_.finish();
  attempt([&] {
    switch (call) {
      case api::Call::Start: return write_start(status);
      case api::Call::Step: return write_step(status);
      case api::Call::Load: return write_save(has_begun_ ? "the game has loaded a save" : "");
      case api::Call::Reload: return write_reload();
      case api::Call::HostCode:
        if (world_.core.hash() != hash_before_) write_save("a test, a snippet or a console has changed it");
        return;
      case api::Call::Spawn:
        // A spawn that is refused changes nothing, unless its defaults have drawn random numbers.
        if (status != GAI_ERROR_MEMORY && draws_before_ == state().host.frame.draws) status = GAI_OK;
        break;
      case api::Call::Other: break;
    }
    if (has_begun_) save_if_unrepeatable(status);
  });
  results_.clear();
}

// What a call that fails has done may depend on the threads and on the memory that was left.
void Writer::save_if_unrepeatable(gai_status status) {
  if (const char* name = results_.inconsistent()) {
    std::pmr::string cause("the game's `", &memory_);
    write_save(cause.append(name).append("` has given two results for the same arguments"));
  } else if (results_.is_incomplete()) {
    write_save("the call of an extern fn was too large to be written");
  } else if (status != GAI_OK) {
    write_save(std::pmr::string("a call has failed with ", &memory_).append(gai_status_name(status)));
  }
}

void Writer::write_results() {
  if (results_.is_empty() || results_.is_incomplete()) return;
  chunks_.add(Entry::Results, [&](Encoder& out) { results_.append_to(out); });
}

void Writer::write_outcome(Encoder& out, bool is_whole) const {
  out.flag(is_whole && results_.inconsistent() == nullptr && !results_.is_incomplete());
  out.number(state().cells.spawns());
  for (const runtime::ActionEvent& event : brains_of(state()).host().events()) {
    if (is_start(event)) out.fixed(key_of_start(event, state()));
  }
}

void Writer::write_start(gai_status status) {
  write_graphs();
  write_results();
  const bool has_started = world_.stage == api::Stage::Started;
  chunks_.add(Entry::Start, [&](Encoder& out) {
    const uint64_t named_cells = has_started ? state().module.named_cells.size : 0;
    out.number(named_cells);
    for (uint32_t index = 0; index < named_cells; ++index) {
      out.text(state().module.named_cells[index].name);
      out.number(state().identify(world_.core.named_cell(index)).serial);
    }
    write_outcome(out, status == GAI_OK);
  });
  chunks_.flush();
  if (!has_started) api::refuse(GAI_ERROR_STATE, "the world has failed to start");
  has_begun_ = true;
  save_if_unrepeatable(status);
  write_hash();
  chunks_.flush();
}

void Writer::write_step(gai_status status) {
  if (status == GAI_ERROR_ARGUMENT) return;
  if (status != GAI_ERROR_INTERRUPTED) {
    write_results();
    chunks_.add(Entry::Step, [&](Encoder& out) {
      out.number(static_cast<uint32_t>(iteration_before_));
      out.fixed(dt_);
      write_outcome(out, status == GAI_OK);
    });
  }
  save_if_unrepeatable(status);
  const uint64_t steps = steps_ + (status != GAI_ERROR_INTERRUPTED ? 1 : 0);
  if (steps % hash_interval_ == 0) write_hash();
  chunks_.flush();
  steps_ = steps;
}

void Writer::write_reload() {
  chunks_.flush();
  if (!began_with_script_ || !has_script())
    api::refuse(GAI_ERROR_STATE, "the game has reloaded, and the replay cannot hold both scripts");
  write_script();
  write_save("the game has reloaded its script");
}

// Snapshots. A game that rolls back does so in most frames, and a save for each would cost too much.

void Writer::took_snapshot(const gai_snapshot* snapshot) noexcept {
  auto slot = static_cast<size_t>(std::ranges::find(snapshots_, snapshot) - snapshots_.begin());
  if (slot == kSnapshotSlots) slot = snapshots_named_++ % kSnapshotSlots;
  snapshots_[slot] = snapshot;
  attempt([&] { chunks_.add(Entry::Snapshot, [&](Encoder& out) { out.number(slot); }); });
}

void Writer::restored(const gai_snapshot* snapshot) noexcept {
  const auto slot = static_cast<size_t>(std::ranges::find(snapshots_, snapshot) - snapshots_.begin());
  attempt([&] {
    if (slot == kSnapshotSlots) return write_save("the game has restored a snapshot that the replay lacks");
    chunks_.add(Entry::Restore, [&](Encoder& out) { out.number(slot); });
  });
}

}  // namespace gai::replay
