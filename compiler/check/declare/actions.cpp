// Actions and offers.
#include "compiler/check/code/code.h"
#include "compiler/check/declare/clauses.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/declare/scores.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/fold.h"

namespace gai::check {
namespace {

std::optional<LocalId> check_offer(Context& cx, Action& action, Offer& offer, const ast::Clauses& clauses) {
  for (const ast::ExprPtr& written : clauses.tags) {
    if (auto tag = known_text(cx, check_as(cx, *written, cx.tag_type), "an offer's tag"))
      offer.tags.push_back(*tag);
  }
  const TypeRef type =
      action.parameters.size() == 1 ? cx.program.locals[action.parameters[0]].type : cx.unit_type;
  if (type->is_cell() || failed(type)) return action.parameters[0];
  cx.report(diag::OfferNeedsWorker, action.span)
      .hint("write `offer " + action.name + "(worker: Farmhand)`, with the worker's type");
  return temporary(cx, cx.error_type, action.span);
}

void check_planning(Context& cx, Action& action, const ast::Clauses& clauses) {
  const Override imagined(cx.frame->words, {.facts = true});
  action.requirement = check_conditions(cx, clauses.requirements, "`requires`");
  for (const ast::Effect& effect : clauses.effects)
    action.effects.push_back(check_planned_write(cx, effect, false));
  for (const ast::Effect& effect : clauses.predicts)
    action.predicts.push_back(check_planned_write(cx, effect, true));
  action.cost = check_pure(cx, clauses.cost, cx.float_type, "`cost`");
}

void check_running(Context& cx, Action& action, const ast::Clauses& clauses, std::optional<LocalId> worker) {
  BrainWords& words = cx.frame->words;
  words = {.progress = true};
  action.until = check_pure(cx, clauses.until, cx.bool_type, "`until`");
  action.duration = check_seconds(cx, clauses.duration, "`duration`");
  action.body = check_do(cx, clauses.body, worker);
  action.hooks.cancel = check_cancel(cx, clauses, action.cancel_locals, worker);
  words.fail = true;
  action.hooks.finish = check_hook(cx, clauses.finish);
  words.done = true;
  action.hooks.start = check_hook(cx, clauses.start);
  action.hooks.tick = check_hook(cx, clauses.tick);
  action.hooks.reached = check_hook(cx, clauses.reached);
}

void check_action(Context& cx, ActionId id, const ast::Clauses& clauses) {
  Action& action = cx.program.actions[id];
  const LocalScope scope(cx, extent_of(cx, action.owner, action.span));
  action.parameters = declare_parameters(cx, cx.action_parameters[id]);
  cx.frame->bindings = action.parameters;
  std::optional<LocalId> worker;
  if (action.offer) worker = check_offer(cx, action, *action.offer, clauses);
  action.bindings = check_bindings(cx, clauses);
  if (action.offer)
    action.offer->slots = not_negative(cx, check_pure(cx, clauses.slots, cx.int_type, "`slots`"), "`slots`");
  if (action.offer) action.offer->rating = check_offer_score(cx, action.bindings, clauses);
  action.claims = check_claims(cx, clauses);
  action.when = check_conditions(cx, clauses.when, "`when`");
  action.retry = check_unbound(cx, clauses.retry, "retry");
  check_planning(cx, action, clauses);
  check_running(cx, action, clauses, worker);
}

}  // namespace

ActionId add_action(Context& cx, ClassId owner, const ast::Action& written) {
  const ast::Clauses& clauses = *written.clauses;
  Action action{written.name.text, written.name.span, owner, written.kind == ast::ActionKind::Extern};
  if (written.kind == ast::ActionKind::Offer) action.offer.emplace();
  action.was = texts_of(written.was);
  action.layers = layer_names(clauses);
  if (clauses.interruptible == ast::Interruptible::Never) action.interruptible = Interruptible::Never;
  if (clauses.interruptible == ast::Interruptible::Higher) action.interruptible = Interruptible::Higher;

  const ActionId id = cx.program.actions.add(std::move(action));
  declare_signature(cx, cx.action_parameters[cx.action_parameters.add({})], written.parameters,
                    kMaxParameters, "parameters");
  cx.tasks.add({.owner = owner, .run = [&cx, id, &clauses] { check_action(cx, id, clauses); }});
  return id;
}

}  // namespace gai::check
