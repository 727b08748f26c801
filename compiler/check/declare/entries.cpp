// Host code that runs by itself: `setup` blocks, tests and snippets.
#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/typing/written_types.h"

namespace gai::check {

void declare_entry(Context& cx, EntryKind kind, const std::string& name, const ast::Block& body, Span span,
                   const ast::Expr* seed) {
  const auto check = [&cx, kind, name, &body, span, seed] {
    Entry entry{kind, name, span, check_procedure(cx, body, Code::Host)};
    if (seed != nullptr) entry.seed = known_int(cx, check_as(cx, *seed, cx.int_type), "a seed", 0);
    cx.program.entries.push_back(std::move(entry));
  };
  cx.tasks.add({.code = Code::Host, .run = check});
}

void declare_snippet(Context& cx, const Snippet& snippet, const ast::Block& body) {
  const auto check = [&cx, &snippet, &body] {
    Entry entry{.kind = EntryKind::Snippet, .span = body.span};
    const Span start{snippet.text};
    const LocalScope scope(cx, body.span);
    for (const Variable& variable : snippet.variables) {
      if (const TypeRef type = read_type_name(cx, variable.type, start))
        entry.variables.push_back(declare_local(cx, {variable.name, start}, type, variable.is_mutable));
    }
    entry.given = entry.variables.size();
    // It has no `return`, so that every variable that outlives it gets a value.
    entry.body = with_purity_limit(cx, check_node(cx, body, body.span, nullptr), Limit::None, {});
    for (const ExprRef statement : entry.body->operands) {
      if (statement->op == Op::Let) entry.variables.push_back(statement->as<LocalId>());
    }
    cx.program.entries.push_back(std::move(entry));
  };
  cx.tasks.add({.code = Code::Host, .run = check});
}

}  // namespace gai::check
