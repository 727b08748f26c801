// Enters declarations into the program, and leaves tasks that check their code.
#pragma once

#include "compiler/check/check.h"
#include "compiler/check/context.h"

namespace gai::check {

// top_level.cpp
// Drops those that a declaration of the same name among `amendments` replaces, and adds the amendments.
void amend(Context& cx, std::vector<const ast::Decl*>& declarations, const ast::File& amendments);
void declare_all(Context& cx, const std::vector<const ast::Decl*>& declarations);
// The task of a lazy val or a result, at the top level or in a cell.
TaskId lazy_task(Context& cx, const ast::Lazy& lazy, std::optional<ClassId> owner, TypeRef& type,
                 ExprRef& value);

// functions.cpp
FunctionId add_function(Context& cx, const ast::Function& function, std::optional<ClassId> owner);
// This needs the names of all types.
void declare_function(Context& cx, FunctionId id, const ast::Function& function);
// `noun` says what they are, in the plural.
void declare_signature(Context& cx, Signature& signature, const std::vector<ast::Parameter>& parameters,
                       size_t limit, std::string_view noun);
std::vector<LocalId> declare_parameters(Context& cx, const Signature& signature);
std::vector<Field> fields_of(const Signature& signature);

// classes.cpp
void declare_classes(Context& cx);
// Once all tasks have run, gives each class the code of its behaviours.
void complete_classes(Context& cx);

// members.cpp
// `body` is the class's declaration, or one of its extensions.
void declare_members(Context& cx, ClassId id, const ast::Cell& body);

// actions.cpp
// Adds the action to the program, but to no class. Its own task is the last one that this adds.
ActionId add_action(Context& cx, ClassId owner, const ast::Action& action);

// options.cpp
// The same for an option.
OptionId add_option(Context& cx, ClassId owner, const ast::Option& option);
std::optional<Pick> check_pick(Context& cx, const ast::Pick& pick, Span span);

// graphs.cpp
GraphId declare_graph(Context& cx, const ast::Graph& graph);

// edit_facts.cpp
// The last step, for a program without errors.
void record_edit_facts(Context& cx);

// entries.cpp
void declare_entry(Context& cx, EntryKind kind, const std::string& name, const ast::Block& body, Span span,
                   const ast::Expr* seed = nullptr);
void declare_snippet(Context& cx, const Snippet& snippet, const ast::Block& body);

}  // namespace gai::check
