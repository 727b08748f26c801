// How a script's values lie in memory, and the type descriptors through which the runtime copies, compares
// and saves them without knowing the script. Like all of `abi`, this is plain data of fixed-size scalars,
// which has the same layout on every 64-bit target.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gai::abi {

template <typename T>
struct Array {
  const T* data;
  alignas(8) size_t size;  // The compiler writes 64 bits, of which a 32-bit target reads the low half.

  const T* begin() const { return data; }
  const T* end() const { return data + size; }
  const T& operator[](uint64_t index) const { return data[index]; }
};

// A reference to a cell: its slot in the low half, and the slot's generation in the high half. 0 is `none`,
// which is never alive.
using Ref = uint64_t;

// A string or a tag, interned by the world. 0 is the empty one.
using Symbol = uint32_t;

// A list, or a map as a list of entries in insertion order. All zeros is the empty list. A list that is
// stored in a var or a global owns its block. Any other is an immutable view, except to the code that has
// just made it.
struct List {
  void* data;
  int32_t length;
  int32_t capacity;  // of its block, in elements; a map may keep a hash index after that many entries
};

// What went wrong, without the place.
enum class Problem : uint32_t {
  None,
  DivisionByZero,
  IndexOutOfRange,
  CellGone,
  UnwrappedNone,
  TooDeep,
  TooManySteps,
  OutOfMemory,
  UnknownNode,
  NoPosition,
  MissingKey,
  UnboundExtern,
  ExpectFailed,
  BadGraph,
  BadTime,
  TooManyCells,
  TooManyEffects,
  Interrupted,
  BadCost,
  BadScore,
  BadExternResult,
  ListTooLong,
  ValueTooLarge,
  TooMuchWork,
  CircularValues,
  NotInReplay,
};

// A Fault packs a Problem with the index of the Site where it happened. 0 means success.
using Fault = uint32_t;
inline constexpr uint32_t kProblemBits = 6;

constexpr Fault fault_at(uint32_t site, Problem problem) {
  return site << kProblemBits | static_cast<uint32_t>(problem);
}
constexpr Problem problem_of(Fault fault) { return static_cast<Problem>(fault & ((1U << kProblemBits) - 1)); }
constexpr uint32_t site_of(Fault fault) { return fault >> kProblemBits; }

enum class Kind : uint32_t {
  Bool,     // a byte, 0 or 1
  Int,      // int32_t
  Float,    //
  Percent,  // a float; a NaN is clamped to 0
  Instant,  // int64_t microseconds
  String,   // Symbol
  Tag,      // Symbol
  Point,    // two floats
  Arrow,    //
  Point3,   // three floats
  Arrow3,   //
  Enum,     // int32_t
  Struct,   // as in C
  // An optional Cell is just the Ref. Any other optional is the value, then at `element->size` a byte that
  // says whether it is present. An absent value is all zeros.
  Optional,
  List,
  Map,
  Cell,  // Ref
};

struct Context;
struct Type;

// What a declaration was called in earlier versions of its script, the latest name first.
using FormerNames = Array<const char*>;

struct Field {
  const char* name;
  FormerNames was;
  const Type* type;
  uint32_t offset;
  uint32_t has_default;
};

// Describes a type. All zeros is a valid value of every type, and is called the type's zero. Padding may hold
// anything.
struct Type {
  static constexpr uint32_t kHoldsLists = 1;  // it is, or holds, a list or a map
  static constexpr uint32_t kHoldsCells = 2;

  const char* name;  // as a script writes it
  Kind kind;
  uint32_t flags;
  uint32_t size;  // a multiple of its alignment; 0 for a struct without fields
  uint32_t alignment;
  const Type* element;  // of an Optional or a List; of a Map, a Struct of `key` and `value`
  Array<Field> fields;  // of a Struct; of a point or an arrow, its coordinates
  Array<const char*> cases;
  Array<uint32_t> cell_types;  // the types that a Cell may refer to, ascending
  // Computes the defaults of the fields whose byte in `given` is 0. It is null unless the type is a Struct
  // with defaults.
  Fault (*fill_defaults)(Context*, void* value, const uint8_t* given);
  FormerNames was;                // of an enum, struct, signal, cell type or behaviour
  Array<FormerNames> cases_were;  // by case
  Array<const char*> removed;     // fields whose stored values may be dropped
};

}  // namespace gai::abi
