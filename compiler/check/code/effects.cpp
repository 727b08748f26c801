// `despawn`, `send`, `emit` and `expect`. Whether they may stand where they do is for the purity rule.
#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// `target` is null for `emit`.
ExprRef check_signal(Context& cx, const ast::Name& name, const std::vector<ast::Argument>& arguments,
                     ExprRef target, Span span) {
  CallSite site = call_site(name, arguments, span);
  const auto symbol = resolve(cx, name, {{NameKind::Signal}, "signal"});
  if (!symbol) return check_failed_call(cx, site);
  site.declaration = symbol->span;
  const auto signal = symbol->as<SignalId>();
  std::vector<ExprRef> operands = check_arguments(cx, site, cx.signal_parameters[signal]);
  if (target != nullptr) operands.insert(operands.begin(), target);
  return cx.make(target != nullptr ? Op::Send : Op::Emit, cx.unit_type, span, std::move(operands), signal);
}

}  // namespace

std::vector<LocalId> declare_signal_arguments(Context& cx, const ast::Name& name,
                                              std::optional<Symbol> signal,
                                              const std::vector<ast::HandlerParameter>& parameters) {
  const Signature none;
  const Signature& sent = signal ? cx.signal_parameters[signal->as<SignalId>()] : none;
  std::map<std::string_view, Span> names;
  std::vector<LocalId> locals;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto& [local, written_type] = parameters[i];
    const TypeRef type = i < sent.size() ? parameter_type(cx, sent[i], local.span) : cx.error_type;
    const TypeRef stated = written_type ? resolve_type(cx, *written_type) : type;
    if (signal && i == sent.size()) {
      cx.report(diag::HandlerMismatch, local.span, name.text, counted(sent.size(), "parameter"))
          .label(signal->span, "declared here");
    } else if (stated != type && !failed(stated) && !failed(type)) {
      cx.report(diag::HandlerMismatch, written_type->span, name.text, backticked(cx.name_of(type)) + " here")
          .label(sent[i].field.span, "declared here");
    }
    if (const auto [first, is_new] = names.try_emplace(local.text, local.span);
        !is_new && local.text != "_") {
      cx.report(diag::Duplicate, local.span, local.text).label(first->second, "first declared here");
    }
    locals.push_back(declare_local(cx, local, stated));
  }
  return locals;
}

ExprRef check_node(Context& cx, const ast::Despawn& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Despawn, cx.unit_type, span, {check_cell(cx, *node.cell, "`despawn`")});
}

ExprRef check_node(Context& cx, const ast::Send& node, Span span, TypeRef /*expected*/) {
  ExprRef target = check_value(cx, *node.target);
  const TypeRef type = target->type;
  if (type == cx.types.list(cx.never_type)) {
    target = coerce(cx, target, cx.types.list(cx.cell_type));
  } else if (!(type->is(TypeKind::List) ? type->element : without_optional(type))->is_cell()) {
    target = unsuitable(cx, target, "`send`", "a cell or a list of cells");
  }
  return check_signal(cx, node.signal, node.arguments, target, span);
}

ExprRef check_node(Context& cx, const ast::Emit& node, Span span, TypeRef /*expected*/) {
  return check_signal(cx, node.signal, node.arguments, nullptr, span);
}

ExprRef check_node(Context& cx, const ast::Expect& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Expect, cx.unit_type, span, {check_as(cx, *node.condition, cx.bool_type)});
}

}  // namespace gai::check
