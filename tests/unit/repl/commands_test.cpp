// The commands, from a pipe.
#include "tests/support/files.h"
#include "tests/unit/repl/prompt.h"

namespace gai::test {
namespace {

TEST_F(Prompt, HelpListsTheCommands) {
  const std::string help = answers(":help");
  for (const char* name :
       {":cells", ":why", ":type", ":watch", ":back", ":save", ":load", ":reload", ":time"})
    EXPECT_TRUE(contains(help, name));
}

TEST_F(Prompt, WrongCommandsAreErrors) {
  for (const char* entry : {":", ":w", ":nope", ":why", ":why 1", ":why Guard#9", ":back x", ":back -1",
                            ":back", ":cells Nope", ":unwatch 1", ":load nothing", ":save yard.gai",
                            ":help me", ":type fn f() = 1", ":watch step()", ":watch spawn Guard { }"}) {
    const ProcessResult result = piped(std::string(entry) + "\n1");
    EXPECT_TRUE(contains(result.errors, "error")) << entry;
    EXPECT_EQ(result.output, "1\n") << entry;
    EXPECT_EQ(result.exit_code, 1) << entry;
  }
  EXPECT_TRUE(contains(piped(":w").errors, "`:why` or `:watch`"));
}

TEST_F(Prompt, CellsTypeTimeAndQuit) {
  const std::string output =
      answers("for i in 0..20 { spawn Guard { } }\n:cells\n:cells Guard\n:time step(2)\n:time");
  for (const char* part :
       {"wood = 0", "and 11 more", "Guard#21", "2 iterations at", "After 2 iterations (0.2 s)"})
    EXPECT_TRUE(contains(output, part));
  EXPECT_EQ(answers(":type all(Guard).first()\n:type step()\niteration\n:q\n1"), "Guard?\nnothing\n0\n");
}

TEST_F(Prompt, WhyTakesAnyWayToNameACell) {
  for (const char* cell : {"g", "Guard#2", "all(Guard).last()"})
    EXPECT_TRUE(contains(answers("let g = spawn Guard { }\nstep()\n:why " + std::string(cell)),
                         "Guard#2 before iteration 1: pursues doze"));
}

TEST_F(Prompt, WatchesShowStepsAndChanges) {
  EXPECT_EQ(answers(":watch wood\n1\nwood = 2\nstep()\n:watch\n:unwatch 1\nwood = 3"),
            "wood = 0\n1\nwood = 2\nwood = 2\n1: wood = 2\n");
  EXPECT_EQ(answers(":watch 4 / wood\nwood = 2"), "4 / wood = (division by zero)\n4 / wood = 2\n");
  EXPECT_EQ(split_lines(answers(":watch random() < 2\nrandom()")).back() + "\n", answers("random()"));
}

TEST_F(Prompt, BackGivesTheVeryState) {
  EXPECT_EQ(answers("step(1000)\n:back 300\ngate\n:back 699\ngate\nstep(4)\ngate\ndoing(gate)"),
            answers("step(700)\ngate") + answers("step(1)\ngate\nstep(4)\ngate\ndoing(gate)"));
}

TEST_F(Prompt, BackSeesWritesAndOtherLengthsBetweenSteps) {
  EXPECT_EQ(
      answers("for i in 0..9 { wood = i; step(2) }\n:back 3\nwood\nstep(2); step(2, dt: 1s)\n:back\ntime"),
      "7\n" + answers("step(17); step(dt: 1s); time"));
}

TEST_F(Prompt, BackReplaysTheCodeThatRanAndKeepsTheNew) {
  EXPECT_EQ(answers("step(10)\nfn rate() = 100\nstep()\n:back 3\ngate.health\nstep()\ngate.health"),
            "18\n118\n");
}

TEST_F(Prompt, BackDropsNamesOfCellsToComeAndRevivesOthers) {
  const ProcessResult result = piped(
      "let old = spawn Guard { }\nstep(2)\ndespawn old\nlet young = spawn Guard { }\n"
      "step(2)\n:back 3\nold.health\n:back 2");
  EXPECT_EQ(result.output, "11\n");
  EXPECT_TRUE(
      contains(result.errors, "dropped the variable `young`: the world no longer has its cell Guard#3"));
  EXPECT_TRUE(contains(result.errors, "can go back only 1 iteration"));
}

TEST_F(Prompt, LoadKeepsNamesWhoseCellsItHas) {
  const ProcessResult result = piped(
      "let g = spawn Guard { health: 1 }\nlet by = [g: 1, gate: 2]\n:save a b.sav\nstep(5)\n"
      "let late = [spawn Guard { }]\n:load a b.sav\ng.health\nby[gate]\niteration");
  EXPECT_EQ(result.output, "1\n2\n0\n");
  EXPECT_TRUE(contains(result.errors, "dropped the variable `late`"));
  EXPECT_EQ(result.exit_code, 0);
}

}  // namespace
}  // namespace gai::test
