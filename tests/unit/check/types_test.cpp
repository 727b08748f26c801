#include <gtest/gtest.h>

#include "tests/unit/check/checked.h"

namespace gai::check {
namespace {

using Typings = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kWorld = R"(
enum Mood { calm, angry }
struct Crop { stages: int, ripe_at = 1.5 }
behaviour Mortal { var health: percent = 100 }
behaviour Armed: Mortal { var pos = point(0, 0); fn reach(k = 2) = k * 1.5 }
behaviour Loud { }
cell Guard: Armed, Loud { var foe: Guard? = none; var marks: [percent] = [] }
cell Thief: Armed { }
cell Bard: Mortal, Loud { }
cell Rock { }
spawn Guard guard { }
spawn Thief thief { }
spawn Bard bard { }
spawn Rock rock { }
graph board = grid(4, 4)
graph sky { node 0 at point3(0, 0, 1) }
fn square(x: float) = x * x
)";

void expect_types(const Typings& typings) {
  for (const auto& [expression, type] : typings) EXPECT_EQ(type_of(expression, kWorld), type) << expression;
}

TEST(Types, NumbersWidenButNeverNarrow) {
  expect_types({{"7 / 2", "int"},
                {"7 / 2.0", "float"},
                {"min(1, 2)", "int"},
                {"min(1, 2s)", "float"},
                {"floor(1)", "float"},
                {"int(2.5)", "int"},
                {"int(2)", "int"},
                {"float(2)", "float"},
                {"random(0, 6)", "int"},
                {"random()", "float"},
                {"let n: int = 1.0", "TypeMismatch"},
                {"var n = 1; n *= 0.5", "TypeMismatch"}});
}

TEST(Types, PointsArrowsAndInstantsHaveTheirOwnAlgebra) {
  expect_types({{"point(1, 2) - point(0, 0)", "arrow"},
                {"arrow(1, 2) + point(0, 0)", "point"},
                {"2 * arrow3(1, 2, 3)", "arrow3"},
                {"point(1, 2) * 2", "BadOperands"},
                {"point(1, 2) + arrow3(1, 2, 3)", "BadOperands"},
                {"cross(arrow(1, 0), arrow(0, 1))", "float"},
                {"cross(arrow3(1, 0, 0), arrow3(0, 1, 0))", "arrow3"},
                {"time - instant(0)", "float"},
                {"1 + time", "instant"},
                {"time + time", "BadOperands"},
                {"max(time, instant(1))", "instant"}});
}

TEST(Types, BranchesMeetAtTheNarrowestCommonType) {
  expect_types({{"[1, 2.5]", "[float]"},
                {"[none, 1]", "[int?]"},
                {"[[], [1], [2.0]]", "[[float]]"},
                {"[guard, thief]", "[Armed]"},
                {"[thief, bard]", "[Mortal]"},
                {"[guard, rock]", "[Cell]"},
                {"[guard, bard]", "[Cell]"},
                {"let xs: [Loud] = [guard, bard]; xs", "[Loud]"},
                {"if true { guard } else { none }", "Guard?"},
                {"all(Guard) + all(Thief)", "[Armed]"},
                {"guard.foe ?? thief", "Armed"},
                {"guard.foe == rock", "bool"},
                {"match 1 { 0..5 => 1; _ => 2.5 }", "float"}});
}

TEST(Types, TheExpectedTypeFlowsIntoLiterals) {
  expect_types({{"let m: [Cell: float] = [guard: 1]; m", "[Cell: float]"},
                {"let m: [string: [int]]? = [\"a\": []]; m", "[string: [int]]?"},
                {"let m = [\"a\": 1.5]; [\"a\": 1] == m && m != [:]", "bool"},
                {"let xs: [float] = if true { [] } else { [1] }; xs", "[float]"}});
}

TEST(Types, APercentReadsAsAFloat) {
  expect_types({{"guard.health", "float"},
                {"guard.foe?.health", "float?"},
                {"guard.marks[0]", "float"},
                {"guard.marks.sum()", "float"},
                {"guard.health += 1", "nothing"}});
}

TEST(Types, OptionalsNeverNest) {
  expect_types({{"[guard.foe].first()", "Guard?"},
                {"guard.foe?.foe?.foe", "Guard?"},
                {"guard.foe?.pos.x", "float?"},
                {"guard.foe?.reach()", "float?"},
                {"guard.foe?.marks[0]", "float?"},
                {"guard.foe.pos", "MayBeNone"},
                {"guard.foe as Loud", "Loud?"},
                {"guard.foe?.health = 1", "nothing"}});
}

TEST(Types, Collections) {
  expect_types({{"(0..3).map(square)", "[float]"},
                {"[-1].map(abs)", "[int]"},
                {"[1].min_by(x => -x)", "int?"},
                {"[arrow(1, 0)].sum()", "arrow"},
                {"[\"a\": 1].keys()", "[string]"},
                {"[Mood.calm: 1][Mood.calm]", "int?"},
                {"[#a.b].has_any([])", "bool"},
                {"[1].has(#a)", "UnknownMember"},
                {"all(Guard).contains(rock)", "bool"},
                {"[1].pick()", "int?"},
                {"within(Armed, point(0, 0), radius: 3)", "[Armed]"},
                {"nearest(Guard, point3(0, 0, 0))", "TypeMismatch"},
                {"Crop { stages: 1 }.ripe_at", "float"}});
}

TEST(Types, Graphs) {
  expect_types({{"board.position(0)", "point"},
                {"sky.position(0)", "point3"},
                {"board.nearest(point(0, 0))", "int"},
                {"board.neighbors(0)", "[int]"},
                {"board.around(0, Guard)", "[Guard]"},
                {"board.cells_at(0)", "[Cell]"},
                {"board.closest([1], from: 0)", "int?"},
                {"board.distance(0, 1)", "float?"}});
  EXPECT_EQ(type_of("nav.position(0)", "extern graph nav; cell A { var pos: point3 tracks nav }"), "point3");
  EXPECT_EQ(type_of("nav.position(0)", "extern graph nav; cell A { var at: int tracks nav }"), "point");
}

TEST(Types, AreInferredInAnyOrder) {
  EXPECT_EQ(type_of("a", "lazy a = f(); fn f() = B * 2; const B = 1.5"), "float");
  EXPECT_EQ(type_of("a", "lazy a = { if iteration > 1 { return none }; 3 }"), "int?");
  EXPECT_EQ(type_of("f()", "fn f() = { 3 }"), "int");
  EXPECT_EQ(type_of("f()", "fn f() { 3 }"), "nothing");
  EXPECT_EQ(type_of("f()", "fn f() -> int { while true { return 1 } }"), "int");
  EXPECT_EQ(problems_of("fn f() -> int { while true { break } }"), "NoValue");
}

TEST(Types, AMatchCoversEveryCase) {
  expect_types({{"match Mood.calm { Mood.calm => 1; Mood.angry => 2 }", "int"},
                {"match [true].first() { true => 1; false, none => 2 }", "int"},
                {"match [Mood.calm].first() { Mood.calm, Mood.angry => 1 }", "MatchNotCovered"},
                {"match \"a\" { \"a\" => 1 }", "MatchNotCovered"},
                {"match 1 { \"a\" => 1 }", "TypeMismatch"}});
}

TEST(Names, AScriptHidesBuiltInAndStandardNames) {
  EXPECT_EQ(type_of("linear(1)", "fn linear(x: int) = \"mine\""), "string");
  EXPECT_EQ(type_of("time", "const time = 3"), "int");
  // The standard library goes on using the built-in one.
  EXPECT_EQ(type_of("logistic(0.5)", "fn pow(a: string) = a"), "float");
  const Checked checked("import std.opinion\ncell Coven { }");
  EXPECT_EQ(checked.messages(), "");
  EXPECT_EQ(Checked::find(checked.program().classes, "std.Coven").members.size(), 1);
}

TEST(Names, AValueDoesNotHideAFunctionOrAType) {
  EXPECT_EQ(problems_of("cell A { var point: point; lazy distance = distance(point, point(0, 0)) }"), "");
  EXPECT_EQ(problems_of("cell A { var rest = 1; action rest { }; choice rest { do rest() } }"), "");
}

}  // namespace
}  // namespace gai::check
