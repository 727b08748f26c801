// Warns of a `tick` that can never run. A tick runs only in an iteration at whose end its action is still
// going, so it is dead code in an action that always ends in the iteration in which it starts.
#include <algorithm>

#include "compiler/check/rules/rules.h"
#include "compiler/check/steps.h"
#include "compiler/check/typing/fold.h"

namespace gai::check {
namespace {

// Whether the hook says `done` or `fail` on every path.
bool always_ends(ExprRef hook) {
  if (hook == nullptr) return false;
  bool returns = false;
  for_each_node(hook, [&](const Expr& node) { returns |= node.op == Op::Return; });
  const auto ends = [](ExprRef statement) { return statement->op == Op::Done || statement->op == Op::Fail; };
  return !returns && (ends(hook) || (hook->op == Op::Block && std::ranges::any_of(hook->operands, ends)));
}

class Durations {
 public:
  explicit Durations(Context& cx) : cx_(cx) {}

  bool is_reached_at_once(ExprRef until, ExprRef body, int depth = 0) {
    if (body == nullptr) return until == nullptr || (until->op == Op::Literal && until->as<bool>());
    const ExprRef call = only_call(body);
    if (call == nullptr || depth > kDeepestNest) return false;
    // A step may have to wait for the game, for its claims, or for its effects to land.
    const Action& step = cx_.program.actions[call->as<ActionId>()];
    return !step.is_extern && step.claims.empty() && step.effects.empty() && ends_at_once(step, depth + 1);
  }

  bool ends_at_once(const Action& action, int depth = 0) {
    if (always_ends(action.hooks.start)) return true;
    if (!is_reached_at_once(action.until, action.body, depth)) return false;
    return action.duration == nullptr || always_ends(action.hooks.reached) ||
           fold(cx_, action.duration).value_or(1) <= 0;
  }

 private:
  static constexpr int kDeepestNest = 16;

  Context& cx_;
};

}  // namespace

void warn_of_dead_ticks(Context& cx) {
  Durations durations(cx);
  constexpr const char* kStartEndsIt = "its `start` always ends it";
  for (const Action& action : cx.program.actions) {
    if (action.hooks.tick == nullptr || !durations.ends_at_once(action)) continue;
    cx.report(diag::TickNeverRuns, action.hooks.tick->span, action.name,
              "ends in the iteration in which it starts")
        .hint(always_ends(action.hooks.start) ? kStartEndsIt
                                              : "give it an `until` or a `duration`; with `until false` it "
                                                "goes on until a hook says `done`");
  }
  for (const Option& option : cx.program.options) {
    if (option.hooks.tick == nullptr) continue;
    if (option.kind == OptionKind::Work && durations.is_reached_at_once(option.until, option.body)) {
      cx.report(diag::TickNeverRuns, option.hooks.tick->span, option.name, "arrives at once")
          .hint("give it an `until`, such as `until near(pos, site)`");
    } else if (always_ends(option.hooks.start)) {
      cx.report(diag::TickNeverRuns, option.hooks.tick->span, option.name,
                "ends in the iteration in which it starts")
          .hint(kStartEndsIt);
    }
  }
}

}  // namespace gai::check
