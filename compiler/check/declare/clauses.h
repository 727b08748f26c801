// Checks the clauses that actions and options have in common: bindings, conditions, claims and hooks.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// From an action's or an option's name to the end of its declaration.
Span extent_of(const Context& cx, ClassId owner, Span name);

// Checks the `for` clauses, and declares their locals in the present scope.
std::vector<Binding> check_bindings(Context& cx, const ast::Clauses& clauses);
std::vector<Claim> check_claims(Context& cx, const ast::Clauses& clauses);
// The conjunction of the conditions, or null if there are none.
ExprRef check_conditions(Context& cx, const std::vector<ast::ExprPtr>& conditions, std::string_view what);
// Checks a duration in seconds. Returns null if the clause was left out.
ExprRef check_seconds(Context& cx, const ast::ExprPtr& clause, std::string_view what);
// Checks a number that may not use the bindings, because it is read when none are bound.
ExprRef check_unbound(Context& cx, const ast::ExprPtr& clause, std::string_view word);
std::vector<std::string> layer_names(const ast::Clauses& clauses);

// Checks a hook. Returns null if it was left out.
ExprRef check_hook(Context& cx, const std::optional<ast::Block>& hook);
// `cancel` has its own locals for the frame's bindings, in which a cell other than `worker` is an optional.
ExprRef check_cancel(Context& cx, const ast::Clauses& clauses, std::vector<LocalId>& locals,
                     std::optional<LocalId> worker = std::nullopt);

}  // namespace gai::check
