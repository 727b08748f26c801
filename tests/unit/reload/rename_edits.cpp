// Renames with `was`, removals with `removed`, and what is refused without either.
#include "tests/unit/reload/edit.h"

namespace gai::test {
namespace {

constexpr const char* kPair = R"(
  cell A { var x = 0; var y = 0 }
  spawn A a { x: 1, y: 2 })";

constexpr const char* kSides = R"(
  enum Side { north, south, east }
  struct Camp { side: Side, size: int }
  global home = Side.north
  global camps: [Camp?] = []
  global scores: [Side: int] = [:]
  setup { home = Side.south; camps = [Camp { side: Side.east, size: 3 }, none]; scores[Side.east] = 7 })";

constexpr const char* kSignal = R"(
  signal ping(n: int)
  cell A { var got = 0; on ping(n) { next got += n } }
  cell B { update { if iteration == 2 { send ping(5) to a } } }
  spawn A a {}
  spawn B b {})";

// `a` is in `wait` for the second post, as it has failed at the first.
constexpr const char* kPatrol = R"(
  cell Post { var is_broken = false }
  cell Guard {
    var starts = 0
    action wait(at: Post) { duration 1s; retry 100s; start { next starts += 1; if at.is_broken { fail } } }
    choice watch { for post in all(Post); do wait(post) }
  }
  spawn Post first { is_broken: true }
  spawn Post second {}
  spawn Guard a {})";

constexpr const char* kDig = R"(
  cell Seam { var pos = point(0, 0); offer dig(worker: Miner) { duration 1s } }
  cell Miner { var pos = point(0, 0); work job { } }
  spawn Seam seam {}
  spawn Miner a {}
  spawn Miner b {})";

// The edited script is given whole.
Edit rewrite(const char* name, const std::string& script, const char* edited, const char* question,
             const char* answer, const char* changes = "") {
  return {name, script, {{script, edited}}, question, answer, changes};
}

std::vector<Edit> name_edits() {
  return {
      rewrite("Swap", kPair, "cell A { var x was y = 0; var y was x = 0 }; spawn A a {}", "[a.x, a.y]",
              "[2, 1]", "`A.y` was `x`; `A.x` was `y`"),
      rewrite("SwapThatHasHappened", "cell A { var x was y = 1; var y was x = 2 }; spawn A a { x: 5, y: 6 }",
              "cell A { var y was x = 2; var x was y = 1 }; spawn A a {}", "[a.x, a.y]", "[5, 6]"),
      rewrite("Shift", kPair, "cell A { var y was x = 0; var z was y = 0 }; spawn A a {}", "[a.y, a.z]",
              "[1, 2]", "`A.y` was `x`; `A.z` was `y`"),
      rewrite("ChainFromItsMiddle",
              "cell A { var hp was health = 0; var health = 0 }; spawn A a { hp: 1, health: 2 }",
              "cell A { var life was hp was health = 0; var health = 0 }; spawn A a {}", "[a.life, a.health]",
              "[1, 2]", "`A.life` was `hp`"),
      rewrite("SwappedTypes",
              "cell A { var n = 0 }; cell B { var n = 0 }; spawn A a { n: 1 }; spawn B b { n: 2 }",
              "cell A was B { var n = 0 }; cell B was A { var n = 0 }; spawn B a {}; spawn A b {}",
              "[all(A)[0].n, all(B)[0].n]", "[2, 1]", "`B` was `A`; `A` was `B`"),
      rewrite("TypeAndBehaviourInReferences",
              "behaviour Pet {}; cell Cat: Pet {}; global pets: [Pet] = [tom]; global cat = tom; spawn Cat "
              "tom {}",
              "behaviour Beast was Pet {}; cell Lynx was Cat: Beast {}; global pets: [Beast] = []\n"
              "global cat = rex; spawn Lynx rex was tom {}",
              "[pets[0] == rex, cat == rex, all(Cell).len() == 1]", "[true, true, true]",
              "`Lynx` was `Cat`; `rex` was `tom`"),
      rewrite(
          "EnumStructFieldsAndKeys", kSides,
          "enum Wind was Side { dawn was east, north, south }\n"
          "struct Fort was Camp { men was size: int, wind: Wind was side }\n"
          "global home = Wind.north; global camps: [Fort?] = []; global scores: [Wind: int] = [:]",
          "[home == Wind.south, camps == [Fort { wind: Wind.dawn, men: 3 }, none], scores[Wind.dawn] == 7]",
          "[true, true, true]",
          "`Wind` was `Side`; `Wind.dawn` was `east`; `Fort` was `Camp`; `Fort.wind` was `side`; `Fort.men` "
          "was "
          "`size`"),
      {"SwappedCases",
       kSides,
       {{"north, south", "north was south, south was north"}},
       "home == Side.north",
       "true",
       "`Side.south` was `north`; `Side.north` was `south`"},
      {"MergedCases",
       kSides,
       {{"south, east", "east was south"}, {"Side.south", "Side.north"}},
       "home == Side.east && scores[Side.east] == 7",
       "true",
       "`Side.east` was `south`"},
      rewrite("MergeThatHasHappened", "enum E { a was b, b }; global e = E.a; setup { e = E.b }",
              "enum E { b, a was b }; global e = E.a", "e == E.b", "true"),
      rewrite("MergedKeysThatMeet", "enum E { a, b }; global m = [E.a: 1, E.b: 2]",
              "enum E { a was b }; global m = [E.a: 1]", "",
              "`m` cannot be converted: two keys of a `[E: int]` would become one"),
      rewrite("MergedAgain", "enum E { a was b, b }; global e = E.a; setup { e = E.b }",
              "enum E { a was b }; global e = E.a", "e == E.a", "true", "`E.a` was `b`"),
      rewrite("IntoARestatedVar", kPair,
              "behaviour B { var z = 0 }; cell A: B { var x = 0; var z was y = 0 }; spawn A a {}", "a.z", "2",
              "`A.z` was `y`"),
      {"SignalOnItsWay",
       kSignal,
       {{"signal ping(n", "signal pong was ping(count was n"},
        {"on ping", "on pong"},
        {"send ping", "send pong"}},
       "step(); a.got",
       "5",
       "`pong` was `ping`; `pong.count` was `n`"},
      {"RunningOptionActionAndRetry",
       kPatrol,
       {{"action wait", "action stand was wait"},
        {"choice watch", "choice guard was watch"},
        {"do wait", "do stand"}},
       "let was_on = [pursuing(a), doing(a)] == [\"guard\", \"stand\"]; step(5); was_on && a.starts == 2",
       "true",
       "`Guard.guard` was `watch`; `Guard.stand` was `wait`"},
      {"TypeOfABinding",
       kPatrol,
       {{"cell Post", "cell Pole was Post"},
        {"at: Post", "at: Pole"},
        {"all(Post)", "all(Pole)"},
        {"spawn Post", "spawn Pole"},
        {"spawn Post", "spawn Pole"}},
       "step(5); a.starts",
       "2",
       "`Pole` was `Post`"},
      {"OfferAndItsObject",
       kDig,
       {{"cell Seam", "cell Vein was Seam"},
        {"offer dig", "offer mine was dig"},
        {"spawn Seam", "spawn Vein"}},
       "step(2); [doing(a), doing(b)]",
       R"(["mine", ""])",
       "`Vein` was `Seam`; `Vein.mine` was `dig`"},
  };
}

std::vector<Edit> loss_edits() {
  return {
      rewrite("TypeWithCells", kPair, "cell Other {}; cell B { var x = 0 }", "",
              "1 cell would be lost with the type `A`: write `cell B was A` to keep it, or `removed A` at "
              "the top "
              "level to drop it"),
      rewrite("TypeWithoutCells", "cell A {}", "cell B {}", "1", "1", "dropped the type `A`, with 0 cells"),
      rewrite(
          "Var", kPair, "cell A { var x = 0; var z = 0 }; spawn A a {}", "",
          "the values of `A.y` would be lost, and `z` is new and of the same type: write `z was y` to keep "
          "them, or `removed y` in `A` to drop them"),
      rewrite("VarWithoutCells", "cell A { var x = 0 }", "cell A { var y = 0 }", "1", "1",
              "dropped `A.x`; added `A.y`"),
      rewrite("VarBesideOneOfAnotherType", kPair, "cell A { var x = 0; var z = true }; spawn A a {}", "a.z",
              "true", "dropped `A.y`; added `A.z`"),
      rewrite("VarRenamedAndWidened", "cell A { var hp = 1 }; spawn A a {}",
              "cell A { var life = 1.0 }; spawn A a {}", "",
              "the values of `A.hp` would be lost, and `life` is new and of a wider type: write `life was "
              "hp` to keep "
              "them, or `removed hp` in `A` to drop them"),
      rewrite("VarWidenedWithWas", "cell A { var hp = 1 }; spawn A a { hp: 7 }",
              "cell A { var life was hp = 1.0 }; spawn A a {}", "a.life", "7",
              "`A.life` was `hp`; converted `A.life` from `int` to `float`"),
      rewrite("VarBesideANarrowerOne", "cell A { var x = 1.5 }; spawn A a {}",
              "cell A { var y = 1 }; spawn A a {}", "a.y", "1", "dropped `A.x`; added `A.y`"),
      rewrite("GlobalRenamedAndWidenedWithin", "cell A {}; global x: [int: A] = [:]",
              "cell A {}; global y: [int: Cell?]? = none", "",
              "the value of `x` would be lost, and `y` is new and of a wider type: write `y was x` to keep "
              "it, or "
              "`removed x` at the top level to drop it"),
      rewrite("GlobalBesideOneOfOtherCells", "cell A {}; cell B {}; global x: [A] = []",
              "cell A {}; cell B {}; global y: [B] = []", "y", "[]", "dropped `x`; added `y`"),
      rewrite("FieldRenamedAndWidened", "struct S { a = 0 }; global s = S {}",
              "struct S { b: int? = none }; global s = S {}", "",
              "the values of `S.a` would be lost, and `b` is new and of a wider type: write `b was a` to "
              "keep them, or "
              "`removed a` in `S` to drop them"),
      rewrite("VarRemovedInABehaviour", kPair,
              "behaviour B { removed y }; cell A: B { var x = 0; var z = 9 }; spawn A a {}", "a.z", "9",
              "dropped `A.y`; added `A.z`"),
      rewrite(
          "VarOfARenamedEnum", "enum E { a }; cell A { var x = [E.a] }; spawn A a {}",
          "enum F was E { a }; cell A { var y = [F.a] }; spawn A a {}", "",
          "the values of `A.x` would be lost, and `y` is new and of the same type: write `y was x` to keep "
          "them, or `removed x` in `A` to drop them"),
      rewrite(
          "VarAndItsEnum", "enum E { a }; cell A { var x = E.a }; spawn A a {}",
          "enum F { a }; cell A { var y = F.a }; spawn A a {}", "",
          "the values of `A.x` would be lost, and `y` is new and of the same type: write `y was x` to keep "
          "them, or `removed x` in `A` to drop them"),
      rewrite("Global", "global gold = 1", "global coins = 1", "",
              "the value of `gold` would be lost, and `coins` is new and of the same type: write `coins was "
              "gold` "
              "to keep it, or `removed gold` at the top level to drop it"),
      rewrite("GlobalRemoved", "global gold = 1", "removed gold; global coins = 2", "coins", "2",
              "dropped `gold`; added `coins`"),
      {"Field",
       kSides,
       {{"size: int", "men: int = 0"}, {"size: 3", "men: 3"}},
       "",
       "the values of `Camp.size` would be lost, and `men` is new and of the same type: write `men was size` "
       "to "
       "keep them, or `removed size` in `Camp` to drop them"},
      {"FieldRemoved",
       kSides,
       {{"size: int", "removed size, men: int = 0"}, {"size: 3", "men: 3"}},
       "camps[0]!.men",
       "0",
       "dropped `Camp.size`; added `Camp.men`"},
      rewrite("FieldWithoutValues", "struct S { a = 0 }; global s: [S] = []",
              "struct S { b = 0 }; global s: [S] = []", "s", "[]", "dropped `S.a`; added `S.b`"),
      {"NamedCell",
       kPair,
       {{"A a", "A b"}},
       "",
       "the cell `a` would lose its name, and `b` is new and of the same type: write `b was a` to rename it, "
       "or "
       "`removed a` at the top level to spawn a second cell"},
      {"NamedCellRemoved",
       kPair,
       {{"spawn A a", "removed a; spawn A b"}},
       "all(A).len()",
       "2",
       "dropped the name `a`; its cell lives on; spawned `b`"},
      rewrite("Enum", "enum E { a }; global g = E.a", "enum F { a }; global g = F.a", "",
              "`g` cannot be converted: `E` does not widen to `F`; if the type was renamed, write `F was E`"),
  };
}

INSTANTIATE_TEST_SUITE_P(Renames, Edits, testing::ValuesIn(name_edits()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Losses, Edits, testing::ValuesIn(loss_edits()), testing::PrintToStringParamName());

}  // namespace
}  // namespace gai::test
