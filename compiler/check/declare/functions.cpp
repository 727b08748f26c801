// Functions, and the parameter lists that they share with signals, actions and structs.
#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/written_types.h"

namespace gai::check {
namespace {

bool fits_in(ExprRef value, size_t& nodes_left) {
  if (nodes_left == 0) return false;
  --nodes_left;
  for (const ExprRef operand : value->operands) {
    if (!fits_in(operand, nodes_left)) return false;
  }
  return true;
}

// A default value is copied to each place that uses it, so it may use only top-level names.
TaskId default_task(Context& cx, const ast::Parameter& written, Field& field) {
  const auto check = [&cx, &written, &field] {
    ExprRef value = check_initial_value(cx, written.name, field.type, *written.default_value);
    if (size_t nodes_left = kMaxDefaultSize; !fits_in(value, nodes_left)) {
      cx.report(diag::DefaultTooLarge, value->span, kMaxDefaultSize).hint("make it a const");
      value = cx.error(value->span);
    }
    field.default_value = with_purity_limit(cx, value, Limit::Pure, "a default");
  };
  return cx.tasks.add({.name = written.name.text, .kind = NameKind::Field, .run = check});
}

// Only `fn f() = ...` takes its type from its body.
bool follows_equals_sign(const Context& cx, const ast::Expr& body) {
  if (!std::holds_alternative<ast::Block>(body.node)) return true;
  const std::string_view before = cx.sources.text(body.span.file).substr(0, body.span.begin);
  const size_t last = before.find_last_not_of(" \t\n");
  return last != std::string_view::npos && before[last] == '=';
}

void check_function(Context& cx, FunctionId id, const ast::Function& written) {
  Function& function = cx.program.functions[id];
  const LocalScope scope(cx, written.body ? written.body->span : written.name.span);
  function.parameters = declare_parameters(cx, cx.functions[id].signature);
  if (!written.body) return;
  const bool is_inferred = function.result == nullptr;
  function.body = check_body(cx, *written.body, function.result);
  if (is_inferred) function.result = inferred_type(cx, written.name, function.body);
  const Limit limit = function.is_extern ? Limit::Pure : function.owner ? Limit::Cell : Limit::None;
  with_purity_limit(cx, function.body, limit, "an `extern fn`");
}

}  // namespace

void declare_signature(Context& cx, Signature& signature, const std::vector<ast::Parameter>& parameters,
                       size_t limit, std::string_view noun) {
  if (parameters.size() > limit) cx.report(diag::TooMany, parameters[limit].name.span, limit, noun);
  // Tasks point into the signature, so it must not be resized after this.
  signature.resize(std::min(parameters.size(), limit));
  Namespace names;
  FormerNameScope former_names(cx);
  for (size_t i = 0; i < signature.size(); ++i) {
    const ast::Parameter& written = parameters[i];
    declare(cx, names, written.name, {NameKind::Field}, written.doc);
    signature[i].field = {written.name.text, written.name.span, resolve_optional_type(cx, written.type)};
    signature[i].field.was = former_names.add("a field", written.name, written.was);
    if (written.default_value) signature[i].task = default_task(cx, written, signature[i].field);
  }
}

std::vector<LocalId> declare_parameters(Context& cx, const Signature& signature) {
  std::vector<LocalId> locals;
  for (const Parameter& parameter : signature) {
    const Field& field = parameter.field;
    locals.push_back(declare_local(cx, {field.name, field.span}, parameter_type(cx, parameter, field.span)));
  }
  return locals;
}

std::vector<Field> fields_of(const Signature& signature) {
  std::vector<Field> fields;
  for (const Parameter& parameter : signature) fields.push_back(parameter.field);
  return fields;
}

FunctionId add_function(Context& cx, const ast::Function& function, std::optional<ClassId> owner) {
  const FunctionId id = cx.program.functions.add({.name = function.name.text,
                                                  .span = function.name.span,
                                                  .owner = owner,
                                                  .is_extern = function.is_extern});
  if (owner && function.is_extern)
    cx.report(diag::Misplaced, function.name.span, "extern fn", "at the top level");
  const Code code = function.is_extern ? Code::Pure : owner ? Code::Cell : Code::Function;
  const auto check = [&cx, id, &function] { check_function(cx, id, function); };
  cx.functions.add({.task = cx.tasks.add({function.name.text, NameKind::Function, code, owner, check})});
  return id;
}

void declare_function(Context& cx, FunctionId id, const ast::Function& function) {
  declare_signature(cx, cx.functions[id].signature, function.parameters, kMaxParameters, "parameters");
  TypeRef& result = cx.program.functions[id].result;
  result = resolve_optional_type(cx, function.result);
  if (result == nullptr && !(function.body && follows_equals_sign(cx, *function.body))) result = cx.unit_type;
}

}  // namespace gai::check
