// Turns what a host does to a world into the entries of a replay.
//
// An input is written by the names in the script and the serials of cells, so that it also applies under an
// edited script. A change that is no input, such as a load, is written as a save of the world after it.
#pragma once

#include <unordered_map>

#include "runtime/api/world.h"
#include "runtime/replay/chunk_writer.h"
#include "runtime/replay/extern_results.h"

namespace gai::replay {

class Writer final : public api::InputHooks {
 public:
  // Writes all that the world has come to so far, or throws.
  Writer(gai_world& world, const char* path, const gai_replay_def& def);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  // Does nothing if the replay has ended.
  void end() noexcept;
  // Why it had to end early; its status is GAI_OK if it has not.
  const gai_error_info& problem() const { return problem_; }
  gai_replay_report report() const;
  gai_allocator allocator() const { return world_.def.allocator; }

  void call_is(api::Call call, float dt) noexcept override;
  void call_ends(gai_status status) noexcept override;
  void extern_returned(const abi::Extern& called, const void* arguments, const void* result,
                       bool has_succeeded) noexcept override;
  void took_snapshot(const gai_snapshot* snapshot) noexcept override;
  void restored(const gai_snapshot* snapshot) noexcept override;

  // These are in inputs.cpp.
  void answering(gai_token token, gai_answer answer) noexcept override;
  void bindings_changed() noexcept override;
  void budgets_changed() noexcept override;
  void spawned(gai_cell cell, std::span<const gai_init> vars) noexcept override;
  void despawned(gai_cell cell) noexcept override;
  void wrote_member(std::span<const gai_cell> cells, gai_member member) noexcept override;
  void wrote_global(uint32_t index) noexcept override;
  void sent(std::span<const gai_cell> cells, uint32_t signal, const void* arguments) noexcept override;
  void paused(gai_cell cell, bool is_paused) noexcept override;
  void added_node(uint32_t graph, const gai_node& node) noexcept override;
  void added_edge(uint32_t graph, const gai_edge& edge) noexcept override;
  void removed_edge(uint32_t graph, int32_t a, int32_t b) noexcept override;
  void edited_node(uint32_t graph, abi::GraphEdit edit, int32_t node, float factor) noexcept override;

 private:
  enum class NameOf : uint8_t { Value, Signal };

  // Any failure ends the replay, and never the game's call.
  template <typename Work>
  void attempt(const Work& work) noexcept {
    if (!is_writing_) return;
    try {
      work();
    } catch (...) {
      api::report_exception(&problem_);
      close();
    }
  }
  void close() noexcept;

  runtime::State& state() const { return world_.core.state(); }
  bool has_script() const { return !omits_script_ && world_.module->script != nullptr; }

  void write_world(const char* label);
  void write_script();
  void write_bindings();
  void write_budgets();
  void write_graphs();
  void write_results();
  void write_hash();
  void write_save(std::string_view cause);
  void write_outcome(Encoder& out, bool is_whole) const;
  void write_start(gai_status status);
  void write_step(gai_status status);
  void write_reload();
  void save_if_unrepeatable(gai_status status);

  // The number of a name, which gets an entry at its first use. `type` is null for one without a signature.
  uint32_t number_of(const char* name, const abi::Type* type = nullptr, NameOf what = NameOf::Value);
  template <typename Write>
  void add_graph_edit(Entry kind, uint32_t graph, const Write& write) noexcept;

  using NameKey = std::pair<const char*, const abi::Type*>;
  struct NameHash {
    size_t operator()(NameKey key) const { return std::hash<const void*>()(key.first); }
  };

  gai_world& world_;
  runtime::Memory memory_;
  ChunkWriter chunks_;
  ExternResults results_;
  std::pmr::unordered_map<NameKey, uint32_t, NameHash> names_;  // since the latest save
  std::array<const gai_snapshot*, kSnapshotSlots> snapshots_{};
  size_t snapshots_named_ = 0;
  const uint32_t hash_interval_;
  const bool omits_script_;
  const bool began_with_script_;

  // Of the call that is under way
  api::Call call_ = api::Call::Other;
  float dt_ = 0;
  int32_t iteration_before_ = 0;
  uint32_t draws_before_ = 0;
  uint64_t hash_before_ = 0;

  bool has_begun_ = false;  // the replay has a start or a save
  bool is_writing_ = true;
  uint64_t steps_ = 0;
  uint64_t saves_ = 0;
  gai_error_info problem_{};
};

}  // namespace gai::replay
