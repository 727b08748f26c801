// What each operation of typed code is like. The rows are in ops.def and builtins.def, and every pass asks
// this table, so a new operation is known to all of them once it has a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gai::check {

enum class Op : uint8_t {
#define GAI_OP(op, ...) op,
#include "compiler/check/ops.def"
#undef GAI_OP
};

#define GAI_BUILTIN(builtin, ...) builtin,
#define GAI_GRAPH_METHOD(...)
enum class Builtin : uint8_t {
#include "compiler/check/builtins.def"
};
#undef GAI_BUILTIN
#undef GAI_GRAPH_METHOD

#define GAI_BUILTIN(...)
#define GAI_GRAPH_METHOD(method, ...) method,
enum class GraphMethod : uint8_t {
#include "compiler/check/builtins.def"
};
#undef GAI_BUILTIN
#undef GAI_GRAPH_METHOD

// Operations that one part of code generation translates.
enum class Family : uint8_t {
  Value,
  Read,
  Arithmetic,
  Logic,
  Comparison,
  Cast,
  Control,
  Call,
  Effect,
  Activity,
  Step,  // lowering turns these into the nodes of an abi::Block, so no function holds one
  Number,
  Geometry,
  Chance,
  List,
  Cells,
  Graph,
  Brain,
  // Only the IR has these
  Lazy,
  Record,
  Kernel,
  Lanes,
  Scoring,
  Planning,
};

// How an operation runs when several cells do at once, in the lanes of a vector. A node that is plain, or
// that walks a list, runs together even where its row says PerLane.
enum class LaneForm : uint8_t {
  Together,  // as vector instructions
  Streamed,  // the same, but only as a part of its consumer's loop, since lanes make no lists
  PerLane,   // its operands together, and then itself for each lane in turn
  Deferred,  // the same, but after all the rest, since effects are logged cell by cell
  Never,     // a cell that reaches it runs again by itself
};

using Properties = uint32_t;

// It needs no loop, no memory of its own and no call into the runtime. For a few operations this holds only
// on some types, which `Analysis::is_plain` tells apart.
inline constexpr Properties kPlain = 1U << 0;
// It may fault, otherwise than by running out of steps or memory.
inline constexpr Properties kFaults = 1U << 1;
inline constexpr Properties kDraws = 1U << 2;  // a random number
// It changes a local or the world, so code must not move past it.
inline constexpr Properties kMutates = 1U << 3;
inline constexpr Properties kEffect = 1U << 4;  // a pure function may not do it
inline constexpr Properties kHostOnly = 1U << 5;
// It reads the clock, the cells or a graph, so a const may not use it.
inline constexpr Properties kReadsWorld = 1U << 6;
// It asks whether a cell is alive, what type it has or what its brain does.
inline constexpr Properties kAsksOfCell = 1U << 7;
// Its value depends on which cell asks, or on when in the iteration it asks.
inline constexpr Properties kDependsOnAsker = 1U << 8;
inline constexpr Properties kReadsPositions = 1U << 9;  // the `pos` of the cells that it looks for
// Its value may point into the world's memory, so host code must copy the lists in it.
inline constexpr Properties kBorrows = 1U << 10;
inline constexpr Properties kJumps = 1U << 11;
// Only its first operand is sure to run.
inline constexpr Properties kBranches = 1U << 12;
// Its operands are code that it runs as it sees fit, and not values that it needs first.
inline constexpr Properties kRegion = 1U << 13;
// It can loop over its first operand as that is computed, and needs no list of it.
inline constexpr Properties kWalks = 1U << 14;
inline constexpr Properties kVisitsAll = 1U << 15;  // of the list that it walks
// It can hand the elements of its list to a loop one by one.
inline constexpr Properties kSource = 1U << 16;

// Usual combinations
inline constexpr Properties kChangesWorld = kEffect | kMutates | kFaults;
inline constexpr Properties kSpatial = kReadsWorld | kReadsPositions | kDependsOnAsker;
inline constexpr Properties kAsksBrain = kAsksOfCell | kDependsOnAsker | kFaults;
inline constexpr Properties kExhausts = kWalks | kVisitsAll;
inline constexpr Properties kStage = kWalks | kSource;

struct Operation {
  std::string_view name;
  Family family;
  uint8_t cost;  // about how many instructions it takes
  LaneForm lanes;
  Properties properties;
};

inline constexpr Operation kOps[] = {
#define GAI_OP(op, name, family, lanes, properties) {name, Family::family, 1, LaneForm::lanes, properties},
#include "compiler/check/ops.def"
#undef GAI_OP
};

#define GAI_BUILTIN(builtin, name, family, cost, lanes, properties) \
  {name, Family::family, cost, LaneForm::lanes, properties},
#define GAI_GRAPH_METHOD(...)
inline constexpr Operation kBuiltins[] = {
#include "compiler/check/builtins.def"
};
#undef GAI_BUILTIN
#undef GAI_GRAPH_METHOD

#define GAI_BUILTIN(...)
#define GAI_GRAPH_METHOD(method, name, lanes, properties) \
  {name, Family::Graph, 1, LaneForm::lanes, kReadsWorld | (properties)},
inline constexpr Operation kGraphMethods[] = {
#include "compiler/check/builtins.def"
};
#undef GAI_BUILTIN
#undef GAI_GRAPH_METHOD

constexpr const Operation& operation_of(Op op) { return kOps[static_cast<size_t>(op)]; }
constexpr const Operation& operation_of(Builtin builtin) { return kBuiltins[static_cast<size_t>(builtin)]; }
constexpr const Operation& operation_of(GraphMethod method) {
  return kGraphMethods[static_cast<size_t>(method)];
}

}  // namespace gai::check
