// Small questions about typed code that several passes ask.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/check/program.h"

namespace gai::lower {

// Whether the node or any below it passes the test. It does not look into what they call.
template <typename Test>
bool any_node(const check::Expr& expr, const Test& test) {
  return test(expr) || std::ranges::any_of(expr.operands, [&](const check::Expr* operand) {
           return any_node(*operand, test);
         });
}

// A reference as it was before it was widened to a behaviour.
const check::Expr& narrowest(const check::Expr& cell);
bool is_self(const check::Expr& cell);

// The Local, Global or Member in which a place lies.
const check::Expr& root_of(const check::Expr& place);

bool is_jump(const check::Expr& expr);
// A list that `len`, `is_empty` and `first` walk without making it.
bool is_stream(const check::Expr& list);
// Its value is plain from its text.
bool is_spelled_out(const check::Expr& expr);

// The nodes whose values an effect, a call or a built-in takes, in the order in which they are computed.
std::vector<const check::Expr*> inputs_of(const check::Program& program, const check::Expr& expr);

bool is_derived(const check::Member& member);
// The cell type or behaviour of a reference, and of a query's results; none for `Cell`.
std::optional<check::ClassId> class_of(check::TypeRef cell);
inline std::optional<check::ClassId> queried_class(const check::Expr& query) {
  return class_of(query.type->element);
}
// Neither a behaviour nor `Cell`.
bool is_cell_type(const check::Program& program, std::optional<check::ClassId> id);
bool includes(const check::Program& program, check::ClassId type, check::ClassId behaviour);
// The var `pos`, if it is a point.
std::optional<check::MemberId> position_of(const check::Program& program, check::ClassId id);

std::vector<const check::Expr*> clauses_of(const check::Action& action);
std::vector<const check::Expr*> clauses_of(const check::Option& option);

}  // namespace gai::lower
