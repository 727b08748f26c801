// A world runs one compiled module: construct it, bind externs, `load`, build extern graphs, `run_setup`,
// then `step`. It is a thin front over the parts in `State`.
//
// Only the constructor throws (std::bad_alloc); a method that runs out of memory gives Problem::OutOfMemory
// and leaves the world valid. Indices and layouts are those of the module and are trusted, while any Ref may
// be passed. Columns are numbered within their cell type. What is passed in is copied. What is given out
// stays valid until the next call that changes the world or runs code.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/abi/module.h"
#include "runtime/values/memory.h"
#include "runtime/values/names.h"
#include "runtime/world/effect.h"
#include "runtime/world/reports.h"
#include "runtime/world/settings.h"

namespace gai::runtime {

struct PersistentState;
struct State;

class World {
 public:
  // `module` and `memory` must outlive the world.
  World(const abi::Module& module, Memory& memory, const Settings& settings = {});
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const abi::Module& module() const;
  const Names& names() const;  // for runtime/values/text.h
  State& state() { return *state_; }
  const State& state() const { return *state_; }
  PersistentState& persistent() { return *persistent_; }
  // For a migration: puts another State in the place of the present one.
  void swap_state(Owned<State>& other) noexcept;

  void bind_extern(uint32_t index, const ExternBinding& binding);
  void set_print_handler(const PrintHandler& handler);  // with one, `prints` stays empty
  void set_limits(const Limits& limits);
  abi::Problem set_jobs(const Jobs& jobs);

  // Running

  abi::Fault load();       // consts, graphs, globals and named cells; once, and first
  abi::Fault run_setup();  // every Setup entry, in order
  abi::Problem step(int32_t count, float dt);
  // `owner` is the world's module, or another with the same schema; the fault's site is one of its own.
  abi::Fault run(const abi::Module& owner, const abi::Entry& entry, void* variables, void* result);
  std::span<const NotedValue> noted_values() const;  // after Problem::ExpectFailed
  // From any thread or a signal handler: the running or next `step` ends between two iterations, with
  // Problem::Interrupted. `false` takes the request back.
  void interrupt(bool wanted = true);

  int32_t iteration() const;
  int64_t time() const;  // in microseconds
  // Hashes all that the next iteration depends on. Threads, slots and addresses do not affect the hash.
  uint64_t hash();

  // Strings and tags (without their `#`)

  std::optional<abi::Symbol> intern(std::string_view text);  // from any thread; nothing if out of memory
  std::string_view text_of(abi::Symbol symbol) const;        // followed by a NUL; valid as long as the world
  bool is_symbol(abi::Symbol symbol) const;

  // Cells

  // Computes the fields of a Struct whose byte in `given` is 0 and that have a default.
  abi::Fault fill_defaults(const abi::Type& record_type, void* record, const uint8_t* given);
  abi::Problem spawn(uint32_t cell_type, const void* record, abi::Ref* spawned);
  abi::Problem despawn(abi::Ref cell);  // gives CellGone if the cell is gone already
  bool exists(abi::Ref cell) const;
  uint32_t type_of(abi::Ref cell) const;  // the cell must exist
  abi::Ref named_cell(uint32_t index) const;
  std::span<const abi::Ref> cells(uint32_t cell_type);  // in spawn order

  // Members

  const void* column(uint32_t cell_type, uint32_t column);                     // a value for each of `cells`
  const void* member(abi::Ref cell, uint32_t column);                          // null if the cell is gone
  abi::Problem set_member(abi::Ref cell, uint32_t column, const void* value);  // a Var; may give CellGone
  const void* global(uint32_t index);
  abi::Problem set_global(uint32_t index, const void* value);
  abi::Fault read_lazy(uint32_t index, abi::Ref cell, void* value);  // `cell` is ignored for a top-level one

  // Signals in; prints, events and faults out. The three arrays hold what has happened since the latest call
  // of `step` or `run` began, in order.

  abi::Problem send(uint32_t signal, const void* arguments, std::span<const abi::Ref> cells);
  std::span<const Print> prints() const;
  std::span<const Event> events() const;
  std::span<const FaultReport> faults() const;
  int64_t fault_count() const;                         // also of those that `faults` has no room for
  std::span<const FaultReport> unread_faults() const;  // the first hundred since `take_faults`
  int64_t take_faults();                               // how many there were since the last call

  // Graphs. BadGraph and UnknownNode are as for a script's own graphs.

  abi::Problem add_node(uint32_t graph, int32_t node, const float* position);  // three floats, or null
  // On an extern graph this declares the edge, unless it only restores one. On others it is an edit.
  abi::Problem add_edge(uint32_t graph, int32_t from, int32_t to, std::optional<float> cost, bool one_way);
  abi::Problem edit_graph(uint32_t graph, abi::GraphEdit edit, int32_t a, int32_t b = 0,
                          GraphOptions options = {});

 private:
  Owned<PersistentState> persistent_;
  Owned<State> state_;
};

}  // namespace gai::runtime
