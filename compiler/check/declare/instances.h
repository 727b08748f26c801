// Makes overrides cost nothing at run time. A behaviour's code is checked once as it is written. For each
// cell type with overrides it is then checked again, with `self` of that type. Names mean the same in such a
// copy, but lead to the type's own versions, so the later stages see only plain consts, functions and
// actions.
//
// Actions, options and unnamed code are always copied. Consts, lazy vals and functions are copied only if
// they depend on an override, so that the rest stay one definition, which a reference reaches without a
// switch.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// ---- instances.cpp: what the code that is being checked gets for a member of its own cell

// `self`, with the type that the code is being checked for.
ExprRef own_cell(Context& cx, Span span);
// Records that the code uses the member whose name is declared there, if it can be overridden.
void note_own_use(Context& cx, Span declaration);
// The value of a const in a class. With `is_exact` it is that very version's, as for `super`.
ExprRef read_const(Context& cx, ClassId type, VersionId version, bool is_exact, Span span);
// The graph that a name stands for. That of an abstract one is a placeholder, but not in a cell type.
GraphId graph_in(const Context& cx, std::optional<ClassId> type, Symbol graph);
// A replaced lazy val or function, for `super`.
MemberId replaced_lazy(Context& cx, VersionId version);
FunctionId replaced_function(Context& cx, VersionId version);
// The action that `super.name` names. As with any name, its parameters are those that a call is checked by.
std::optional<ActionId> super_action(Context& cx, const ast::Name& name);
// The action that a call of the `named` one runs: in the cell itself, and in an offer's worker.
ActionId own_action(Context& cx, ActionId named, bool through_super, Span call);
ActionId worker_action(Context& cx, ClassId worker, ActionId named, Span call);

// Comes before all other code is checked. Consts are stored, and a snippet must find them where the running
// module has them, so which copies exist cannot depend on what code reads.
void instantiate_consts(Context& cx);
// Makes and checks the other copies that each cell type needs, once the code as it is written has no errors.
void instantiate_classes(Context& cx);
// The id of the lazy val or function that a class has for a member, after that.
uint32_t instance_id(const Context& cx, ClassId type, VersionId any);

// ---- dispatch.cpp

// Ties each call and each read of a member to the version for its cell's type, or to a switch on the type.
void bind_versions(Context& cx);
// The last step. Code that uses an abstract const or graph never runs, so those leave the program.
void erase_abstract_uses(Context& cx);

}  // namespace gai::check
