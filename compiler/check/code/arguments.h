// Matches the arguments of a call, given by position or by name, to its parameters, and checks them.
// Functions, built-ins, signals and actions all use this.
#pragma once

#include <span>

#include "compiler/check/context.h"

namespace gai::check {

struct CallSite {
  struct Argument {
    const ast::Name* name;  // null if given by position
    const ast::Expr* value;
  };
  std::string_view name;
  Span span{};
  Span name_span{};
  std::optional<Span> declaration{};
  std::string_view noun = "parameter";
  std::vector<Argument> arguments{};
  TypeRef expected = nullptr;  // of the result, if that is known
};

CallSite call_site(const ast::Name& callee, const std::vector<ast::Argument>& arguments, Span span);

struct Slot {
  Slot(const char* name) : name(name) {}  // NOLINT(google-explicit-constructor): tables list slots by name
  Slot(std::string_view name, bool is_optional) : name(name), is_optional(is_optional) {}
  std::string_view name;
  bool is_optional = false;
};
using Slots = std::vector<Slot>;
using Bound = std::vector<const ast::Expr*>;

// An argument for each slot, null where an optional one is left out. Nothing after an error.
std::optional<Bound> bind_arguments(Context& cx, const CallSite& site, const Slots& slots);
// Returns a checked value of the right type for each parameter, with defaults filled in.
std::vector<ExprRef> check_arguments(Context& cx, const CallSite& site,
                                     std::span<const Parameter> parameters);
// Looks for errors inside the arguments of a call that has failed already.
ExprRef check_failed_call(Context& cx, const CallSite& site);

TypeRef parameter_type(Context& cx, const Parameter& parameter, Span use);
// An argument that names a cell type or a behaviour, or `Cell`.
TypeRef check_type_argument(Context& cx, const ast::Expr& argument, std::string_view callee);
// A lambda, or the name of a function, that takes a `parameter`. The node has the type of its body.
ExprRef check_lambda(Context& cx, const ast::Expr& argument, std::string_view callee, TypeRef parameter,
                     TypeRef result = nullptr);

}  // namespace gai::check
