// `next p = p.without(x)` reads the frozen `p`, so as a plain assignment it would undo every other write to
// `p` in the iteration. It is rewritten to `next p -= [x]`, which is applied to `p` as it lands. In the same
// way `p.without(x) + [y]` becomes a removal and an addition. The rewrite sees through `let`, branches, pure
// functions and the cell's own lazy vals.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/rules/aliases.h"
#include "compiler/check/rules/inlining.h"
#include "compiler/check/rules/rules.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

// A `+=` or `-=` of a list, or elements that go in front of it.
struct ListEdit {
  Assignment assignment;
  ExprRef elements;
};

// Expresses the value of one assignment as edits of its place, where that is possible.
class EditFinder {
 public:
  EditFinder(Context& cx, Aliases& aliases, ExprRef place)
      : cx_(cx),
        aliases_(aliases),
        place_(place),
        collection_(without_optional(place->type)),
        removed_type_(removed_type(cx, collection_)) {}

  // Empty unless `value` is the place with something removed.
  std::vector<ListEdit> edits_of(ExprRef value) {
    std::vector<ListEdit> edits;
    has_removal_ = false;
    const auto removes = [](const ListEdit& edit) { return edit.assignment == Assignment::Subtract; };
    return collect(value, edits) && has_removal_ && std::ranges::any_of(edits, removes)
               ? edits
               : std::vector<ListEdit>{};
  }

  bool is_exhausted() const { return nodes_left_ < 0; }

  bool is_place(ExprRef value) const {
    // `p ?? []` turns an optional `p` into a list, which a removal would not do.
    const bool fills_optional = collection_ != place_->type && aliases_.resolved(value)->op == Op::IfLet &&
                                !value->type->is(TypeKind::Optional);
    return !fills_optional && aliases_.are_same(value, place_);
  }

  // What a local, a call or a lazy val stands for, where that is known. Otherwise `value` itself.
  ExprRef expanded(ExprRef value) {
    value = aliases_.resolved(value);
    if (inlinings_left_ == 0) return value;
    const ExprRef body = inlined(cx_, value);
    if (body == nullptr) return value;
    --inlinings_left_;
    if (aliases_.draws_in_iteration(body->operands.back())) return value;
    aliases_.learn(body);
    return body;
  }

 private:
  bool collect(ExprRef value, std::vector<ListEdit>& edits) {
    if (const ExprRef removed = removed_by(value)) {
      if (!is_empty_literal(*removed)) edits.push_back({Assignment::Subtract, removed});
      return true;
    }
    if (--nodes_left_ < 0 || collection_ != place_->type) return false;
    value = aliases_.resolved(value);
    const auto edits_operand = [&](size_t operand, Assignment assignment, const auto& elements) {
      std::vector<ListEdit> inner;
      if (!collect(value->operands[operand], inner)) return false;
      edits.insert(edits.end(), inner.begin(), inner.end());
      edits.push_back({assignment, elements()});
      return true;
    };
    if (value->is(Builtin::Without))
      return edits_operand(0, Assignment::Subtract, [&] { return removed_by_call(value); });
    if (value->op != Op::Add || value->type != collection_) return false;
    return edits_operand(0, Assignment::Add, [&] { return value->operands[1]; }) ||
           edits_operand(1, Assignment::Prepend, [&] { return value->operands[0]; });
  }

  // The list of what `value` leaves out of the place, or null if it differs from the place in other ways.
  ExprRef removed_by(ExprRef value) {
    if (--nodes_left_ < 0) return nullptr;
    if (is_place(value)) return nothing_after(value);
    value = expanded(value);
    if (value->is(Builtin::Without)) {
      const ExprRef earlier = removed_by(value->operands[0]);
      return earlier == nullptr ? nullptr : joined(earlier, removed_by_call(value));
    }
    if (value->op == Op::Some) return removed_by(value->operands[0]);
    if (aliases_.is_fallback_to_empty(*value) && (*value)[1].op == Op::Local && collection_ == place_->type)
      return removed_by(value->operands[0]);

    const bool branches = (value->op == Op::If || value->op == Op::IfLet) && value->operands.size() == 3;
    if (!branches && (value->op != Op::Block || value->operands.empty())) return nullptr;
    std::vector<ExprRef> parts = value->operands;
    for (size_t i = branches ? 1 : parts.size() - 1; i < parts.size(); ++i) {
      const bool is_skipped_link = parts[i]->op == Op::None && aliases_.is_fallback_to_empty(*value);
      parts[i] = is_skipped_link ? list_of({}, value->span) : removed_by(parts[i]);
      if (parts[i] == nullptr) return nullptr;
    }
    return cx_.make(value->op, removed_type_, value->span, std::move(parts), value->detail);
  }

  // An empty list. The read of the place stays in front of it wherever that read could fault.
  ExprRef nothing_after(ExprRef read) {
    const bool is_safe = read->op == Op::Local || read->op == Op::Global ||
                         (read->op == Op::Member && (*read)[0].op == Op::Self);
    const ExprRef nothing = list_of({}, read->span);
    return is_safe ? nothing : cx_.make(Op::Block, removed_type_, read->span, {read, nothing});
  }

  // `without` accepts a value of a wider type than the elements have, which has to be narrowed again.
  ExprRef removed_by_call(ExprRef call) {
    has_removal_ = true;
    const Span span = call->span;
    const ExprRef sought = call->operands[1];
    const TypeRef element = removed_type_->element;
    if (widens(cx_, sought->type, element)) return list_of({coerce(cx_, sought, element)}, span);

    const LocalId held = temporary(cx_, sought->type, span);
    const LocalId each = temporary(cx_, call->type->element, span);
    const ExprRef matches =
        cx_.make(Op::Equal, cx_.bool_type, span,
                 {coerce(cx_, read_local(cx_, each, span), sought->type), read_local(cx_, held, span)});
    if (widens(cx_, without_optional(sought->type), element)) {
      const LocalId present = temporary(cx_, sought->type->element, span);
      const ExprRef one = list_of({coerce(cx_, read_local(cx_, present, span), element)}, span);
      return cx_.make(Op::IfLet, removed_type_, span, {sought, one, list_of({}, span)}, present);
    }
    const ExprRef found = cx_.make(
        Op::Builtin, call->type, span,
        {call->operands[0], cx_.make(Op::Lambda, cx_.bool_type, span, {matches}, each)}, Builtin::Filter);
    return cx_.make(
        Op::Block, removed_type_, span,
        {cx_.make(Op::Let, cx_.unit_type, span, {sought}, held), coerce(cx_, found, removed_type_)});
  }

  ExprRef list_of(std::vector<ExprRef> elements, Span span) {
    return cx_.make(Op::MakeList, removed_type_, span, std::move(elements));
  }

  ExprRef joined(ExprRef first, ExprRef second) {
    return is_empty_literal(*first) ? second
                                    : cx_.make(Op::Add, removed_type_, second->span, {first, second});
  }

  Context& cx_;
  Aliases& aliases_;
  ExprRef place_;
  TypeRef collection_;
  TypeRef removed_type_;
  bool has_removal_ = false;
  int inlinings_left_ = 48;  // functions may be recursive
  int nodes_left_ = 4'000;   // locals that name each other can make the value far larger than its text
};

bool assigns_collection(const Expr& write) {
  if (write.op != Op::Write || write.as<Assignment>() != Assignment::Set) return false;
  const TypeRef collection = without_optional(write[0].type);
  return collection->is(TypeKind::List) || collection->is(TypeKind::Map);
}

std::vector<ExprRef> writes_for(Context& cx, const Expr& write, const std::vector<ListEdit>& edits) {
  std::vector<ExprRef> writes;
  writes.reserve(edits.size());
  for (const ListEdit& edit : edits)
    writes.push_back(cx.make(Op::Write, write.type, write.span, {&write[0], edit.elements}, edit.assignment));
  return writes;
}

// All operands are evaluated before the first write, because writes land at once when host code is the
// caller.
ExprRef as_statement(Context& cx, const std::vector<ExprRef>& writes) {
  if (writes.size() == 1) return writes[0];
  const Span span = writes[0]->span;
  std::vector<ExprRef> statements;
  std::vector<ExprRef> delayed;
  for (const ExprRef write : writes) {
    const LocalId operand = temporary(cx, (*write)[1].type, span);
    statements.push_back(cx.make(Op::Let, cx.unit_type, span, {write->operands[1]}, operand));
    delayed.push_back(cx.make(Op::Write, cx.unit_type, span,
                              {write->operands[0], read_local(cx, operand, span)}, write->detail));
  }
  statements.insert(statements.end(), delayed.begin(), delayed.end());
  return cx.make(Op::Block, cx.unit_type, span, std::move(statements));
}

// A statement that does what `write` would with `value`, or null if there is no removal in `value`. Where
// only some branches are removals, the write moves into each branch.
ExprRef rewritten(Context& cx, EditFinder& finder, const Expr& write, ExprRef value) {
  if (const std::vector<ListEdit> edits = finder.edits_of(value); !edits.empty())
    return as_statement(cx, writes_for(cx, write, edits));
  if (finder.is_exhausted()) return nullptr;
  value = finder.expanded(value);
  const bool branches = (value->op == Op::If || value->op == Op::IfLet) && value->operands.size() == 3;
  if (!branches && (value->op != Op::Block || value->operands.empty())) return nullptr;

  std::vector<ExprRef> parts = value->operands;
  bool removes = false;
  for (size_t i = branches ? 1 : parts.size() - 1; i < parts.size(); ++i) {
    if (const ExprRef statement = rewritten(cx, finder, write, parts[i])) {
      parts[i] = statement;
      removes = true;
    } else if (!parts[i]->type->is(TypeKind::Never) && !finder.is_place(parts[i])) {
      parts[i] = cx.make(Op::Write, write.type, write.span, {&write[0], parts[i]}, Assignment::Set);
    }
  }
  return removes ? cx.make(value->op, cx.unit_type, write.span, std::move(parts), value->detail) : nullptr;
}

void rewrite_planned(Context& cx, Aliases& aliases, std::vector<ExprRef>& planned) {
  std::vector<ExprRef> rewritten;
  for (const ExprRef write : planned) {
    std::vector<ExprRef> writes;
    if (assigns_collection(*write))
      writes =
          writes_for(cx, *write, EditFinder(cx, aliases, write->operands[0]).edits_of(write->operands[1]));
    if (writes.empty()) writes = {write};
    rewritten.insert(rewritten.end(), writes.begin(), writes.end());
  }
  planned = std::move(rewritten);
}

}  // namespace

void rewrite_removals(Context& cx) {
  Aliases aliases(cx.program);
  const size_t written = cx.program.nodes.size();
  for (const ActionId id : cx.program.actions.ids()) {
    rewrite_planned(cx, aliases, cx.program.actions[id].effects);
    rewrite_planned(cx, aliases, cx.program.actions[id].predicts);
  }
  for (size_t i = 0; i < written; ++i) {
    Expr& node = cx.program.nodes[i];
    if (!assigns_collection(node) || cx.immediate_writes.contains(&node)) continue;
    EditFinder finder(cx, aliases, node.operands[0]);
    if (const ExprRef statement = rewritten(cx, finder, node, node.operands[1])) node = *statement;
  }
}

}  // namespace gai::check
