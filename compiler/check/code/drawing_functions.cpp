// The built-in functions that draw on the inspector's map. Each becomes `if watched { draw(...) }`, so its
// arguments are computed only while something looks. They are pure, so that looking changes nothing.
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/typing/conversions.h"
#include "runtime/abi/drawing.h"

namespace gai::check {
namespace {

ExprRef check_drawn_point(Context& cx, const ast::Expr& argument) {
  const ExprRef value = check_value(cx, argument);
  return value->type->is(TypeKind::Point3) ? value : coerce(cx, value, cx.types.basic(TypeKind::Point));
}

ExprRef check_shape_detail(Context& cx, abi::Shape shape, const ast::Expr& argument, TypeRef point) {
  if (shape == abi::Shape::Label) return check_value(cx, argument);
  return check_as(cx, argument, shape == abi::Shape::Line ? point : cx.float_type);
}

BuiltinCheck drawing_of(abi::Shape shape, const char* place, const char* detail) {
  return [=](Context& cx, const CallSite& site) -> ExprRef {
    const auto bound = bind_arguments(cx, site, {place, detail, {"colour", true}});
    if (!bound) return cx.error(site.span);
    // Like a lambda's body, the arguments may neither change a local nor jump.
    const Override in_lambda(cx.frame->lambda_start, cx.program.locals.size());
    const Override outside_loops(cx.frame->loop_breaks, nullptr);
    const ExprRef point = check_drawn_point(cx, *(*bound)[0]);
    const std::vector<ExprRef> operands{point, check_shape_detail(cx, shape, *(*bound)[1], point->type),
                                        (*bound)[2] != nullptr ? check_as(cx, *(*bound)[2], cx.tag_type)
                                                               : cx.make(Op::Zero, cx.tag_type, site.span)};
    for (const ExprRef operand : operands) with_purity_limit(cx, operand, Limit::Pure, "what is drawn");
    return cx.make(Op::If, cx.unit_type, site.span,
                   {cx.make(Op::IsWatched, cx.bool_type, site.span),
                    cx.make(Op::Draw, cx.unit_type, site.span, operands, static_cast<int32_t>(shape))});
  };
}

}  // namespace

void add_drawing_functions(BuiltinTable& table) {
  table["draw_line"] = drawing_of(abi::Shape::Line, "a", "b");
  table["draw_circle"] = drawing_of(abi::Shape::Circle, "centre", "radius");
  table["draw_label"] = drawing_of(abi::Shape::Label, "place", "value");
}

}  // namespace gai::check
