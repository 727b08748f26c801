// A name as a value: a local, a member of the running cell, a global, or one of the built-in words.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

constexpr Kinds kValueKinds{NameKind::Local,  NameKind::Const, NameKind::Global, NameKind::Lazy,
                            NameKind::Result, NameKind::Var,   NameKind::Fact,   NameKind::NamedCell};

ExprRef built_in_word(Context& cx, const ast::Name& name) {
  const BrainWords& words = cx.frame->words;
  const auto word = [&](Op op, TypeRef type, bool is_allowed = true, std::string_view where = {}) -> ExprRef {
    if (is_allowed) return cx.make(op, type, name.span);
    cx.report(diag::Misplaced, name.span, name.text, where);
    return cx.error(name.span);
  };
  constexpr std::string_view kInAction = "in hooks, `until`, `duration` and `do`";
  if (name.text == "time") return word(Op::Time, cx.types.basic(TypeKind::Instant));
  if (name.text == "iteration") return word(Op::Iteration, cx.int_type);
  if (name.text == "dt") return word(Op::Dt, cx.float_type);
  if (name.text == "elapsed") return word(Op::Elapsed, cx.float_type, words.progress, kInAction);
  if (name.text == "previous") return word(Op::Previous, cx.string_type, words.progress, kInAction);
  if (name.text == "running") {
    return word(Op::Running, cx.bool_type, words.running,
                "in those clauses of an option that judge a combination");
  }
  if (name.text == "site") {
    const TypeRef type =
        words.site ? position_type(cx, *cx.frame->owner, name.span, "its work uses `site`") : nullptr;
    return word(Op::Site, type, words.site,
                "in the `when`, `weight`, `consider`, `tick`, `until` and `do` of `work`");
  }
  if (name.text == "job" && (words.site || words.running)) {
    if (words.job) return word(Op::Job, cx.tag_type);
    cx.report(diag::Misplaced, name.span, name.text, "in the `when`, `weight` and `consider` of `work`")
        .hint("to rank kinds of job strictly, give each a work with its own `accepts` and `group`");
    return cx.error(name.span);
  }
  return nullptr;
}

ExprRef read_named_local(Context& cx, LocalId local, const ast::Name& name) {
  const Frame& frame = *cx.frame;
  if (frame.words.without_bindings.empty() ||
      std::ranges::find(frame.bindings, local) == frame.bindings.end()) {
    return read_local(cx, local, name.span);
  }
  cx.report(diag::BindingNotAllowed, name.span, frame.words.without_bindings, name.text)
      .label(cx.program.locals[local].span, "bound here");
  return cx.error(name.span);
}

bool is_own_member(const Context& cx, const ast::Name& name, Symbol symbol) {
  if (!cx.frame->owner) return false;
  const Namespace& members = cx.classes[*cx.frame->owner].names;
  const auto found = members.find(name.text);
  return found != members.end() && found->second.span == symbol.span;
}

// `version` is the replaced one, for `super`.
ExprRef read_own_member(Context& cx, const ast::Name& name, Symbol symbol, std::optional<VersionId> version,
                        Span span) {
  note_own_use(cx, symbol.span);
  if (symbol.kind == NameKind::Const)
    return read_const(cx, *cx.frame->instance, *version_at(cx, symbol.span), version.has_value(), span);
  const bool reads_var_in_default = symbol.kind == NameKind::Var && cx.frame->code == Code::Default;
  const ExprRef self = reads_var_in_default ? own_cell(cx, span) : self_for(cx, name.text, span);
  if (failed(self)) return self;
  if (!version) return read_member(cx, self, symbol, span);
  const auto first = static_cast<MemberId>(cx.versions[cx.versions[*version].first].id);
  const TypeRef type = demand_type(cx, cx.program.members[first].type, cx.member_tasks[first], span);
  return failed(type) ? cx.error(span) : cx.make(Op::Member, type, span, {self}, replaced_lazy(cx, *version));
}

}  // namespace

ExprRef unwidened(ExprRef cell) {
  const bool is_self = cell->op == Op::Convert && cell->type->is_cell() && (*cell)[0].op == Op::Self;
  return is_self ? cell->operands[0] : cell;
}

ExprRef read_replaced(Context& cx, const ast::Name& name, Span span) {
  const Wanted wanted{{NameKind::Const, NameKind::Lazy, NameKind::Result}, "const, lazy val or result"};
  const auto version = resolve_super(cx, cx.classes[*cx.frame->owner].names, name, wanted);
  return version ? read_own_member(cx, name, symbol_of(cx.versions[*version]), version, span)
                 : cx.error(span);
}

ExprRef self_for(Context& cx, std::string_view word, Span span) {
  if (!cx.frame->owner) {
    cx.report(diag::Misplaced, span, word, "in a cell or a behaviour");
  } else if (running_task(cx).kind == NameKind::Const) {
    cx.report(diag::NotConstant, span, "a const", "uses " + backticked(word))
        .hint("a const is the same in all cells of a type; a `lazy` val may depend on the cell");
  } else if (cx.frame->code == Code::Default) {
    cx.report(diag::DefaultUsesCell, span, word)
        .hint("it may use the cell's other vars; a lazy val may use all");
  } else {
    return own_cell(cx, span);
  }
  return cx.error(span);
}

ExprRef read_member(Context& cx, ExprRef cell, Symbol symbol, Span span) {
  cell = unwidened(cell);
  const std::optional<VersionId> version = version_at(cx, symbol.span);
  if (cell->op == Op::Self) note_own_use(cx, symbol.span);
  if (cell->op == Op::Self && symbol.kind == NameKind::Const)
    return read_const(cx, cell->type->class_id(), *version, false, span);
  const auto id = static_cast<MemberId>(version ? cx.versions[cx.versions[*version].first].id : symbol.id);
  const Member& member = cx.program.members[id];
  if (member.kind == MemberKind::Fact && (!cx.frame->words.facts || cell->op != Op::Self)) {
    cx.report(diag::FactOutsidePlan, span, member.name)
        .hint(
            "only `requires`, `effects`, `predicts`, `cost` and `wants` can use it; other code needs a var");
    return cx.error(span);
  }
  const TypeRef type = demand_type(cx, member.type, cx.member_tasks[id], span);
  if (failed(type)) return cx.error(span);
  return cx.make(Op::Member, type, span, {cell}, id);
}

TypeRef position_type(Context& cx, ClassId id, Span span, std::string_view reason) {
  const ClassInfo& info = cx.classes[id];
  const auto found = info.names.find("pos");
  const bool is_declared = found != info.names.end();
  if (is_declared ? found->second.kind == NameKind::Broken : info.is_incomplete) return cx.error_type;
  if (is_declared && found->second.kind == NameKind::Var) {
    const auto var = found->second.as<MemberId>();
    const TypeRef type = demand_type(cx, cx.program.members[var].type, cx.member_tasks[var], span);
    if (failed(type) || is_point(type)) return type;
  }
  Report report = cx.report(diag::NeedsPos, span, cx.program.classes[id].name, reason);
  if (is_declared) report.label(found->second.span, "this is not one");
  return cx.error_type;
}

ExprRef check_node(Context& cx, const ast::Self& /*node*/, Span span, TypeRef /*expected*/) {
  // In a copy for a cell type, the script still sees it as the behaviour.
  const ExprRef self = self_for(cx, "self", span);
  if (failed(self) || cx.frame->instance == cx.frame->owner) return self;
  return cx.make(Op::Convert, cx.types.of(*cx.frame->owner), span, {self});
}

ExprRef check_node(Context& cx, const ast::Identifier& node, Span span, TypeRef /*expected*/) {
  const ast::Name& name = node.name;
  const auto symbol = lookup(cx, name, kValueKinds);
  if (!symbol || is_added_elsewhere(*symbol, span)) {
    if (const ExprRef word = built_in_word(cx, name)) return word;
  }
  if (!symbol) {
    Wanted wanted{kValueKinds,
                  "value",
                  {"time", "iteration", "dt", "elapsed", "previous", "running", "site", "none", "true",
                   "false", "self"}};
    if (is_built_in_function(name.text))
      wanted.advice = "the built-in function is called as " + backticked(name.text + "(...)");
    report_unresolved(cx, name, wanted);
  }
  if (!symbol || symbol->kind == NameKind::Broken) return cx.error(span);
  note_use(cx, name.span, symbol->span);

  if (symbol->kind == NameKind::Local) return read_named_local(cx, symbol->as<LocalId>(), name);
  if (symbol->kind == NameKind::NamedCell) {
    const auto id = symbol->as<NamedCellId>();
    return cx.make(Op::NamedCell, cx.types.of(cx.program.named_cells[id].type), span, {}, id);
  }
  if (is_own_member(cx, name, *symbol)) return read_own_member(cx, name, *symbol, std::nullopt, span);
  const auto id = symbol->as<GlobalId>();
  const TypeRef type = demand_type(cx, cx.program.globals[id].type, cx.global_tasks[id], span);
  return failed(type) ? cx.error(span) : cx.make(Op::Global, type, span, {}, id);
}

}  // namespace gai::check
