// The built-in functions on numbers, points and arrows, and those that make them.
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/code/overloads.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

constexpr float kDefaultTolerance = 0.001F;

// The one optional parameter among these functions is the tolerance of `near`.
BuiltinCheck overloaded(Op op, const Expr::Detail& detail, const Slots& slots, const Overloads& overloads) {
  return [=](Context& cx, const CallSite& site) {
    const auto bound = bind_arguments(cx, site, slots);
    if (!bound) return cx.error(site.span);
    std::vector<ExprRef> arguments;
    for (const ast::Expr* argument : *bound) {
      arguments.push_back(argument != nullptr
                              ? check_value(cx, *argument)
                              : cx.make(Op::Literal, cx.float_type, site.span, {}, kDefaultTolerance));
    }
    // An optional is judged by what it holds, so that the error is about its being optional.
    std::vector<ExprRef> present = arguments;
    for (ExprRef& one : present) {
      if (one->type->is(TypeKind::Optional)) one = cx.make(Op::Unwrap, one->type->element, one->span, {one});
    }
    return apply_overload(cx, closest_overload(cx, overloads, present), op, arguments, site.span, detail);
  };
}

ExprRef check_int_conversion(Context& cx, const CallSite& site) {
  const auto bound = bind_arguments(cx, site, {"x"});
  if (!bound) return cx.error(site.span);
  const ExprRef value = check_value(cx, *bound->front());
  if (value->type == cx.int_type) return value;
  return cx.make(Op::Builtin, cx.int_type, site.span, {coerce(cx, value, cx.float_type)}, Builtin::ToInt);
}

BuiltinCheck conversion_to(TypeKind kind) {
  return [=](Context& cx, const CallSite& site) {
    const auto bound = bind_arguments(cx, site, {"x"});
    return bound ? check_as(cx, *bound->front(), cx.types.basic(kind)) : cx.error(site.span);
  };
}

}  // namespace

void add_math_functions(BuiltinTable& table) {
  using enum TypeKind;
  const auto add = [&](Builtin builtin, const Slots& slots, const Overloads& overloads) {
    table[std::string(operation_of(builtin).name)] = overloaded(Op::Builtin, builtin, slots, overloads);
  };

  const Overloads of_float{{{Float}, Float}};
  const Overloads of_floats{{{Float, Float}, Float}};
  const Overloads of_ordered{{{Int, Int}, Int}, {{Float, Float}, Float}, {{Instant, Instant}, Instant}};
  add(Builtin::Abs, {"x"}, {{{Int}, Int}, {{Float}, Float}});
  add(Builtin::Min, {"a", "b"}, of_ordered);
  add(Builtin::Max, {"a", "b"}, of_ordered);
  add(Builtin::Clamp, {"x", "lo", "hi"},
      {{{Int, Int, Int}, Int}, {{Float, Float, Float}, Float}, {{Instant, Instant, Instant}, Instant}});
  add(Builtin::Floor, {"x"}, of_float);
  add(Builtin::Ceil, {"x"}, of_float);
  add(Builtin::Round, {"x"}, of_float);
  add(Builtin::Sqrt, {"x"}, of_float);
  add(Builtin::Exp, {"x"}, of_float);
  add(Builtin::Log, {"x"}, of_float);
  add(Builtin::Sin, {"x"}, of_float);
  add(Builtin::Cos, {"x"}, of_float);
  add(Builtin::Pow, {"x", "y"}, of_floats);
  add(Builtin::Atan2, {"y", "x"}, of_floats);

  Overloads lerps;
  Overloads nears;
  for (const TypeKind kind : {Float, Point, Arrow, Point3, Arrow3}) {
    lerps.push_back({{kind, kind, Float}, kind});
    nears.push_back({{kind, kind, Float}, Bool});
  }
  add(Builtin::Lerp, {"a", "b", "t"}, lerps);
  add(Builtin::Near, {"a", "b", {"tolerance", true}}, nears);

  const Overloads of_arrows{{{Arrow, Arrow}, Float}, {{Arrow3, Arrow3}, Float}};
  add(Builtin::Distance, {"p", "q"}, {{{Point, Point}, Float}, {{Point3, Point3}, Float}});
  add(Builtin::Length, {"a"}, {{{Arrow}, Float}, {{Arrow3}, Float}});
  add(Builtin::Normalize, {"a"}, {{{Arrow}, Arrow}, {{Arrow3}, Arrow3}});
  add(Builtin::Dot, {"a", "b"}, of_arrows);
  add(Builtin::Angle, {"a", "b"}, of_arrows);
  add(Builtin::Cross, {"a", "b"}, {{{Arrow, Arrow}, Float}, {{Arrow3, Arrow3}, Arrow3}});
  add(Builtin::Rotate, {"a", "r"}, {{{Arrow, Float}, Arrow}});
  add(Builtin::MoveTowards, {"p", "q", "step"},
      {{{Point, Point, Float}, Point}, {{Point3, Point3, Float}, Point3}});

  const BuiltinCheck unit = overloaded(Op::Builtin, Builtin::Random, {}, {{{}, Float}});
  const BuiltinCheck between = overloaded(Op::Builtin, Builtin::RandomBetween, {"lo", "hi"},
                                          {{{Int, Int}, Int}, {{Float, Float}, Float}});
  table["random"] = [=](Context& cx, const CallSite& site) {
    return site.arguments.empty() ? unit(cx, site) : between(cx, site);
  };

  table["int"] = check_int_conversion;
  table["float"] = conversion_to(Float);
  table["percent"] = conversion_to(Percent);
  add(Builtin::ToInstant, {"seconds"}, {{{Int}, Instant}, {{Float}, Instant}});
  table["point"] = overloaded(Op::Construct, {}, {"x", "y"}, {{{Float, Float}, Point}});
  table["arrow"] = overloaded(Op::Construct, {}, {"x", "y"}, {{{Float, Float}, Arrow}});
  table["point3"] = overloaded(Op::Construct, {}, {"x", "y", "z"}, {{{Float, Float, Float}, Point3}});
  table["arrow3"] = overloaded(Op::Construct, {}, {"x", "y", "z"}, {{{Float, Float, Float}, Arrow3}});
}

}  // namespace gai::check
