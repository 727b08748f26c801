// `Crop { stages: 4 }` and `spawn Guard { pos: p }`: values given by name, with defaults for the rest.
#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

ExprRef check_failed_record(Context& cx, const std::vector<ast::FieldValue>& values, Span span) {
  for (const ast::FieldValue& value : values) check_expr(cx, *value.value);
  return cx.error(span);
}

void report_missing_vars(Context& cx, ClassId id, const std::map<MemberId, Span>& given, Span span) {
  const Class& type = cx.program.classes[id];
  std::vector<std::string> missing;
  Span first{};
  for (const MemberId var : type.members) {
    const Member& member = cx.program.members[var];
    if (member.kind != MemberKind::Var || given.contains(var) || cx.classes[id].defaulted.contains(var))
      continue;
    if (missing.empty()) first = member.span;
    missing.push_back(backticked(member.name));
  }
  if (missing.empty()) return;
  cx.report(diag::MissingValue, span, type.name, listed(missing)).label(first, "this var has no default");
}

}  // namespace

ExprRef check_node(Context& cx, const ast::StructLiteral& node, Span span, TypeRef /*expected*/) {
  const auto symbol = resolve(cx, node.type, {{NameKind::Struct}, "struct"});
  if (!symbol) return check_failed_record(cx, node.fields, span);
  CallSite site{.name = node.type.text, .span = span, .declaration = symbol->span, .noun = "field"};
  for (const ast::FieldValue& field : node.fields) site.arguments.push_back({&field.name, field.value.get()});
  auto fields = check_arguments(cx, site, cx.struct_fields[symbol->as<StructId>()]);
  return cx.make(Op::Construct, cx.types.of(symbol->as<StructId>()), span, std::move(fields));
}

Expr* check_spawn(Context& cx, std::optional<ClassId> type, const std::vector<ast::FieldValue>& values,
                  Span span) {
  if (!type) {
    check_failed_record(cx, values, span);
    return cx.make(Op::Error, cx.error_type, span);
  }
  Expr* spawn = cx.make(Op::Spawn, cx.unit_type, span, {}, *type);
  std::map<MemberId, Span> given;
  bool all_known = true;
  for (const auto& [name, value] : values) {
    const auto symbol = resolve_member(cx, *type, cx.classes[*type].names, name, {{NameKind::Var}, "var"});
    if (!symbol) {
      all_known = false;
      check_expr(cx, *value);
      continue;
    }
    const auto var = symbol->as<MemberId>();
    if (const auto [first, is_new] = given.try_emplace(var, name.span); !is_new) {
      cx.report(diag::GivenTwice, name.span, name.text).label(first->second, "first given here");
    }
    const TypeRef var_type = demand_type(cx, cx.program.members[var].type, cx.member_tasks[var], name.span);
    spawn->operands.push_back(cx.make(Op::Given, var_type, name.span, {check_as(cx, *value, var_type)}, var));
  }
  if (all_known) report_missing_vars(cx, *type, given, span);
  return spawn;
}

ExprRef check_node(Context& cx, const ast::Spawn& node, Span span, TypeRef expected) {
  const auto symbol = resolve(cx, node.type, {{NameKind::Cell}, "cell type"});
  if (!symbol) return check_failed_record(cx, node.fields, span);
  Expr* spawn = check_spawn(cx, symbol->as<ClassId>(), node.fields, span);
  if (expected != cx.unit_type) spawn->type = cx.types.of(symbol->as<ClassId>());
  return spawn;
}

}  // namespace gai::check
