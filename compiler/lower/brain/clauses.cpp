#include "compiler/lower/brain/clauses.h"

#include <utility>

#include "compiler/ir/rewrite.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

bool names_fact(const Program& program, const Expr& expr) {
  return expr.op == Op::Member && program.members[expr.as<MemberId>()].kind == MemberKind::Fact;
}

}  // namespace

Clauses::Clauses(Lowering& lowering, ClauseOwner owner)
    : lowering_(lowering),
      owner_(std::move(owner)),
      build_(lowering.at(owner_.span)),
      locals_(owner_.parameters) {
  for (const Binding& binding : owner_.bindings) locals_.push_back(binding.local);
  for (const LocalId id : locals_) {
    const Local& local = lowering.program.locals[id];
    record_.push_back({.name = local.name, .type = local.type});
  }
  // The worker knows itself, so its record holds the object instead.
  if (owner_.object != nullptr)
    record_.front() = {.name = "self", .type = lowering.program.types.of(owner_.object->id)};
}

ir::Function Clauses::function(const std::string& clause, ir::Kind kind) const {
  ir::Function function{.name = owner_.name + "." + clause,
                        .kind = kind,
                        .span = owner_.span,
                        .self = (is_offer() ? owner_.object : owner_.type)->id,
                        .self_is_running = !is_offer()};
  if (is_offer()) function.worker = {locals_.front(), owner_.type->id};
  for (const Field& field : record_) function.inputs.push_back(field.type);
  return function;
}

bool Clauses::needs_object(const ir::Nodes& code) const {
  // A query leaves out the cell that asks, and a top-level function may make one.
  const auto uses_self = [&](const Expr& node) {
    const bool is_free_call =
        node.op == Op::Call && !lowering_.program.functions[node.as<FunctionId>()].owner;
    return node.op == Op::Self || node.has(kReadsPositions) || is_free_call;
  };
  const auto is_of_object = [&](const Expr* part) { return part != nullptr && any_node(*part, uses_self); };
  return is_offer() && std::ranges::any_of(code, is_of_object);
}

InstanceId Clauses::add(ir::Function function, Sees sees, const Expr* code) const {
  if (function.worker && function.kind == ir::Kind::Clause && !needs_object({code})) {
    function.self = owner_.type->id;
    function.self_is_running = true;
  }
  const bool as_optionals = sees == Sees::AllAsOptionals;
  const std::vector<LocalId>& locals = as_optionals ? owner_.cancel_locals : locals_;
  if (function.worker) function.worker->local = locals.front();
  size_t count = sees == Sees::Parameters ? owner_.parameters.size() : locals.size();
  if (sees == Sees::Nothing) count = 0;

  ir::Nodes statements;
  for (size_t i = function.worker ? 1 : 0; i < count; ++i) {
    const TypeRef type = lowering_.program.locals[locals[i]].type;
    const Expr* value = build_.convert(build_.input(i, record_[i].type), type);
    if (as_optionals && type->is(TypeKind::Optional) && type->element->is_cell())
      value = build_.make(Op::Scrub, type, {value});
    statements.push_back(build_.let(locals[i], value));
  }
  statements.push_back(code);
  function.body = build_.block(std::move(statements));
  return lowering_.add(std::move(function));
}

InstanceId Clauses::add_outputs(ir::Function function, Sees sees, const ir::Nodes& values) const {
  ir::Nodes statements;
  for (const Expr* value : values) {
    statements.push_back(build_.output(function.outputs.size(), value));
    function.outputs.push_back(value->type);
  }
  return add(std::move(function), sees, build_.block(std::move(statements)));
}

// Only the running cell has a goal under way, so the facts of any other are all false.
const Expr* Clauses::with_facts(const Expr* code) const {
  if (!names_fact(lowering_.program, *code))
    return ir::map_values(lowering_.module, code, [&](const Expr* operand) { return with_facts(operand); });
  const bool is_own = owner_.object == nullptr && is_self((*code)[0]);
  return is_own ? ir::replace(lowering_.module, *code, Op::Fact, code->detail) : build_.literal(false);
}

const Expr* Clauses::as_condition(const Expr* expr) const {
  return build_.returnable(with_facts(expr), build_.type(TypeKind::Bool));
}

Routine Clauses::value(const std::string& clause, const Expr* expr, Sees sees) const {
  if (expr == nullptr) return std::nullopt;
  return add_outputs(function(clause), sees, {build_.returnable(expr, expr->type)});
}

Routine Clauses::condition(const std::string& clause, const Expr* expr) const {
  if (expr == nullptr) return std::nullopt;
  return add_outputs(function(clause), Sees::All,
                     {build_.convert(as_condition(expr), build_.type(TypeKind::Int))});
}

Routine Clauses::all_hold(const std::string& clause, const ir::Nodes& conditions) const {
  if (conditions.empty()) return std::nullopt;
  const Expr* all = nullptr;
  for (const Expr* one : conditions)
    all = all == nullptr ? as_condition(one) : build_.test(Op::And, {all, as_condition(one)});
  ir::Function rare = function(clause);
  rare.is_rarely_run = true;
  return add_outputs(std::move(rare), Sees::All, {build_.convert(all, build_.type(TypeKind::Int))});
}

Routine Clauses::hook(const std::string& clause, const Expr* code, Timing timing) const {
  if (code == nullptr) return std::nullopt;
  ir::Function hook = function(clause);
  hook.expects_target = timing == Timing::AfterDecision;
  return add(std::move(hook), Sees::All, build_.returnable(code, build_.type(TypeKind::Unit)));
}

Routine Clauses::cancel_hook(const Expr* code) const {
  if (code == nullptr) return std::nullopt;
  return add(function("cancel"), Sees::AllAsOptionals, build_.returnable(code, build_.type(TypeKind::Unit)));
}

// Writes to vars wait in the log. Facts change at once, so they are set only when all the values have been
// read.
Routine Clauses::effects(const ir::Nodes& writes) const {
  if (writes.empty()) return std::nullopt;
  ir::Nodes statements;
  ir::Nodes fact_changes;
  for (const Expr* write : writes) {
    const Expr& place = (*write)[0];
    if (!names_fact(lowering_.program, place)) {
      statements.push_back(with_facts(write));
    } else if (is_self(place[0])) {
      const Expr* value = build_.bind(statements, "", as_condition(write->operands[1]));
      if (owner_.object == nullptr)
        fact_changes.push_back(build_.statement(Op::SetFact, {value}, place.detail));
    }
  }
  statements.insert(statements.end(), fact_changes.begin(), fact_changes.end());
  return add(function("effects"), Sees::All, build_.block(std::move(statements)));
}

// The outputs are the fields of an abi::Claim for each.
Routine Clauses::claims(const std::vector<Claim>& claims) const {
  if (claims.empty()) return std::nullopt;
  const TypeRef any_cell = lowering_.program.types.optional(build_.type(TypeKind::AnyCell));
  const TypeRef tag = build_.type(TypeKind::Tag);
  ir::Nodes values;
  for (const Claim& claim : claims) {
    values.push_back(build_.convert(build_.returnable(claim.cell, claim.cell->type), any_cell));
    values.push_back(claim.pool != nullptr ? build_.returnable(claim.pool, tag) : build_.make(Op::Zero, tag));
    values.push_back(claim.slots != nullptr ? build_.returnable(claim.slots, build_.type(TypeKind::Int))
                                            : build_.literal(1));
    values.push_back(claim.amount != nullptr ? build_.returnable(claim.amount, build_.type(TypeKind::Int))
                                             : build_.literal(1));
    values.push_back(build_.literal(claim.amount != nullptr ? 1 : 0));
  }
  return add_outputs(function("claims"), Sees::All, values);
}

Routine Clauses::variants() const {
  if (owner_.bindings.empty()) return std::nullopt;
  const Expr* code = build_.statement(Op::OfferVariant);
  for (size_t level = owner_.bindings.size(); level-- > 0;) {
    const Binding& binding = owner_.bindings[level];
    const Expr* store = build_.output(owner_.parameters.size() + level, build_.read(binding.local));
    code = build_.statement(Op::For, {binding.values, build_.block({store, code})}, binding.local,
                            ir::kOverBindings | ir::kMayStop);
  }
  ir::Function variants = function("variants", ir::Kind::Variants);
  variants.outputs = variants.inputs;
  return add(std::move(variants), Sees::Parameters, code);
}

Routine Clauses::block_part(const BlockPart& part, const ir::Nodes& outputs) const {
  ir::Function piece = function(part.name);
  for (const Field& local : part.locals) piece.block_locals.push_back(local.type);
  ir::Nodes statements = part.before;
  for (const Expr* value : outputs) {
    statements.push_back(build_.output(piece.outputs.size(), value));
    piece.outputs.push_back(value->type);
  }
  statements.insert(statements.end(), part.after.begin(), part.after.end());
  return add(std::move(piece), Sees::All, build_.block(std::move(statements)));
}

// The outputs are the fields of an abi::OfferFilter, which comes filled with the defaults.
Routine Clauses::terms(const Option& work) const {
  if (work.accepts == nullptr && work.range == nullptr) return std::nullopt;
  ir::Function terms = function("terms");
  terms.outputs = {lowering_.program.types.list(build_.type(TypeKind::Tag)), build_.type(TypeKind::Int),
                   build_.type(TypeKind::Float)};
  ir::Nodes statements;
  if (work.accepts != nullptr) {
    statements.push_back(build_.output(0, build_.returnable(work.accepts, terms.outputs[0])));
    statements.push_back(build_.output(1, build_.literal(1)));
  }
  if (work.range != nullptr)
    statements.push_back(build_.output(2, build_.returnable(work.range, terms.outputs[2])));
  return add(std::move(terms), Sees::All, build_.block(std::move(statements)));
}

}  // namespace gai::lower
