// A release must not break a script by giving one of the library's behaviours a member whose name the script
// already uses. So the library adds such members in an `extend`, and any other member of that name hides
// them.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Whether the member is one that the standard library has added in this way.
bool gives_way(const Context& cx, const Symbol& member);
// Takes the name out of `names` if its member gives way, and tells whether it did.
bool make_way(Context& cx, Namespace& names, const std::string& name);
// Saves and hosts go by name, so each member that some class hides gets `std.` in front of its own.
void rename_hidden_members(Context& cx);
// Lets such a var keep what a save holds under its plain name, in a type that has no other var of that name.
void keep_plain_names(const Context& cx, std::vector<Initialiser>& vars);

}  // namespace gai::check
