// Declares the kinds of member that can be overridden. The first version of each joins its class's lists, and
// a later one must have its types.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

void declare_overridable(Context& cx, ClassId owner, const ast::Const& node, const ast::Member& member);
void declare_overridable(Context& cx, ClassId owner, const ast::Lazy& node, const ast::Member& member);
void declare_overridable(Context& cx, ClassId owner, const ast::Function& node, const ast::Member& member);
void declare_overridable(Context& cx, ClassId owner, const ast::GraphMember& node, const ast::Member& member);
void declare_overridable(Context& cx, ClassId owner, const ast::Action& node, const ast::Member& member);
void declare_overridable(Context& cx, ClassId owner, const ast::Option& node, const ast::Member& member);

// The task that checks the value of a class's const, which is kept as a global.
TaskId const_task(Context& cx, const ast::Const& written, ClassId owner, GlobalId value);

}  // namespace gai::check
