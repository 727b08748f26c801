// The interface between the compiler and the runtime. A compiled module is a `Module`: a table of constant
// data that describes the script's types, columns and globals, and points to its functions. It holds no
// state, so any number of worlds can share it, and the JIT and a built library give the same table.
#pragma once

#include "runtime/abi/values.h"

namespace gai::abi {

inline constexpr uint32_t kVersion = 4;
inline constexpr const char* kModuleSymbol = "gai_module_table";

// A position in the source. Faults and explanations name one by its index in `Module::sites`.
struct Site {
  const char* file;
  uint32_t line;
  uint32_t column;
  uint32_t begin;  // in bytes of the file as UTF-8
  uint32_t end;
};

// A memo caches a lazy val: this header, then the value. Compiled code fills it; the runtime only zeroes it.
struct MemoHeader {
  uint64_t stamp;  // the epoch or the turn in which the value is valid
  Fault fault;
  int32_t row;  // in a turn memo, the row that the value belongs to
};

// The state of one `update every`. All zeros before the cell's first iteration.
struct Timer {
  int64_t due;
  int64_t last_run;
  uint32_t started;
  uint32_t is_first_wait;  // the block has not run yet, so `last_run` only serves to give it a `dt`
};

// Identifies an `update every` block. A block has no name, so after an edit of the script its timer is
// matched by these properties.
struct UpdateBlock {
  FormerNames owner_was;      // of the cell type or behaviour that declares it
  Array<const char*> writes;  // the present and former names of the vars and globals that it writes, sorted
  float seconds;              // its interval, or 0 if that is known only at run time
  uint32_t interval_digest;
  uint32_t body_digest;
};

// Whether the stored values of a var or a global follow an edit of its default.
enum class Tuning : uint32_t {
  None,      // script code writes it, or it has no default
  Computed,  // nothing writes it, but its default may differ from one use to the next
  Constant,  // nothing writes it, and its default is always the same
};

enum class Role : uint32_t {
  Self,    // the first column: each row's Ref
  Serial,  // the second: a uint64_t that counts all spawns of the world from 1
  Var,
  Result,  // the value of a `result`, as it was last published
  Timer,
  Memo,  // a cache, so it need not move with its row, but must start as zeros
  Mind,  // the state of its brain
};

struct Column {
  // The `update` kernel stores every row's new value in `View::next_columns`, which becomes the column
  // before any logged write lands.
  static constexpr uint32_t kBuffered = 1;
  // The kernel changes the column in place, which is safe because nothing else reads it during phase 3.
  static constexpr uint32_t kInPlace = 2;
  // The cell's brain also writes straight to `View::next_columns`, so those writes need no log. No such write
  // can fail, and the value has at most kLargestStaged bytes. Unless the column is also kBuffered, the
  // runtime first copies the present values there.
  static constexpr uint32_t kStaged = 4;
  static constexpr uint32_t kWrittenWithoutLog = kBuffered | kInPlace | kStaged;
  // A list or a map that code reads through references. Each such read waits for memory twice, so a query
  // prefetches it for the cells that it finds.
  static constexpr uint32_t kPrefetched = 8;
  static constexpr uint32_t kLargestStaged = 12;

  const char* name;  // of a Timer: the cell type or behaviour that declares its block
  const Type* type;  // of a Var or a Result
  Role role;
  uint32_t size;
  uint32_t flags;
  uint32_t field;   // of a Var, in the type's `record`
  uint32_t member;  // of a Var: a number that it has in all the types that include its behaviour
  int32_t tracks;   // the graph that the var tracks, or -1
  uint32_t site;
  Tuning tuning;             // of a Var
  const UpdateBlock* block;  // of a Timer
  const char* module;        // of a Var: the module that adds it to the type from outside, or null
};

// A signal handler. It runs with `Context::frame` on a spare row, which holds a copy of the cell's row.
struct Handler {
  uint32_t signal;
  uint32_t site;
  Fault (*run)(Context*, int32_t row, const void* arguments);
};

struct Brain;

// In which order a kernel is fastest: see runtime/world/nearby_rows.h.
enum class RowOrder : uint32_t {
  Spawn,
  NearbyIfLarge,  // it makes queries, and in a large world waits for the cells that they find
  Nearby,         // its lanes share their queries
};

struct CellType {
  const char* name;
  Array<const char*> behaviours;
  const Type* record;  // a Struct of its vars, from which a cell is spawned
  Array<Column> columns;
  uint32_t first_column;  // columns are numbered through the whole module
  uint32_t cell_set;      // of its own cells
  RowOrder row_order;
  Array<uint32_t> nearby_columns;  // those that code on nearby rows may read
  uint32_t site;
  uint32_t has_seed;
  uint32_t seed;            // replaces the world's seed if `has_seed` is set
  int32_t position_column;  // its `pos`, or -1
  Array<Handler> handlers;  // in order; a signal may have several
  // Runs the `update` blocks and the results of rows `begin` to `end`; null if there are none. If it returns
  // anything but 0, `faults[row - begin]` holds each row's first Fault, or 0. It makes its own Frames.
  uint32_t (*kernel)(Context*, int32_t begin, int32_t end, Fault* faults);
  const Brain* brain;  // or null
};

// A const or a global, stored in `View::globals`. Each is listed after those that it reads, and their first
// values are computed in that order.
struct Global {
  const char* name;
  FormerNames was;
  const Type* type;
  uint32_t offset;
  uint32_t is_const;
  Fault (*initial)(Context*, void* value);
  Tuning tuning;
  uint32_t is_member;  // it holds a const of a type, which the host reads from a cell
};

// A lazy val or a type's const, which the host may read as it is now. `row` is ignored for a top-level one.
struct Lazy {
  const char* name;
  const Type* type;
  int32_t cell_type;  // or -1
  uint32_t site;
  Fault (*read)(Context*, int32_t row, void* value);
  uint32_t is_const;
};

struct Signal {
  const char* name;
  const Type* arguments;  // a Struct
};

struct Extern {
  const char* name;
  const Type* arguments;  // a Struct
  const Type* result;     // or null
  uint32_t has_body;
  uint32_t site;
};

// All named cells are created as zeros before the globals are computed, so that anything may refer to them.
// Then each is filled, in order.
struct NamedCell {
  const char* name;
  uint32_t cell_type;
  uint32_t site;
  Fault (*fill)(Context*, void* record);  // after a fault, all the other vars are still filled
  FormerNames was;
};

// Graphs are built after the consts, in `Module::graph_order`.
struct Graph {
  const char* name;
  uint32_t dimensions;
  uint32_t site;
  Fault (*build)(Context*);  // through `Services::build_graph`; null for an extern graph
  // The script has no `cells_at` or `around` of this graph, so nothing needs each node's cells in order.
  uint32_t is_unlisted;
};

// The cells of a type, a behaviour or `Cell`, as a query names them.
struct CellSet {
  Array<uint32_t> cell_types;
  Array<uint32_t> position_columns;  // each type's `pos`, if `within` or `nearest` asks
  uint32_t dimensions;               // of `pos`, or 0
  uint32_t by_row;                   // it is one cell type, so queries give int32_t rows and not Refs
};

// A use of `around`, for which the runtime may keep an AroundView.
struct Around {
  uint32_t graph;
  uint32_t cell_set;
};

enum class EntryKind : uint32_t { Setup, Test, Snippet };

// An entry point of host code, which is script code that runs between iterations and whose effects land at
// once.
struct Entry {
  const char* name;
  EntryKind kind;
  uint32_t site;
  const Type* result;     // or null
  const Type* variables;  // a Struct of the locals that outlive a snippet, which reads and writes them
  Fault (*run)(Context*, void* variables, void* result);
  int32_t seed;  // that a test asks for, or -1
};

struct Module {
  uint32_t version;  // stays the first field, so that any runtime can check it
  uint32_t globals_size;
  uint32_t memos_size;       // of `View::memos`
  uint32_t turn_memos_size;  // of `Context::turn_memos`
  // Not 0 if a first value may read one that is computed later. It is then the Fault to report if the values
  // depend on each other in a circle (see runtime/world/first_values.h).
  Fault early_read;
  // The most stack that one function takes, or 0 if that is little. Only the back end knows it, so it is
  // filled in as the object is written. The JIT leaves it 0, and tells the runtime itself.
  uint32_t largest_frame;
  Array<Site> sites;
  Array<const char*> literals;  // the strings and tags of `Context::literals`
  Array<CellType> cell_types;
  Array<Global> globals;
  Array<Lazy> lazies;
  Array<Signal> signals;
  Array<Extern> externs;
  Array<NamedCell> named_cells;
  Array<Graph> graphs;
  Array<uint32_t> graph_order;
  Array<CellSet> cell_sets;  // one for each type and behaviour, and one for `Cell`
  Array<Around> arounds;
  Array<Entry> entries;
  Array<const char*> removed;  // cell types, globals, named cells and modules whose state may be dropped
  Array<const char*> modules;  // the names after `module` in the script's files
};

}  // namespace gai::abi
