// Expressions, statements and declarations from a pipe.
#include "tests/unit/repl/prompt.h"

namespace gai::test {
namespace {

TEST_F(Prompt, PrintsValuesAndNoPrompts) {
  EXPECT_EQ(answers("1 + 2\n\"hé\"\n\n// nothing\n[Mood.calm]\ngate\nprint(\"x\")\nemit rang(2)"),
            "3\n\"hé\"\n[Mood.calm]\nGuard gate { health: 10, luck: 0 }\nx\niteration 0: rang(n: 2)\n");
}

TEST_F(Prompt, NeedsNoScript) {
  const ProcessResult result = run_gai(
      {"repl"},
      {.input = "cell A {\n  var n = 0\n  update { next n += 1 }\n}\nspawn A a { }\nstep(3)\na.n +\n 1\n"});
  EXPECT_EQ(result.output, "4\n");
  EXPECT_EQ(result.exit_code, 0);
}

TEST_F(Prompt, PointsFromABareWordToItsCommand) {
  EXPECT_TRUE(contains(piped("help").errors, "the command is `:help`"));
  EXPECT_TRUE(contains(piped("exit").errors, "the command is `:quit`"));
  EXPECT_FALSE(contains(piped("q").errors, "the command"));
  EXPECT_EQ(answers("let help = 2\nhelp"), "2\n");
}

TEST_F(Prompt, NamesLast) {
  EXPECT_EQ(
      answers("var xs = [1]\nlet m = [\"a\": [2]]\nxs += [2]\nstep()\nlet m = m[\"a\"]! + xs\nm\n:vars"),
      "[2, 1, 2]\nvar xs: [int] = [1, 2]\nlet m: [int] = [2, 1, 2]\n");
  EXPECT_TRUE(contains(piped("let fixed = 1\nfixed = 2").errors, "error"));
  EXPECT_TRUE(contains(piped("let total = 1\ntotl").errors, "`total`"));
}

TEST_F(Prompt, ExtendsAType) {
  EXPECT_EQ(
      answers("extend cell Guard { const pay = 1 }\ngate.pay\n"
              "extend cell Guard { override const pay = super.pay + 2 }\ngate.pay\nprivate fn f() = 4\nf()"),
      "1\n3\n4\n");
}

TEST_F(Prompt, ReadsConstsThatNoOtherCodeDoes) {
  EXPECT_EQ(
      answers("behaviour A { const n = 1; const xs = [n, n] }; behaviour B: A { override const n = 2 }; "
              "cell C: A { override const n = 3 }; cell D: A { override const n = 4 }\nD.xs\nB.xs\nC.xs"),
      "[4, 4]\n[2, 2]\n[3, 3]\n");
}

TEST_F(Prompt, NamesFollowARenamedType) {
  EXPECT_EQ(answers("cell Imp { var hp = 1 }\nlet imps = [spawn Imp { hp: 9 }]\n"
                    "cell Elf was Imp { var life was hp = 1 }; removed Imp\nimps[0].life\n:type imps"),
            "9\n[Elf]\n");
}

TEST_F(Prompt, RemovedDropsATypeButIsAlsoAName) {
  EXPECT_EQ(answers("cell Imp { }\nspawn Imp { }; 0\nlet removed = all(Cell).len()\nremoved Imp\n"
                    "removed - all(Cell).len()"),
            "0\n1\n");
}

TEST_F(Prompt, RedeclaringMigratesCellsAndNames) {
  EXPECT_EQ(
      answers("let g = spawn Guard { health: 1 }\nlet c = [Crop { stages: 2 }]\nlet mood = Mood.angry\n"
              "cell Guard { var hp was health = 0.5; var name = \"Bo\" }\n"
              "struct Crop { kind: string = \"rye\", stages: float }\nenum Mood { angry, calm }\ng\nc\nmood"),
      "Guard#2 { hp: 1, name: \"Bo\" }\n[Crop { kind: \"rye\", stages: 2 }]\nMood.angry\n");
}

TEST_F(Prompt, ANameThatNoLongerFitsIsDropped) {
  const ProcessResult result = piped(
      "let mood = Mood.angry\nlet c = Crop { stages: 1 }\nlet kept = 1\nlet f = 2\n"
      "enum Mood { calm }\nconst Crop = 1\nfn f() = 3\n:vars");
  EXPECT_EQ(result.output, "let kept: int = 1\n");
  for (const char* name : {"`mood`", "`c`", "`f`"})
    EXPECT_TRUE(contains(result.errors, std::string("dropped the variable ") + name));
}

TEST_F(Prompt, CellsSeeFunctionsThatAreDeclaredAgain) {
  EXPECT_EQ(
      answers("fn ten() = 9\nfn ten() = 10\nfn rate() = ten()\nstep()\ngate.health\n"
              "fn ten() = 100; step(); gate.health\nfn random() = 5.0\ngate.luck = 0\nstep()\ngate.luck"),
      "20\n120\n5\n");
}

TEST_F(Prompt, AFailedDeclarationChangesNothing) {
  const ProcessResult result = piped(
      "fn rate() -> int = \"x\"\nfn rate() = 5; nonsense\nstruct Crop { }; 1 +* 2\n"
      "cell Guard { var health = \"full\" }\nstep()\ngate.health\nCrop { stages: 1 }");
  EXPECT_EQ(result.output, "11\nCrop { stages: 1 }\n");
  EXPECT_TRUE(contains(result.errors, "nothing has changed"));
  EXPECT_EQ(result.exit_code, 1);
}

TEST_F(Prompt, AFaultKeepsTheWritesBeforeItAndTheOldNames) {
  const ProcessResult result = piped("var n = 1\nn = 2; wood = 5; let gone = 1 / (wood - 5)\nn + wood\ngone");
  EXPECT_EQ(result.output, "6\n");
  EXPECT_TRUE(contains(result.errors, "<input 2>:1:29: error: division by zero"));
  EXPECT_TRUE(contains(result.errors, "unknown name `gone`"));
  EXPECT_EQ(result.exit_code, 1);
}

TEST_F(Prompt, FaultsOfCellsAreShownAndCount) {
  const ProcessResult result = piped("fn rate() = 1 / wood\nstep(8)\niteration");
  EXPECT_EQ(result.output, "8\n");
  EXPECT_TRUE(contains(result.errors, "<input 1>:1:13: error: division by zero (in gate, iteration 0)"));
  EXPECT_TRUE(contains(result.errors, "and 3 more faults"));
  EXPECT_EQ(result.exit_code, 1);
}

TEST_F(Prompt, ANamedCellIsSpawnedOnce) {
  const ProcessResult result = piped("spawn Guard gate { health: 3 }\ngate.health");
  EXPECT_EQ(result.output, "10\n");
  EXPECT_TRUE(contains(result.errors, "not spawned again"));
}

TEST_F(Prompt, SetupAndTestsRunAtOnce) {
  EXPECT_EQ(answers("setup { wood = 3 }\ntest \"t\" { expect wood == 3; wood += 1 }\nwood"), "4\n");
}

TEST_F(Prompt, ImportsJoinTheScript) {
  folder.write("more.gai", "fn seven() = 7");
  EXPECT_EQ(answers("import \"more.gai\"\nimport std.opinion\nseven()\nstance(90)"), "7\nStance.ally\n");
}

TEST_F(Prompt, InputThatEndsInABracketIsAnError) {
  const ProcessResult result = piped("if true {\n");
  EXPECT_TRUE(contains(result.errors, "never closed"));
  EXPECT_EQ(result.exit_code, 1);
}

TEST_F(Prompt, AWarningIsShownOnce) {
  const std::string errors = piped("fn f() { wood == 1; print(1) }\n1\nglobal g = 1").errors;
  EXPECT_TRUE(contains(errors, "warning"));
  EXPECT_EQ(errors.find("warning"), errors.rfind("warning"));
}

// A step saves the world for `:back`, in the middle of the line's own code. That save computes the defaults.
TEST_F(Prompt, GoesOnWithALineAfterItsStep) {
  folder.write("yard.gai", R"(cell Sign { var text = "keep out" }; spawn Sign sign { })");
  EXPECT_EQ(answers(R"(step(); print(sign.text, "please"))"
                    "\n"),
            "keep out please\n");
}

}  // namespace
}  // namespace gai::test
