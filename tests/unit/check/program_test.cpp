// The shape of the typed program, which the back end relies on.
#include <gtest/gtest.h>

#include "compiler/check/steps.h"
#include "tests/unit/check/checked.h"

namespace gai::check {
namespace {

// The body of the function `f`.
std::string body_of(const std::string& script) {
  const Checked checked(script);
  if (!checked.problems().empty()) return checked.messages();
  return checked.show(Checked::find(checked.program().functions, "f").body);
}

TEST(Program, ConversionsAreNodesAndLiteralsNeedNone) {
  EXPECT_EQ(body_of("fn f(n: int) -> float? = n + 1.5"), "(some (+ (convert n) 1.5))");
  EXPECT_EQ(body_of("fn f() -> [float?] = [1, none]"), "(list (some 1.0) none)");
  EXPECT_EQ(body_of("fn f(xs: [int]) -> [float] = xs"), "(convert xs)");
}

TEST(Program, ArgumentsAreCompleteAndInOrder) {
  EXPECT_EQ(body_of("fn g(a: int, b = 2, c = 3) = a; fn f() = g(c: 5, a: 4)"), "(call 4 2 5)");
  EXPECT_EQ(body_of("struct S { a: int = 1, b: float }; fn f() = S { b: 2 }"), "(construct 1 2.0)");
  EXPECT_EQ(body_of("fn f() = step(dt: 1)"), "(builtin 1 1.0)");
}

TEST(Program, SugarIsGone) {
  EXPECT_EQ(body_of("fn f(n: int?) = n ?? 0"), "(if-let n it 0)");
  EXPECT_EQ(body_of("fn f(p: point?) = p?.y"), "(if-let p (some (field it)) none)");
  EXPECT_EQ(body_of("fn f(b: bool) = match b { true => 1; false => 2 }"),
            "(block (let b) (if (== it true) 1 2))");
  EXPECT_EQ(body_of("fn g(n: int) = n; fn f() = [1].map(g)"), "(builtin (list 1) (lambda (call it)))");
}

TEST(Program, APlaceHasItsStoredType) {
  const Checked checked(R"(cell A {
    var level: percent = 0
    var homes: [string: point] = [:]
    fn f() { next self.level += 1; next homes["a"].x = 2 }
  })");
  ASSERT_EQ(checked.messages(), "");
  const Expr& body = *Checked::find(checked.program().functions, "f").body;
  EXPECT_EQ(checked.show(&body[0]), "(write (member level self) 1.0)");
  EXPECT_TRUE(body[0][0].type->is(TypeKind::Percent));
  EXPECT_EQ(checked.show(&body[1]), "(write (field (lookup (member homes self) \"a\")) 2.0)");
  EXPECT_TRUE(body[1][0][0].type->is(TypeKind::Point));
}

TEST(Program, PurityIsInferredThroughCalls) {
  const Checked checked(R"(
    global n = 0
    cell A { }
    fn even(k: int) -> bool = k == 0 || !even(k - 1)
    fn add() { next n += 1 }
    fn add_twice() { add(); add() }
    fn scatter() { spawn A { } }
    fn set() { n = 1 }
    fn reset() { set() }
    fn make() = spawn A { }
    fn plans() = all(A).map(a => plan(a))
  )");
  ASSERT_EQ(checked.messages(), "");
  const std::map<std::string, Purity> expected{{"even", Purity::Pure},       {"add_twice", Purity::Effects},
                                               {"scatter", Purity::Effects}, {"reset", Purity::Host},
                                               {"make", Purity::Host},       {"plans", Purity::Host}};
  for (const auto& [name, purity] : expected) {
    EXPECT_EQ(Checked::find(checked.program().functions, name).purity, purity) << name;
  }
}

TEST(Program, ABehaviourThatIsReachedTwiceCountsOnce) {
  const Checked checked(R"(
    signal ping()
    cell C: Left, Right { var a = 5; var z = y; var y = a; on ping() { }; update { } }
    behaviour Left: Base { }
    behaviour Right: Base { var r: int }
    behaviour Base { var a was old = 1; on ping() { } }
  )");
  ASSERT_EQ(checked.messages(), "");
  const Program& program = checked.program();
  const Class& type = Checked::find(program.classes, "C");
  EXPECT_EQ(type.includes.size(), 3);
  EXPECT_EQ(type.handlers.size(), 2);
  EXPECT_EQ(program.members[type.members[0]].was, FormerNames{"old"});
  std::string initialisers;
  for (const auto& [var, value, tuning, was, module] : type.initialisers) {
    initialisers += program.members[var].name + "=" + (value != nullptr ? checked.show(value) : "") + " ";
  }
  EXPECT_EQ(initialisers, "a=5 r= y=(member a self) z=(member y self) ");
}

TEST(Program, GlobalsAndGraphsComeAfterWhatTheyRead) {
  const Checked checked(R"(
    global a: int = f(); fn f() -> int = b; global b: int = C; const C = 2
    graph top = base.invert().without_node(C + 1); graph base = grid(C, C)
  )");
  ASSERT_EQ(checked.messages(), "");
  const Program& program = checked.program();
  std::string order;
  for (const GlobalId id : program.global_order) order += program.globals[id].name + " ";
  for (const GraphId id : program.graph_order) order += program.graphs[id].name + " ";
  EXPECT_EQ(order, "C b a base top ");
  const std::vector<GraphStep>& steps = Checked::find(program.graphs, "top").steps;
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[1].kind, GraphStep::Kind::Invert);
  EXPECT_EQ(checked.show(steps[2].operands[0]), "3");
}

constexpr const char* kBrains = R"(
  import std.opinion
  const URGENT = 1
  const HARVEST = #farm.harvest
  global wood = 0
  cell Tree { var pos: point; var logs = 0 }
  behaviour Hand {
    var pos = point(0, 0)
    extern action walk(to: point, speed = 2.0) {
      tick { next pos = move_towards(pos, to, speed * dt); if elapsed > 20s { fail } }
      until near(pos, to)
    }
  }
  cell Plot {
    var pos: point
    offer reap(worker: Hand) { tag HARVEST; slots 2; do worker.walk(pos); cancel { print(worker.pos) } }
  }
  cell Villager: Hand, Opinionated {
    var tired = 0
    lazy fresh = tired == 0
    fact stocked
    think every 0.5s
    pick within 20
    pick top 3 for group URGENT
    action chop {
      for tree in within(Tree, pos, 30)
      claims tree for #axe slots 2
      layer wood
      requires fresh; requires !stocked
      effects stocked = true, wood += 1, tree.logs += 1
      predicts pos = tree.pos, fresh = false
      cost 1 + distance(pos, tree.pos)
      start { if previous == "walk" { done } }
      cancel { print(tree?.pos) }
      interruptible higher
    }
    goal stock { priority 2; wants stocked; layer wood; limit 10 * 100; finish { next tired += 1 } }
    choice flee {
      group URGENT
      for foe in all(Villager), far in [5, 10]
      when opinion_of(foe) < 0 || running
      consider "near" distance(pos, foe.pos) from far to 0 curve quadratic(k: 3)
      consider fresh
      penalty 0.3 for 2s
      do walk(pos + (pos - foe.pos)), walk(speed: 1, to: pos)
    }
    work chores { accepts [#farm]; range 30; do walk(site) }
  }
)";

TEST(Program, ActionsKeepTheirClauses) {
  const Checked checked(kBrains);
  ASSERT_EQ(checked.messages(), "");
  const Program& program = checked.program();
  const Action& chop = Checked::find(program.actions, "chop");
  EXPECT_EQ(chop.effects.size(), 3);
  EXPECT_EQ(checked.show(chop.predicts[1]), "(write (member fresh self) false)");
  EXPECT_EQ(chop.interruptible, Interruptible::Higher);
  EXPECT_EQ(type_name(program, program.locals[chop.cancel_locals[0]].type), "Tree?");
  const Action& reap = Checked::find(program.actions, "reap");
  EXPECT_EQ(reap.offer.value_or(Offer{}).tags, std::vector<std::string>{"farm.harvest"});
  EXPECT_EQ(type_name(program, program.locals[reap.cancel_locals[0]].type), "Hand");
  EXPECT_TRUE(program.actions[calls_in(reap.body).at(0)->as<ActionId>()].is_extern);
}

TEST(Program, OptionsKeepTheirClauses) {
  const Checked checked(kBrains);
  ASSERT_EQ(checked.messages(), "");
  const Program& program = checked.program();
  EXPECT_EQ(Checked::find(program.options, "stock").limit, 1000);
  const Option& flee = Checked::find(program.options, "flee");
  EXPECT_EQ(flee.group, 1);
  EXPECT_EQ(checked.show(flee.considerations[0].curve), "(call it 1.0 3.0 0.0 0.0)");
  EXPECT_EQ(checked.show(flee.considerations[1].input), "(if (member fresh self) 1.0 0.0)");
  EXPECT_EQ(checked.show(calls_in(flee.body).at(1)->operands[1]), "1.0");
  const Brain& brain = Checked::find(program.classes, "Villager").brain;
  EXPECT_EQ(brain.actions.size(), 2);
  ASSERT_EQ(brain.picks.size(), 2);
  EXPECT_EQ(brain.picks[0].amount, 20);
  EXPECT_EQ(brain.picks[1].group, 1);
}

// Half-typed text gives errors, and leaves the index sound.
TEST(Program, AScriptMayLackAnyOfItsParts) {
  const std::string whole = kBrains;
  for (size_t cut = 0; cut < whole.size(); cut += 7) {
    for (const std::string& text : {whole.substr(0, cut), std::string(whole).erase(cut, 5)}) {
      const Checked checked(text);
      for (const Index::Name& name : checked.index.names) {
        ASSERT_EQ(checked.sources.text(name.span), checked.sources.text(name.declaration)) << text;
      }
    }
  }
}

}  // namespace
}  // namespace gai::check
