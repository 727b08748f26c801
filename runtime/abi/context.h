// What running script code sees of its world. Each compiled function takes a Context, which belongs to one
// thread and points to the View that all threads share. Compiled code reads these structs directly, with no
// call. It changes the world only through the kernel's columns and the services.
#pragma once

#include "runtime/abi/values.h"

namespace gai::abi {

// A slot leads from a Ref to its cell's row. The Ref is alive while its generation equals the slot's. No slot
// has generation 0, and slots are never removed, so any Ref can be checked without a bounds test.
struct Slot {
  uint32_t generation;
  int32_t row;
  uint32_t cell_type;
};

// A small graph's tables are padded, so that vector code may read this many 32-bit words from any entry on.
inline constexpr int32_t kTableWindow = 128;
inline constexpr int32_t kRankedNodeMask = 255;
inline constexpr int32_t kNoRank = 1 << 16;

struct GraphView {
  List nodes;              // the open ones, ascending; the length is -1 while edits have made it stale
  const int32_t* node_of;  // by slot, for every slot; -1 for none
  // A small graph has tables of all its routes, indexed `[a * side + b]` for node numbers below `side`. A
  // large graph has none, and its `side` is 0, as is that of one whose tables edits have made stale.
  int32_t side;
  const uint8_t* adjacent;
  const float* distances;  // -1 where there is no route
  const int32_t* next;     // as `next_step`
  // At `[b * side + a]`, b's place in the order that `closest` prefers from a, times 256, plus b. So the
  // least rank also names its node. It is kNoRank if there is no route, and in row `side`, which is for
  // unknown nodes.
  const int32_t* ranks;
  const float* positions;  // three for each node number; the first is NaN where there is no position
  // The answers of `cells_at` for the nodes below `occupied_side`, which is 0 outside an iteration.
  const List* occupants;
  int32_t occupied_side;
};

// The precomputed answers of `around` for the nodes below `bound`. Node n has the cells from
// `cells[first[n]]` up to `cells[first[n + 1]]`. `bound` is 0 while the runtime keeps no answers, and always
// while a despawn is unsettled.
struct AroundView {
  const uint32_t* first;
  const void* cells;  // rows or Refs, as the CellSet says
  // Only for answers that are rows. From node n to `last_alike[n]`, each node's answer is the previous node's
  // with 1 added to every row, so lanes can load those neighbours as a block.
  const int32_t* last_alike;
  int32_t bound;
};

// The world as all threads read it. Neither the View nor the tables that it points to change during a phase.
struct View {
  int64_t time;
  int32_t iteration;
  float dt;  // of this iteration; between iterations, of the last one, and 0.1 before the first
  int64_t dt_microseconds;
  uint64_t seed;
  uint64_t epoch;  // even, never 0, and new whenever a lazy val might have another value
  int32_t step_limit;
  int32_t depth_limit;
  const Slot* slots;
  const int32_t* counts;  // rows, by cell type
  void* const* columns;
  void* const* next_columns;
  const uint8_t* globals;
  uint8_t* memos;  // of top-level lazy vals; starts as zeros
  const Ref* named_cells;
  const GraphView* graphs;
  const AroundView* arounds;
  // For each slot, while brains run: the slot of the cell that holds an exclusive claim on this cell, or 0. A
  // scoring loop uses it to skip cells that are taken.
  const uint32_t* sole_holders;
  const uint8_t* bound_externs;  // whether the host has bound each
  // Not 0 while there are despawned cells whose rows, graph refs and stored references have not been removed
  // yet. Their slots already say that they are gone. Host code calls `settle` before any other read that
  // could notice them.
  uint32_t unsettled;
  uint32_t is_watched;  // not 0 during an iteration that a recorder looks on, so that drawing has a use
};

// The budgets and the random stream of one piece of work: a handler, a cell's `update` blocks, a brain's
// turn, a lazy val, or a call from the host.
struct Frame {
  uint64_t random_key;
  uint32_t draws;
  int32_t steps_left;
  int32_t depth_left;
  float dt;
  int32_t steps_granted;  // what `steps_left` began as
};

struct Services;

// The first argument of all compiled code. There is one for each thread that runs cell code, and one for the
// host.
struct Context {
  const Services* services;
  const View* view;
  const Symbol* literals;
  // Memos of the lazy vals that only their own cell reads. Starts as zeros.
  uint8_t* turn_memos;
  uint64_t turn;         // never 0, and new whenever scratch memory is released or the epoch changes
  uint64_t stack_floor;  // recursion faults rather than go below this address
  // The loop steps that are left of `Limits::total_steps`, which all Frames of one call into the world share.
  // A Frame subtracts what it used as it ends, and a Frame that begins when nothing is left gets no steps.
  int64_t steps_allowed;
  Frame frame;  // the runtime sets it before it calls anything but a kernel
  // The cell that scored best in this turn of a brain, or 0, and its row. A hook is likely to read that cell,
  // and saves the cache miss on its slot. During `Type::fill_defaults` it is instead the cell that gets the
  // defaults, if that is in the world already.
  Ref target;
  int32_t target_row;
};

}  // namespace gai::abi
