#include "compiler/check/code/arguments.h"

#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

std::vector<std::string> slot_names(const Slots& slots) {
  std::vector<std::string> names;
  for (const Slot& slot : slots) names.emplace_back(slot.name);
  return names;
}

void show_callee(Report report, const CallSite& site, const Slots& slots) {
  if (site.declaration) {
    report.label(*site.declaration, "declared here");
    return;
  }
  std::string parameters;
  for (const Slot& slot : slots) parameters += (parameters.empty() ? "" : ", ") + std::string(slot.name);
  report.hint("it is called as " + backticked(std::string(site.name) + "(" + parameters + ")"));
}

bool place_arguments(Context& cx, const CallSite& site, const Slots& slots, Bound& bound) {
  bool all_placed = true;
  for (size_t position = 0; position < site.arguments.size(); ++position) {
    const auto [name, value] = site.arguments[position];
    const size_t slot =
        name == nullptr
            ? position
            : static_cast<size_t>(std::ranges::find(slots, name->text, &Slot::name) - slots.begin());
    if (slot < slots.size() && bound[slot] == nullptr) {
      bound[slot] = value;
      continue;
    }
    all_placed = false;
    if (slot < slots.size()) {
      cx.report(diag::GivenTwice, name != nullptr ? name->span : value->span, slots[slot].name)
          .label(bound[slot]->span, "first given here");
    } else if (name != nullptr) {
      cx.report(diag::UnknownMember, name->span, site.name, site.noun, name->text)
          .suggest(name->text, slot_names(slots));
    } else {
      show_callee(cx.report(diag::TooManyArguments, value->span, site.name, counted(slots.size(), "argument"),
                            site.arguments.size()),
                  site, slots);
      break;
    }
  }
  return all_placed;
}

ExprRef lambda_of(Context& cx, const ast::Name& name, const ast::Expr& body, Span span, TypeRef parameter,
                  TypeRef result) {
  const Override in_lambda(cx.frame->lambda_start, cx.program.locals.size());
  const Override outside_loops(cx.frame->loop_breaks, nullptr);
  const LocalScope scope(cx, span);
  const LocalId local = declare_local(cx, name, parameter);
  const ExprRef value = result != nullptr ? check_as(cx, body, result) : check_value(cx, body);
  return cx.make(Op::Lambda, value->type, span, {value}, local);
}

}  // namespace

CallSite call_site(const ast::Name& callee, const std::vector<ast::Argument>& arguments, Span span) {
  CallSite site{.name = callee.text, .span = span, .name_span = callee.span};
  for (const auto& [name, value] : arguments)
    site.arguments.push_back({name ? &*name : nullptr, value.get()});
  return site;
}

std::optional<Bound> bind_arguments(Context& cx, const CallSite& site, const Slots& slots) {
  Bound bound(slots.size());
  if (place_arguments(cx, site, slots, bound)) {
    std::vector<std::string> missing;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (bound[i] == nullptr && !slots[i].is_optional) missing.push_back(backticked(slots[i].name));
    }
    if (missing.empty()) return bound;
    const auto is_broken = [](const auto& one) {
      return std::holds_alternative<ast::Error>(one.value->node);
    };
    if (std::ranges::none_of(site.arguments, is_broken)) {
      show_callee(cx.report(diag::MissingValue, site.span, site.name, listed(missing)), site, slots);
    }
  }
  check_failed_call(cx, site);
  return std::nullopt;
}

TypeRef parameter_type(Context& cx, const Parameter& parameter, Span use) {
  return parameter.task ? demand_type(cx, parameter.field.type, *parameter.task, use) : parameter.field.type;
}

std::vector<ExprRef> check_arguments(Context& cx, const CallSite& site,
                                     std::span<const Parameter> parameters) {
  Slots slots;
  for (const Parameter& parameter : parameters)
    slots.emplace_back(parameter.field.name, parameter.task.has_value());
  const auto bound = bind_arguments(cx, site, slots);
  if (!bound) return {cx.error(site.span)};
  for (const auto& [name, value] : site.arguments) {
    if (name == nullptr) continue;
    const auto slot = std::ranges::find(slots, name->text, &Slot::name) - slots.begin();
    note_use(cx, name->span, parameters[static_cast<size_t>(slot)].field.span);
  }
  std::vector<ExprRef> values;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (const ast::Expr* given = (*bound)[i]) {
      values.push_back(check_as(cx, *given, parameter_type(cx, parameter, given->span)));
    } else {
      values.push_back(demand(cx, *parameter.task, site.span) ? parameter.field.default_value
                                                              : cx.error(site.span));
    }
  }
  return values;
}

ExprRef check_failed_call(Context& cx, const CallSite& site) {
  for (const auto& [name, value] : site.arguments) {
    if (std::holds_alternative<ast::Lambda>(value->node)) {
      check_lambda(cx, *value, site.name, cx.error_type);
    } else if (const auto bare = name_in(cx, *value)) {
      // A bare name may be meant as a type or a function, so it is not checked as a value.
      if (const auto symbol = lookup(cx, *bare, Kinds::all())) note_use(cx, value->span, symbol->span);
    } else {
      check_expr(cx, *value);
    }
  }
  return cx.error(site.span);
}

TypeRef check_type_argument(Context& cx, const ast::Expr& argument, std::string_view callee) {
  constexpr std::string_view kWhat = "the name of a cell type or a behaviour";
  const std::optional<ast::Name> name = name_in(cx, argument);
  if (!name) return unsuitable(cx, check_value(cx, argument), backticked(callee), kWhat)->type;
  const TypeRef type = resolve_type_name(cx, *name);
  if (type->is_cell()) return type;
  return unsuitable(cx, cx.make(Op::Error, type, argument.span), backticked(callee), kWhat)->type;
}

ExprRef check_lambda(Context& cx, const ast::Expr& argument, std::string_view callee, TypeRef parameter,
                     TypeRef result) {
  const Span span = argument.span;
  if (const auto* lambda = std::get_if<ast::Lambda>(&argument.node)) {
    return lambda_of(cx, lambda->parameter, *lambda->body, span, parameter, result);
  }
  const std::optional<ast::Name> function = name_in(cx, argument);
  if (!function) {
    if (!std::holds_alternative<ast::Error>(argument.node)) cx.report(diag::NeedsLambda, span, callee);
    return cx.error(span);
  }
  // `f` stands for `it => f(it)`.
  const ast::Name it{"it", {span.file, span.begin, span.begin}};
  ast::Call call{std::make_unique<ast::Expr>(ast::Expr{span, ast::Identifier{*function}}), {}};
  call.arguments.push_back({std::nullopt, std::make_unique<ast::Expr>(ast::Expr{span, ast::Identifier{it}})});
  return lambda_of(cx, it, ast::Expr{span, std::move(call)}, span, parameter, result);
}

}  // namespace gai::check
