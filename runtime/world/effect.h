// An effect is a change to the world that script code asks for: a write, a spawn, a signal, a print and so
// on. The host's effects land at once. A cell's effects wait in its thread's log until the landing, so that
// all cells read the same frozen world.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/abi/assert.h"
#include "runtime/abi/services.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

struct GraphOptions {
  float cost;
  uint32_t given;  // abi::kGivesCost and the bits beside it
};

struct Effect {
  enum class Kind : uint8_t { WriteCell, WriteGlobal, Spawn, Despawn, Send, Emit, Print, EditGraph };

  uint64_t writer_serial() const { return rank / 2; }

  Kind kind;
  // Of a write: the thread that logged it has found no despawned cell in its operands, so the landing need
  // not look. No cell despawns between the two.
  bool has_living_operands = false;
  abi::GraphEdit edit{};
  uint32_t index = 0;  // the column, global, cell type, signal or graph
  uint32_t site = 0;
  int32_t a = 0;  // a node, or how many `receivers` there are
  int32_t b = 0;
  abi::Ref target = 0;
  union {
    const abi::Write* write = nullptr;  // or null, to replace the whole value
    const abi::Type* printed;
    const abi::Ref* receivers;
    GraphOptions options;
  };
  const void* payload = nullptr;  // the operands, record, arguments or values
  abi::Ref writer = 0;
  uint64_t rank = 0;  // the writer's serial, then the phase: the order in which effects land
};

// The operands of one RefEdit for a block of rows, by lane.
struct RefBlock {
  const uint64_t* serials;  // in the table itself, so they ascend, and last until the landing
  const abi::Ref* cells;
  const int32_t* nodes;
};

// A cell's `add_ref`, `claim` or `clear_ref`. A whole crowd may make one in each iteration, and none depends
// on another kind of effect, so they have a small record and a log of their own.
struct RefEdit {
  RefEdit() {}  // NOLINT(*-member-init, *-equals-default): the log grows by a block, which is filled at once
  RefEdit(uint64_t order, abi::Ref who, int32_t where, uint32_t in, abi::GraphEdit how)
      : rank(order), cell(who), node(where), graph(in), edit(how), lanes(0) {}

  uint64_t rank;  // as an Effect's; of a block, its first lane's
  union {
    abi::Ref cell;
    const RefBlock* block;
  };
  int32_t node;
  uint32_t graph;
  abi::GraphEdit edit;
  uint32_t lanes;  // of `block`; 0 for the edit of one `cell`
};

// The effects of one thread that have not landed yet. A fault undoes a turn by truncating the log to a Mark.
struct EffectLog {
  struct Mark {
    size_t own = 0;
    size_t others = 0;
    size_t refs = 0;
    uint64_t payloads = 0;
  };

  explicit EffectLog(std::pmr::memory_resource& memory)
      : own(&memory), others(&memory), refs(&memory), payloads(memory) {}

  Mark mark() const { return {own.size(), others.size(), refs.size(), payloads.mark()}; }
  void truncate(const Mark& mark) {
    GAI_ASSERT(mark.own <= own.size() && mark.others <= others.size() && mark.refs <= refs.size());
    own.erase(own.begin() + static_cast<ptrdiff_t>(mark.own), own.end());
    others.erase(others.begin() + static_cast<ptrdiff_t>(mark.others), others.end());
    refs.erase(refs.begin() + static_cast<ptrdiff_t>(mark.refs), refs.end());
    payloads.release(mark.payloads);
  }

  std::pmr::vector<Effect> own;  // cells' writes to themselves
  std::pmr::vector<Effect> others;
  std::pmr::vector<RefEdit> refs;
  Arena payloads;
};

}  // namespace gai::runtime
