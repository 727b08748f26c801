// The built-in functions on points and arrows. Sums go from x to z, as the runtime's spatial index has them.
#include "compiler/codegen/emit.h"
#include "compiler/codegen/math.h"

namespace gai::codegen {

namespace {

using Coordinates = std::vector<Val>;

Coordinates difference(const Coordinates& a, const Coordinates& b) {
  Coordinates result;
  for (size_t i = 0; i < a.size(); ++i) result.push_back(a[i] - b[i]);
  return result;
}

Val dot(const Coordinates& a, const Coordinates& b) {
  Val sum = a[0] * b[0];
  for (size_t i = 1; i < a.size(); ++i) sum = sum + (a[i] * b[i]);
  return sum;
}

Val length(const Coordinates& a) { return a[0].llvm->sqrt(dot(a, a)); }

Coordinates cross(const Coordinates& a, const Coordinates& b) {
  const auto minor = [&](size_t i, size_t j) { return (a[i] * b[j]) - (a[j] * b[i]); };
  if (a.size() == 2) return {minor(0, 1)};
  return {minor(1, 2), minor(2, 0), minor(0, 1)};
}

Coordinates normalize(LlvmBuilder& llvm, Coordinates a) {
  const Val size = length(a);
  for (Val& coordinate : a) coordinate = llvm.select(size == llvm.f32(0), llvm.f32(0), coordinate / size);
  return a;
}

// Exact near 0 and π, where an arc cosine is not. Adding zero turns -0 into 0, so a zero arrow is at angle 0.
Val angle(Body& body, const Coordinates& a, const Coordinates& b) {
  const Coordinates normal = cross(a, b);
  const Slope slope{normal.size() == 1 ? body.llvm.abs(normal[0]) : length(normal),
                    dot(a, b) + body.llvm.f32(0)};
  const Val radians = emit_atan2(slope.rise, slope.run);
  body.slopes[radians.raw] = slope;
  return radians;
}

Coordinates rotate(const Coordinates& a, Val radians) {
  const Val sine = emit_sin(radians);
  const Val cosine = emit_cos(radians);
  return {(a[0] * cosine) - (a[1] * sine), (a[0] * sine) + (a[1] * cosine)};
}

// Dividing first makes a step along an axis exact.
Coordinates move_towards(LlvmBuilder& llvm, const Coordinates& from, const Coordinates& to, Val step) {
  const Coordinates way = difference(to, from);
  const Val size = length(way);
  const Val arrives = (size <= step) | (size == llvm.f32(0));
  Coordinates moved;
  for (size_t i = 0; i < way.size(); ++i)
    moved.push_back(llvm.select(arrives, to[i], from[i] + (way[i] / size * step)));
  return moved;
}

Val comparable_length(Body& body, const Coordinates& a) {
  const Val square = dot(a, a);
  const Val root = body.llvm.sqrt(square);
  body.squares[root.raw] = square;
  return root;
}

}  // namespace

Val distance_between(const Value& a, const Value& b) { return length(difference(a.parts, b.parts)); }

Value emit_geometry_builtin(Body& body, const Expr& expr) {
  const std::vector<Value> in = emit_operands(body, expr);
  const Coordinates& a = in[0].parts;
  switch (expr.as<Builtin>()) {
    case Builtin::Distance: return {expr.type, {comparable_length(body, difference(a, in[1].parts))}};
    case Builtin::Length: return {expr.type, {comparable_length(body, a)}};
    case Builtin::Normalize: return {expr.type, normalize(body.llvm, a)};
    case Builtin::Dot: return {expr.type, {dot(a, in[1].parts)}};
    case Builtin::Cross: return {expr.type, cross(a, in[1].parts)};
    case Builtin::Angle: return {expr.type, {angle(body, a, in[1].parts)}};
    case Builtin::Rotate: return {expr.type, rotate(a, *in[1])};
    case Builtin::MoveTowards: return {expr.type, move_towards(body.llvm, a, in[1].parts, *in[2])};
    default: untranslatable(expr);
  }
}

}  // namespace gai::codegen
