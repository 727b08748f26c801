// The built-in functions that find cells, print, and let the host drive the world.
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

constexpr float kDefaultDt = 0.1F;

ExprRef all_cases(Context& cx, EnumId id, Span span) {
  const TypeRef type = cx.types.of(id);
  Expr* list = cx.make(Op::MakeList, cx.types.list(type), span);
  for (size_t index = 0; index < cx.program.enums[id].cases.size(); ++index)
    list->operands.push_back(cx.make(Op::Literal, type, span, {}, static_cast<int32_t>(index)));
  return list;
}

ExprRef check_all(Context& cx, const CallSite& site) {
  const auto bound = bind_arguments(cx, site, {"T"});
  if (!bound) return cx.error(site.span);
  if (const auto symbol = named(cx, *bound->front(), NameKind::Enum))
    return all_cases(cx, symbol->as<EnumId>(), site.span);
  const TypeRef type = check_type_argument(cx, *bound->front(), site.name);
  return cx.make(Op::Builtin, cx.types.list(type), site.span, {}, Builtin::AllCells);
}

ExprRef check_spatial_query(Context& cx, const CallSite& site, Builtin query) {
  const bool is_within = query == Builtin::Within;
  const auto bound = bind_arguments(cx, site, is_within ? Slots{"T", "p", "radius"} : Slots{"T", "p"});
  if (!bound) return cx.error(site.span);
  const Span type_span = (*bound)[0]->span;
  const TypeRef type = check_type_argument(cx, *(*bound)[0], site.name);
  const std::string reason = backticked(site.name) + " goes by it";
  if (type == cx.cell_type)
    cx.report(diag::NeedsPos, type_span, "Cell", reason).hint("name a behaviour that has one");
  const TypeRef position =
      type->is(TypeKind::Class) ? position_type(cx, type->class_id(), type_span, reason) : cx.error_type;
  std::vector<ExprRef> operands{check_as(cx, *(*bound)[1], position)};
  if (is_within) operands.push_back(check_as(cx, *(*bound)[2], cx.float_type));
  return cx.make(Op::Builtin, is_within ? cx.types.list(type) : cx.types.optional(type), site.span, operands,
                 query);
}

ExprRef check_exists(Context& cx, const CallSite& site) {
  const auto bound = bind_arguments(cx, site, {"c"});
  if (!bound) return cx.error(site.span);
  return cx.make(Op::Builtin, cx.bool_type, site.span, {check_cell(cx, *bound->front(), "`exists`")},
                 Builtin::Exists);
}

ExprRef check_print(Context& cx, const CallSite& site) {
  Expr* print = cx.make(Op::Print, cx.unit_type, site.span);
  for (const auto& [name, value] : site.arguments) {
    if (name != nullptr) cx.report(diag::UnknownMember, name->span, site.name, site.noun, name->text);
    print->operands.push_back(check_value(cx, *value));
  }
  return print;
}

ExprRef check_step(Context& cx, const CallSite& site) {
  const auto bound = bind_arguments(cx, site, {{"n", true}, {"dt", true}});
  if (!bound) return cx.error(site.span);
  const auto given_or = [&](const ast::Expr* given, TypeRef type, Expr::Detail fallback) -> ExprRef {
    return given != nullptr ? check_as(cx, *given, type)
                            : cx.make(Op::Literal, type, site.span, {}, std::move(fallback));
  };
  return cx.make(Op::Builtin, cx.unit_type, site.span,
                 {given_or((*bound)[0], cx.int_type, 1), given_or((*bound)[1], cx.float_type, kDefaultDt)},
                 Builtin::Step);
}

ExprRef check_faults(Context& cx, const CallSite& site) {
  return bind_arguments(cx, site, {}) ? cx.make(Op::Builtin, cx.int_type, site.span, {}, Builtin::Faults)
                                      : cx.error(site.span);
}

ExprRef report_graph_maker(Context& cx, const CallSite& site) {
  cx.report(diag::Misplaced, site.name_span, site.name, "in a declaration that starts `graph name =`");
  return check_failed_call(cx, site);
}

}  // namespace

void add_world_functions(BuiltinTable& table) {
  table["all"] = check_all;
  table["within"] = [](Context& cx, const CallSite& site) {
    return check_spatial_query(cx, site, Builtin::Within);
  };
  table["nearest"] = [](Context& cx, const CallSite& site) {
    return check_spatial_query(cx, site, Builtin::Nearest);
  };
  table["exists"] = check_exists;
  table["print"] = check_print;
  table["step"] = check_step;
  table["faults"] = check_faults;
  table["grid"] = report_graph_maker;
  table["load_map"] = report_graph_maker;
}

}  // namespace gai::check
