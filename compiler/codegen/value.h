// A script's value while it is in registers: one Val for each scalar in it. Nothing is an LLVM aggregate, so
// each part can be a vector in lanes, and the fast instruction selector takes them all.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/codegen/llvm/builder.h"
#include "compiler/lower/lower.h"

namespace gai::codegen {

using check::Expr;
using check::TypeKind;
using check::TypeRef;
using ir::is_marked;
using ir::Mode;

// Where a cell's members are, when that is known without asking its slot.
struct Location {
  const lower::CellType* type = nullptr;
  Val row{};
  Val present{};  // only in lanes, for a cell that may be gone: whether `row` may be read

  bool is_block = false;        // in lanes: `row` is the first lane's, and the others follow it
  std::vector<Val> position{};  // its `pos`, if the query that found it gave that too
};

// The parts of an optional are its value's, all zero for none, and then a flag; a cell needs no flag.
// Those of a list or a map are the fields of abi::List.
struct Value {
  TypeRef type = nullptr;
  std::vector<Val> parts{};
  std::optional<Location> location{};

  Val operator*() const { return parts[0]; }
  Val data() const { return parts[0]; }
  Val length() const { return parts[1]; }
  Val capacity() const { return parts[2]; }
};

struct Part {
  Scalar scalar;
  uint32_t offset;
};

class Shapes {
 public:
  explicit Shapes(const lower::Plan& plan) : plan_(plan) {}

  const std::vector<Part>& of(TypeRef type);
  Value field(const Value& whole, size_t index);
  Value with_field(Value whole, size_t index, const Value& field);

 private:
  std::vector<Part> compute(TypeRef type);
  std::ptrdiff_t first_part(TypeRef type, size_t field);

  const lower::Plan& plan_;
  std::unordered_map<TypeRef, std::vector<Part>> known_;
};

Val is_some(const Value& optional);
Value payload(const Value& optional);
Value some(LlvmBuilder& llvm, TypeRef optional, Value value);
// A struct, a point or an arrow of these fields.
Value joined(TypeRef type, std::span<const Value> fields);
Value negated(TypeRef type, Value value);
Value select(Val condition, const Value& then, const Value& otherwise);

inline Val is_nan(Val value) { return value != value; }
inline Val smaller(Val a, Val b) { return a.llvm->select(b < a, b, a); }
inline Val larger(Val a, Val b) { return a.llvm->select(b > a, b, a); }

}  // namespace gai::codegen
