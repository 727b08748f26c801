// The table of functions through which compiled code calls the runtime.
//
// No service throws or unwinds. A service that returns a Problem other than None has changed nothing. A list
// that a service gives stays valid until the end of the turn.
#pragma once

#include "runtime/abi/context.h"
#include "runtime/abi/drawing.h"
#include "runtime/abi/module.h"

namespace gai::abi {

enum class Operation : uint32_t {
  Set,
  Add,       // numbers; arrow to point or arrow; float to instant; list to list
  Subtract,  // also a list of elements from a list, or of keys from a map
  Multiply,  // numbers; arrow by float
  Divide,    // an int divisor is never 0
  Prepend,   // list in front of list
};

// One step of the path from a var or a global to the part that is written. Its meaning depends on the type
// that the path has reached.
struct PathStep {
  // In a Struct, point or arrow, which field. In a List or a Map, which of the write's operands is the index
  // or the key. A missing key is added with the type's zero if it is the last step or the operation is not
  // Set or the value is a Map; else it is Problem::MissingKey.
  uint32_t index;
};

// One `next` or host assignment in the source. A Percent is clamped as it lands.
struct Write {
  Array<PathStep> path;
  const Type* operands;  // a Struct: the indices and keys, then the value
  Operation operation;
  uint32_t site;
};

enum class Lifetime : uint32_t {
  Turn,   // scratch memory: until the next `begin_turn`, or the end of the host's entry
  Epoch,  // until the epoch changes, as a memo needs
};

enum class GraphEdit : uint32_t { AddEdge, RemoveEdge, Block, Unblock, SetCost, AddRef, Claim, ClearRef };

// The options of `add_edge`, as bits. `set_cost` has the first.
inline constexpr uint32_t kGivesCost = 1;
inline constexpr uint32_t kGivesDirection = 2;
inline constexpr uint32_t kOneWay = 4;

// One `add_ref`, `claim` or `clear_ref` in the source, with its operands for each lane of a block of rows.
struct BlockRefEdit {
  const Ref* cells;  // this and `nodes` are indexed by lane
  const int32_t* nodes;
  uint32_t lanes;  // a bit for each lane that makes the edit
  uint32_t graph;
  GraphEdit edit;
};

// A `float?`: the factor of a tile, which `none` blocks.
struct TileCost {
  float factor;
  uint8_t is_open;
};

// One step in building a graph.
struct GraphStep {
  enum class Kind : uint32_t { Node, Edge, Arc, Grid, Costs, Map, Copy, Invert, WithoutEdge, WithoutNode };
  Kind kind;
  int32_t a;  // a node, a width, a number of tiles, or the graph to copy
  int32_t b;  // a node or a height
  uint32_t has_numbers;
  float numbers[3];  // a node's position, or an edge's cost
  uint8_t diagonal;
  uint8_t wrap;
  const char* open;  // a byte for each tile of a map
  const TileCost* costs;
};

// The cells of one type that `within` has found, as columns. The columns stay valid until the thread's next
// query, and are padded so that a whole vector may be read from any entry on.
struct Neighbours {
  const int32_t* rows;
  const float* coordinates[3];
  int32_t count;
};

// A `within` for a block of lanes. Each call of the service deals with some of the lanes that wait.
struct LaneQuery {
  static constexpr int32_t kColumnSize = 512;

  // These have an entry for each lane.
  const float* centres[3];  // the third only in space
  const float* radii;
  float* squares;  // gets the greatest squared distance in range, or -1 for a lane that is not answered now
  // Gets a column of rows, and then one of each coordinate. All cells in range are among them.
  int32_t* candidates;
  int32_t count;
  int32_t lane_count;
  uint32_t waiting;  // a bit for each lane
  uint32_t refused;  // gets those that have to give up
};

enum class BrainName : uint32_t { Doing, Pursuing, LastAction };

// The instructions that a built module for x86-64 may use: those of x86-64-v2, of x86-64-v3, or of x86-64-v4
// with VBMI and VBMI2. The first CPUs with AVX-512 lack those two, and lowered their clock to use it.
enum class Vectors : uint32_t { Baseline, Avx2, Avx512 };

struct Services {
  // Turns. The kernel calls `begin_turn` before a row, if it may use scratch memory, a turn memo or an
  // effect.
  void (*begin_turn)(Context*, int32_t row);
  void (*drop_effects)(Context*);  // forgets the effects since `begin_turn`
  // Called when `timer->due < time + dt`. Returns whether the block runs now, and if so sets `*dt` to the
  // time since it last ran.
  uint32_t (*timer_due)(Context*, Timer*, uint64_t serial, float interval, float* dt);
  // Brings the next run forward if it is further off than `interval`.
  void (*shorten_timer)(Context*, Timer*, uint64_t serial, float interval);

  // Values
  // Moves the elements to a new scratch block for at least `capacity` elements, with room to spare.
  Problem (*reserve)(Context*, List*, uint32_t element_size, int32_t capacity);
  Problem (*keep)(Context*, const Type*, void* value, Lifetime);  // deep-copies the value's lists
  // Returns twice the loop steps that the comparison cost, plus 1 if the values are equal. Returns ~0 if they
  // are too large to compare.
  uint32_t (*equal)(const Type*, const void* a, const void* b);
  const void* (*map_find)(const Type*, const List* map, const void* key);  // the value, or null
  // The key's value, added as zeros if missing. Unless the map is `owned`, it is first copied to scratch.
  Problem (*map_slot)(Context*, const Type*, List* map, uint32_t owned, const void* key, void** value);
  Problem (*map_without)(Context*, const Type*, List* map, const void* key);  // into scratch
  Problem (*remove_all)(Context*, const Type*, List*, const List* unwanted);  // `-=`, into scratch
  // Stably sorts an owned list by its `keys`, which are ints, floats (NaNs last) or instants.
  Problem (*sort)(Context*, List*, uint32_t element_size, const void* keys, Kind key_kind);
  uint32_t (*has_tag)(Context*, const Symbol* tags, int32_t count, Symbol wanted);
  int64_t (*microseconds)(float seconds);
  Problem (*call_extern)(Context*, uint32_t index, const void* arguments, void* result);

  // Cells. The elements of a CellSet are rows or Refs, as it says. A position is always three floats.
  Problem (*all_cells)(Context*, uint32_t cell_set, List* cells);  // not asked of a set that is `by_row`
  Problem (*within)(Context*, uint32_t cell_set, const float* centre, float radius, Ref asker, List* cells);
  Problem (*within_placed)(Context*, uint32_t cell_set, const float* centre, float radius, Ref asker,
                           Neighbours*);
  void (*within_lanes)(Context*, uint32_t cell_set, LaneQuery*);
  Problem (*nearest)(Context*, uint32_t cell_set, const float* centre, Ref asker, Ref* cell);

  // Graphs
  Problem (*build_graph)(Context*, uint32_t graph, const GraphStep*);
  Problem (*nodes)(Context*, uint32_t graph, List* nodes);
  Problem (*is_open)(Context*, uint32_t graph, int32_t node, uint8_t* answer);
  Problem (*neighbours)(Context*, uint32_t graph, int32_t node, List* nodes);
  uint32_t (*has_edge)(Context*, uint32_t graph, int32_t a, int32_t b);
  Problem (*position)(Context*, uint32_t graph, int32_t node, float* position);
  Problem (*nearest_node)(Context*, uint32_t graph, const float* position, int32_t* node);
  Problem (*node_at)(Context*, uint32_t graph, const float* position, int32_t* node);  // -1 outside
  Problem (*sees)(Context*, uint32_t graph, const float* p, const float* q, uint8_t* answer);
  Problem (*connected)(Context*, uint32_t graph, int32_t a, int32_t b, uint8_t* answer);
  Problem (*in_reach)(Context*, uint32_t graph, int32_t from, float cost, List* nodes);
  Problem (*distance)(Context*, uint32_t graph, int32_t a, int32_t b, float* cost);  // -1 if there is none
  Problem (*bare_distance)(Context*, uint32_t graph, int32_t a, int32_t b, float limit, float* cost);
  Problem (*path)(Context*, uint32_t graph, int32_t a, int32_t b, List* nodes);
  Problem (*next_step)(Context*, uint32_t graph, int32_t a, int32_t b, int32_t* node);
  // `closest` gives -1 if none of the nodes can be reached.
  Problem (*closest)(Context*, uint32_t graph, const int32_t* nodes, int32_t count, int32_t from,
                     int32_t* node);
  Problem (*cells_at)(Context*, uint32_t graph, int32_t node, List* cells);  // Refs
  Problem (*around)(Context*, uint32_t around, int32_t node, List* cells);   // by neighbour, then spawn order

  // Effects. From cell code they are logged, with copies of their operands; from the host they land at once.
  // A stored value loses its references to cells that are gone as it lands.
  Problem (*write_own)(Context*, const Write*, uint32_t column, const void* operands);  // cell code only
  Problem (*write_cell)(Context*, const Write*, Ref, uint32_t column, const void* operands);
  Problem (*write_global)(Context*, const Write*, uint32_t global, const void* operands);
  Problem (*publish)(Context*, uint32_t column, const void* value);  // a result that holds lists
  Problem (*spawn)(Context*, uint32_t cell_type, const void* record, uint32_t site, Ref* spawned);
  Problem (*despawn)(Context*, Ref);
  Problem (*send)(Context*, uint32_t signal, const void* arguments, const Ref* cells, int32_t count,
                  uint32_t site);
  Problem (*emit)(Context*, uint32_t signal, const void* arguments, uint32_t site);
  Problem (*print)(Context*, const Type* values_type, const void* values, uint32_t site);  // a Struct
  void (*draw)(Context*, Shape, const Type* values_type, const void* values);  // only if `View::is_watched`
  // An unknown node or a bad cost is a fault at `site` as the edit lands.
  Problem (*edit_graph)(Context*, uint32_t graph, GraphEdit, int32_t a, int32_t b, float cost,
                        uint32_t options, uint32_t site);
  // A ref or a claim on a node that is unknown or blocked changes nothing.
  Problem (*edit_ref)(Context*, uint32_t graph, GraphEdit, Ref, int32_t node);
  // Does what `edit_ref` would do in each row's own turn. The rows must have no other effects.
  Problem (*edit_refs)(Context*, int32_t first_row, const BlockRefEdit*, int32_t count);

  // Brains. Code that runs in `Context::frame` during a brain's turn sees that brain as it is now.
  // `channel` is a name, or empty for `main`.
  Problem (*brain_name)(Context*, const Frame*, Ref, BrainName, Symbol channel, Symbol* name);
  Problem (*is_doing)(Context*, const Frame*, Ref, Symbol action, uint8_t* answer);
  Problem (*claimed)(Context*, const Frame*, Ref, Symbol pool, int32_t* amount);

  // Host code only
  Problem (*running_plan)(Context*, Ref, List* names);
  // The cost is -1 if there is no plan. A fault that has no site in the caller's module gets `site`.
  Fault (*plan_for)(Context*, Ref, Symbol goal, uint32_t site, List* names, float* cost);
  Problem (*last_score)(Context*, Ref, Symbol option, float* score);
  Problem (*explain)(Context*, Ref);
  void (*settle)(Context*);
  Problem (*step)(Context*, int32_t count, float dt);
  int32_t (*take_faults)(Context*);
  void (*begin_expect)(Context*);
  // Records a value inside an `expect` with its source text, to be shown if the code then returns
  // ExpectFailed.
  Problem (*note_value)(Context*, const char* text, const Type*, const void* value);
  uint64_t (*mark_scratch)(Context*);
  void (*release_scratch)(Context*, uint64_t mark);

  Vectors vectors;  // picks among a built module's versions of its hot loops
};

}  // namespace gai::abi
