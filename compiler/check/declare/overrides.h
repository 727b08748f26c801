// The rules of `override`, `abstract` and `without`. Each declaration of a member that can be overridden is a
// version of it, and each class has one version of each such member. instances.h applies them to code.
#pragma once

#include "compiler/check/scope.h"

namespace gai::check {

// Enters the version's name among its owner's, as a new member or in the place of the one that it overrides.
VersionId declare_version(Context& cx, Version version);
void leave_out(Context& cx, ClassId owner, const ast::Without& without, const ast::Member& member);
// Gives a class the versions of a behaviour that it includes, and then enters their names.
void inherit_versions(Context& cx, ClassId id, ClassId behaviour);
// Reports what a cell type leaves abstract, or gets two versions of.
void check_versions(Context& cx, ClassId id);

// The version whose name is declared there.
std::optional<VersionId> version_at(const Context& cx, Span name);
// The version that a class has of the member of which `any` is one.
VersionId chosen_version(const Context& cx, ClassId id, VersionId any);
Symbol symbol_of(const Version& version);

// Whether the name is the word `super`, and nothing that the script declares.
bool is_super(const Context& cx, const ast::Name& name);
// The version that `super.name` means in the code that is being checked.
std::optional<VersionId> resolve_super(Context& cx, const Namespace& names, const ast::Name& name,
                                       const Wanted& wanted);

// Makes an override's type that of the first version, or reports that it is written otherwise.
void match_type(Context& cx, const Version& version, TypeRef& type, TypeRef first, std::string_view what);
// The same for parameters, which also get the defaults of the replaced ones.
void match_signature(Context& cx, const Version& version, Signature& signature, const Signature& replaced);

// The number of the class's body that holds `span`, and the member there. The member is null if there is
// none.
std::pair<size_t, const ast::Member*> member_around(const Context& cx, ClassId owner, Span span);
// What stands for the body of an abstract member. It never runs.
ExprRef placeholder(Context& cx, TypeRef type, Span span);

}  // namespace gai::check
