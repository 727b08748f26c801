// Small questions about typed code that several passes ask.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/ir/module.h"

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

// Whether the reference is to the cell that runs `function`, whose writes are its own.
bool is_running_cell(const ir::Function& function, const check::Expr& cell);
// Whether it is known which type the cell has, once the code is specialised.
bool has_one_type(const check::Program& program, const check::Expr& cell);
// The Local, Global or Member in which a place lies.
const check::Expr& root_of(const check::Expr& place);

bool is_jump(const check::Expr& expr);
// Whether the code holds a jump that may leave it.
bool may_jump(const check::Expr& code);
// The operator that a compound assignment applies.
check::Op operator_of(check::Assignment assignment);
// Whether the node is arithmetic, logic or a comparison.
bool is_operator(const check::Expr& expr);
// Whether the node is a list that generated code computes in a loop, and the runtime does not have ready.
bool is_computed_list(const check::Expr& list);
// Whether the code is made only of literals, and reads nothing.
bool is_spelled_out(const check::Expr& expr);

// The nodes whose values an effect, a call or a built-in takes, in the order in which they are computed.
std::vector<const check::Expr*> inputs_of(const check::Program& program, const check::Expr& expr);

// Whether the member is a lazy val or a result.
bool is_derived(const check::Member& member);
// The name of the member or the global that the node reads.
const std::string& name_of_read(const check::Program& program, const check::Expr& read);
// The names of the lazy vals that hoisting adds begin so, as no script's can.
inline constexpr const char* kHoistedPrefix = "%hoisted";
inline bool is_hoisted(const check::Global& global) { return global.name.starts_with(kHoistedPrefix); }
// How many of the type's facts come before this one, and how many it has.
uint32_t fact_number(const check::Program& program, check::ClassId type, std::optional<check::MemberId> fact);
inline uint32_t fact_count(const check::Program& program, check::ClassId type) {
  return fact_number(program, type, std::nullopt);
}
// `main`, and then the others in the order in which options name them.
std::vector<std::string> channels_of(const check::Program& program, const check::Brain& brain);
// How the brain picks among the options of a group, or with none among those that have no group.
check::Pick pick_for(const check::Brain& brain, std::optional<int32_t> group);
// The cell type or behaviour of a reference, and of a query's results; none for `Cell`.
std::optional<check::ClassId> class_of(check::TypeRef cell);
inline std::optional<check::ClassId> queried_class(const check::Expr& query) {
  return class_of(query.type->element);
}
// Whether the class is a cell type, and neither a behaviour nor `Cell`.
bool is_cell_type(const check::Program& program, std::optional<check::ClassId> id);
bool includes(const check::Program& program, check::ClassId type, check::ClassId behaviour);
// The var `pos`, if it is a point.
std::optional<check::MemberId> position_of(const check::Program& program, check::ClassId id);

// An offer as a worker of this type runs it, with its own versions of the steps. Any other action is itself.
check::ActionId as_run_by(const check::Program& program, check::ActionId action, check::ClassId worker);

// Appends the code of a rating, with nulls for what it leaves out.
void add_clauses(std::vector<const check::Expr*>& clauses, const check::Rating& rating);
// All the code that an action or an option has.
std::vector<const check::Expr*> clauses_of(const check::Action& action);
std::vector<const check::Expr*> clauses_of(const check::Option& option);

}  // namespace gai::lower
