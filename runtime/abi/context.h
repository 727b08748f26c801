// What running code sees of its world. Compiled code reads all of this in place, and changes the world only
// through the kernel's columns and the services.
#pragma once

#include "runtime/abi/values.h"

namespace gai::abi {

// A Ref is alive when its generation is its slot's. No slot ever has generation 0, and slots are never
// removed.
struct Slot {
  uint32_t generation;
  int32_t row;
  uint32_t cell_type;
};

// So many 32-bit words may be read from any entry of a small graph's tables on.
inline constexpr int32_t kTableWindow = 128;

struct GraphView {
  List nodes;              // ascending
  const int32_t* node_of;  // by slot, for every slot; -1 for none
  // A small graph's routes, as `[a * side + b]` for node numbers below `side`. 0 for a large graph.
  int32_t side;
  const uint8_t* adjacent;
  const float* distances;  // -1 where there is no route
  const int32_t* next;     // as `next_step`
  // Rows of `side + 1`. From each node, the others in the order that `closest` prefers them, and then -1s.
  const int32_t* by_rank;
  // At `[b * side + a]`, b's place in a's order, or `side` if there is no route. Row `side` is for unknown
  // nodes.
  const int32_t* ranks;
  const float* positions;  // three for each node number; the first is NaN where there is no position
  // The answers of `cells_at` for the nodes below `occupied_side`, which is 0 outside an iteration.
  const List* occupants;
  int32_t occupied_side;
};

// The answers of `around` for the nodes below `bound`: node n has `cells[first[n]]` up to `cells[first[n +
// 1]]`. `bound` is 0 while the runtime keeps none, and always while a despawn is unsettled.
struct AroundView {
  const uint32_t* first;
  const void* cells;  // rows or Refs, as the CellSet says
  // Of rows only. From a node to the one here, each has the answer of the one before, with 1 added to each
  // row.
  const int32_t* last_alike;
  int32_t bound;
};

// Nothing in it, or in the tables that it points to, changes during a phase.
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
  // By slot, while brains run: the slot of the cell that has claimed this one for itself alone, or else 0.
  // With it a scoring loop passes over what is taken.
  const uint32_t* sole_holders;
  const uint8_t* bound_externs;  // whether the host has bound each
  // Host code has despawned cells whose rows, graph refs and stored references are still there. Their slots
  // say that they are gone. Host code calls `settle` before it reads anything else that could tell.
  uint32_t unsettled;
};

// The budgets and the random stream of one part of a cell's work, of one lazy val, or of the host.
struct Frame {
  uint64_t random_key;
  uint32_t draws;
  int32_t steps_left;
  int32_t depth_left;
  float dt;
  int32_t steps_granted;  // what `steps_left` began as
};

struct Services;

// One for each thread that runs cell code, and one for the host.
struct Context {
  const Services* services;
  const View* view;
  const Symbol* literals;
  // Memos of the lazy vals that only their own cell reads. Starts as zeros.
  uint8_t* turn_memos;
  uint64_t turn;         // never 0, and new whenever scratch memory is released or the epoch changes
  uint64_t stack_floor;  // recursion faults rather than go below this address
  // What is left of the loop steps that all Frames of one call into the world may use together. Each takes
  // its share out as it ends, and one that begins when nothing is left is granted none.
  int64_t steps_allowed;
  Frame frame;  // the runtime sets it before it calls anything but a kernel
  // The cell that scored best in this turn of a brain, or 0. A hook is likely to read it, and need not wait
  // for its slot. For `Type::fill_defaults` it is the cell that gets them, if that is in the world already.
  Ref target;
  int32_t target_row;
};

}  // namespace gai::abi
