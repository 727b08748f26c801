// Finds what a call calls: a function of the script, a built-in one, or a method of a cell, a collection or
// a graph.
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

const BuiltinTable& built_in_functions() {
  static const BuiltinTable kTable = [] {
    BuiltinTable table;
    add_math_functions(table);
    add_world_functions(table);
    add_data_functions(table);
    add_drawing_functions(table);
    add_brain_queries(table);
    return table;
  }();
  return kTable;
}

// `cell` is null for a function at the top level.
Expr* call_function(Context& cx, FunctionId id, ExprRef cell, CallSite site) {
  const Function& function = cx.program.functions[id];
  site.declaration = function.span;
  std::vector<ExprRef> operands = check_arguments(cx, site, cx.functions[id].signature);
  if (cell != nullptr) operands.insert(operands.begin(), unwidened(cell));
  if (cell != nullptr && operands[0]->op == Op::Self) note_own_use(cx, function.span);
  const TypeRef result = demand_type(cx, function.result, cx.functions[id].task, site.span);
  if (failed(result)) return cx.make(Op::Error, result, site.span);
  return cx.make(Op::Call, result, site.span, std::move(operands), id);
}

ExprRef call_replaced(Context& cx, const ast::Name& name, const CallSite& site) {
  const Namespace& names = cx.classes[*cx.frame->owner].names;
  const auto version = resolve_super(cx, names, name, {{NameKind::Function}, "function"});
  const ExprRef self = version ? self_for(cx, "super", site.span) : nullptr;
  if (self == nullptr || failed(self)) return check_failed_call(cx, site);
  Expr* call = call_function(cx, static_cast<FunctionId>(cx.versions[*version].id), self, site);
  if (failed(call)) return call;
  call->detail = replaced_function(cx, *version);
  cx.super_calls.insert(call);
  return call;
}

ExprRef call_by_name(Context& cx, const ast::Name& name, const CallSite& site) {
  const auto symbol = lookup(cx, name, {NameKind::Function});
  if (symbol && !(is_added_elsewhere(*symbol, name.span) && is_built_in_function(name.text))) {
    if (symbol->kind == NameKind::Broken) return check_failed_call(cx, site);
    note_use(cx, name.span, symbol->span);
    const auto id = symbol->as<FunctionId>();
    const ExprRef self = cx.program.functions[id].owner ? self_for(cx, name.text, name.span) : nullptr;
    return self != nullptr && failed(self) ? check_failed_call(cx, site) : call_function(cx, id, self, site);
  }
  const BuiltinTable& built_in = built_in_functions();
  if (const auto found = built_in.find(name.text); found != built_in.end()) return found->second(cx, site);
  Wanted wanted{{NameKind::Function}, "function"};
  for (const auto& entry : built_in) wanted.built_in.push_back(entry.first);
  report_unresolved(cx, name, wanted);
  return check_failed_call(cx, site);
}

ExprRef call_method(Context& cx, ExprRef object, const ast::Name& name, const CallSite& site) {
  const TypeRef type = object->type;
  if (failed(type) || name.text.empty()) return check_failed_call(cx, site);
  switch (type->kind) {
    case TypeKind::List:
    case TypeKind::Map: return call_collection_method(cx, object, site);
    case TypeKind::Optional: report_may_be_none(cx, object); return check_failed_call(cx, site);
    case TypeKind::Class: {
      const ClassId owner = type->class_id();
      const auto symbol =
          resolve_member(cx, owner, cx.classes[owner].names, name, {{NameKind::Function}, "function"});
      return symbol ? call_function(cx, symbol->as<FunctionId>(), object, site) : check_failed_call(cx, site);
    }
    default: return unknown_method(cx, cx.name_of(type), site, {});
  }
}

// For a method with which other languages change a list or a map in place.
std::string_view advice_on_changing(std::string_view method) {
  if (method == "push" || method == "append" || method == "add" || method == "insert")
    return "methods change nothing: write `xs += [x]` or `m[k] = v`, after `next` for a var";
  if (method == "remove" || method == "erase")
    return "methods change nothing: write `xs -= [x]` or `m -= [k]`, after `next` for a var";
  return {};
}

}  // namespace

bool is_built_in_function(std::string_view name) { return built_in_functions().contains(name); }

ExprRef unknown_method(Context& cx, std::string_view owner, const CallSite& site,
                       const std::vector<std::string>& known) {
  Report report = cx.report(diag::UnknownMember, site.name_span, owner, "method", site.name);
  if (const std::string_view advice = advice_on_changing(site.name);
      !advice.empty() && owner.starts_with('[')) {
    report.hint(std::string(advice));
    return check_failed_call(cx, site);
  }
  if (known.empty() && is_built_in_function(site.name)) {
    report.hint("it is a plain function: " + backticked(std::string(site.name) + "(x)"));
  } else if (!source::nearest_name(site.name, known) && !known.empty()) {
    std::string all;
    for (const std::string& name : known) all += (all.empty() ? "" : ", ") + name;
    report.hint("it has " + all);
  }
  report.suggest(site.name, known);
  return check_failed_call(cx, site);
}

ExprRef check_node(Context& cx, const ast::Call& node, Span span, TypeRef expected) {
  if (const auto function = name_in(cx, *node.callee)) {
    CallSite site = call_site(*function, node.arguments, span);
    site.expected = expected;
    return call_by_name(cx, *function, site);
  }
  const auto* method = std::get_if<ast::Field>(&node.callee->node);
  if (method == nullptr) {
    if (!failed(check_expr(cx, *node.callee))) cx.report(diag::NotCallable, node.callee->span);
    return cx.error(span);
  }
  const CallSite site = call_site(method->name, node.arguments, span);
  if (const auto graph = named(cx, *method->object, NameKind::Graph)) {
    note_own_use(cx, graph->span);
    return call_graph_method(cx, graph_in(cx, cx.frame->instance, *graph), site);
  }
  if (const auto receiver = name_in(cx, *method->object); receiver && is_super(cx, *receiver))
    return call_replaced(cx, method->name, site);
  return access_object(cx, *method->object, method->optional, span,
                       [&](ExprRef object) { return call_method(cx, object, method->name, site); });
}

}  // namespace gai::check
