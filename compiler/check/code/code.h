// Checks expressions and statements. Each construct has a `check_node`, in the file named above it.
//
// `expected` is a hint that flows into literals and branches, and may be null. The unit type says that the
// value is dropped. A node whose type is Error has been reported, and what holds it stays silent.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// expressions.cpp
ExprRef check_expr(Context& cx, const ast::Expr& expr, TypeRef expected = nullptr);
// Checks an expression that must have a value.
ExprRef check_value(Context& cx, const ast::Expr& expr, TypeRef expected = nullptr);
// Checks an expression that must have this type, and converts it.
ExprRef check_as(Context& cx, const ast::Expr& expr, TypeRef type);
// Checks an expression that must be a cell or an optional cell.
ExprRef check_cell(Context& cx, const ast::Expr& expr, std::string_view who);
// Records that the code may do no more than `limit` allows, which is checked once all functions are known.
// Returns the code.
ExprRef with_purity_limit(Context& cx, ExprRef code, Limit limit, std::string_view what);
// Checks a clause that must be pure. Returns null if the clause was left out.
ExprRef check_pure(Context& cx, const ast::ExprPtr& expr, TypeRef type, std::string_view what);

// literals.cpp
ExprRef check_node(Context& cx, const ast::BoolLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::IntLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::FloatLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::StringLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::TagLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::NoneLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::ListLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::MapLiteral& node, Span span, TypeRef expected);

// records.cpp
ExprRef check_node(Context& cx, const ast::StructLiteral& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Spawn& node, Span span, TypeRef expected);
// Checks a `spawn`. The node has the unit type, or the error type if the class is unknown.
Expr* check_spawn(Context& cx, std::optional<ClassId> type, const std::vector<ast::FieldValue>& values,
                  Span span);

// names.cpp
ExprRef check_node(Context& cx, const ast::Self& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Identifier& node, Span span, TypeRef expected);
// Returns `self`, or reports that `word` needs a running cell.
ExprRef self_for(Context& cx, std::string_view word, Span span);
ExprRef read_member(Context& cx, ExprRef cell, Symbol member, Span span);
// `super.name`
ExprRef read_replaced(Context& cx, const ast::Name& name, Span span);
// The cell itself, where it is `self` as a behaviour.
ExprRef unwidened(ExprRef cell);
// The type of a class's var `pos`, or an error that gives the reason for needing one.
TypeRef position_type(Context& cx, ClassId type, Span span, std::string_view reason);

// operators.cpp
ExprRef check_node(Context& cx, const ast::Unary& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Binary& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Is& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::As& node, Span span, TypeRef expected);
ExprRef apply_operator(Context& cx, Op op, ExprRef left, ExprRef right, Span op_span, Span span);

// access.cpp
ExprRef check_node(Context& cx, const ast::Field& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Index& node, Span span, TypeRef expected);
// Whether `a.b` is one name, and no field of a value: a module's name, a case, a type's const or `super.b`.
bool is_path(Context& cx, const ast::Field& field);
ExprRef field_of(Context& cx, ExprRef object, const ast::Name& name, Span span);
ExprRef element_of(Context& cx, ExprRef object, const ast::Expr& index, Span span);
// Whether `?.` stands anywhere in a chain of fields, indices and calls.
bool has_optional_link(const ast::Expr& chain);
// Applies `access` to the object, or to what it holds if `?.` stands here or earlier in its chain.
ExprRef access_object(Context& cx, const ast::Expr& object, bool is_optional, Span span,
                      const std::function<ExprRef(ExprRef)>& access);
// Optionals do not nest, so this turns a `T??` into a `T?`.
ExprRef flatten(Context& cx, ExprRef value);
ExprRef report_never_none(Context& cx, ExprRef value, std::string_view who);

// calls.cpp
ExprRef check_node(Context& cx, const ast::Call& node, Span span, TypeRef expected);

// branches.cpp
ExprRef check_node(Context& cx, const ast::If& node, Span span, TypeRef expected);
// Brings the branches of an `if` or a `match` to one type, and gives it.
TypeRef join_branches(Context& cx, std::vector<ExprRef>& branches, TypeRef expected);

// match.cpp
ExprRef check_node(Context& cx, const ast::Match& node, Span span, TypeRef expected);

// statements.cpp
ExprRef check_node(Context& cx, const ast::Block& node, Span span, TypeRef expected);
// The value that `name` is declared with. A null `type` is inferred from it.
ExprRef check_initial_value(Context& cx, const ast::Name& name, TypeRef& type, const ast::Expr& value);
// The list of a `for`, and the type of its elements.
std::pair<ExprRef, TypeRef> as_sequence(Context& cx, ExprRef sequence, const ast::Expr& written);

// jumps.cpp
ExprRef check_node(Context& cx, const ast::Break& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Continue& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Return& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Done& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Fail& node, Span span, TypeRef expected);
// Checks a body that `return` may leave. A null `result` is inferred.
ExprRef check_body(Context& cx, const ast::Expr& body, TypeRef& result);
// The same for code without a value.
ExprRef check_procedure(Context& cx, const ast::Block& body, Code code);

// steps.cpp
// Checks a `do`. Returns null if it was left out. `worker` is the parameter of an offer.
ExprRef check_do(Context& cx, const std::optional<ast::Block>& body,
                 std::optional<LocalId> worker = std::nullopt);
// Checks a statement that looks like an expression: the call of an action, `wait(2s)` or `commit`. Returns
// null if it is none of these.
ExprRef check_disguised_step(Context& cx, const ast::Expr& statement, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Step& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Wait& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::WaitOn& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Fork& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Try& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Achieve& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Defer& node, Span span, TypeRef expected);

// assignments.cpp
ExprRef check_node(Context& cx, const ast::Assign& node, Span span, TypeRef expected);
ExprRef check_planned_write(Context& cx, const ast::Effect& effect, bool is_prediction);
// The local, global or member that a place starts from.
ExprRef root_of(ExprRef place);

// effects.cpp
// Declares the names that `on` or `wait on` gives to the arguments of a signal, which may be unknown.
std::vector<LocalId> declare_signal_arguments(Context& cx, const ast::Name& name,
                                              std::optional<Symbol> signal,
                                              const std::vector<ast::HandlerParameter>& parameters);
ExprRef check_node(Context& cx, const ast::Despawn& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Send& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Emit& node, Span span, TypeRef expected);
ExprRef check_node(Context& cx, const ast::Expect& node, Span span, TypeRef expected);

// brain_queries.cpp
// If `query` gives names of actions or options, reports those in the literal `other` that it never could.
void check_brain_names(Context& cx, ExprRef query, ExprRef other);

}  // namespace gai::check
