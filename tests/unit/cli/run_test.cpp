#include <nlohmann/json.hpp>

#include "tests/support/paths.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

class RunCommand : public Command {
 protected:
  RunCommand() {
    folder.write("a.gai", R"(global ticks = 0
signal rang(times: int)
cell Bell {
  var name = "big"
  var luck = 0
  result loud = ticks > 0
  update { next ticks += 1; next luck = random(0, 1000000); emit rang(ticks) }
}
spawn Bell bell { }
setup { print("ready") }
)");
  }
};

TEST_F(RunCommand, ProfilesWithoutChangingTheResult) {
  const ProcessResult result = gai("run a.gai --profile --hash");
  EXPECT_EQ(result.output, output_of("run a.gai --hash"));
  EXPECT_TRUE(result.errors.ends_with("of which 100.0% is serial\n")) << result.errors;
}

TEST_F(RunCommand, EndsWithAShortTable) {
  folder.write("b.gai", R"(global wood = 3
    cell Ant { var n: int; var home = point(1, 2.5); result odd = n % 2 == 1 }
    spawn Ant queen { n: 0 }
    setup { for i in 1..12 { spawn Ant { n: i } } })");
  const std::string table = output_of("run b.gai");
  EXPECT_TRUE(
      table.starts_with("After 100 iterations (10 s)\n\nwood = 3\n\n"
                        "Ant (12)  n  home           odd\n"
                        "queen     0  point(1, 2.5)  false\n"
                        "Ant#2     1  point(1, 2.5)  true\n"))
      << table;
  EXPECT_TRUE(table.ends_with("Ant#10    9  point(1, 2.5)  true\nand 2 more\n")) << table;
}

TEST_F(RunCommand, EvalPrintsOneLineEach) {
  EXPECT_EQ(output_of("run --eval ticks a.gai --steps 3 --dt 0.5 --eval 'time - instant(0)' --eval '[1,2]' "
                      "--eval -ticks --eval bell.loud --eval bell.name"),
            "ready\n3\n1.5\n[1, 2]\n-3\ntrue\nbig\n");
  EXPECT_EQ(output_of("run a.gai --steps 0 --eval iteration"), "ready\n0\n");
}

TEST_F(RunCommand, AnErrorInAnEvalNamesIt) {
  const ProcessResult result = gai("run a.gai --eval 1 --eval tick");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.errors.starts_with("<eval 2>:1:1: error: ")) << result.errors;
  EXPECT_EQ(result.output, "");
}

TEST_F(RunCommand, TheHashFollowsTheSeedAlone) {
  const std::string hash = output_of("run a.gai --hash --threads 1 -O2");
  EXPECT_TRUE(hash.starts_with("ready\nhash ")) << hash;
  EXPECT_EQ(output_of("run a.gai --hash --threads 8 -O0"), hash);
  EXPECT_NE(output_of("run a.gai --hash --seed 18446744073709551615"), hash);
}

TEST_F(RunCommand, ShowsEventsOnRequest) {
  EXPECT_EQ(output_of("run a.gai --steps 2 --events --eval ticks"),
            "ready\niteration 0: rang(times: 0) from bell\niteration 1: rang(times: 1) from bell\n2\n");
}

TEST_F(RunCommand, JsonIsOneObjectWithEverything) {
  const auto json =
      nlohmann::json::parse(output_of("run a.gai --steps 2 --json --events --hash --eval bell"));
  EXPECT_EQ(json["time"], 0.2);
  EXPECT_EQ(json["globals"]["ticks"], 2);
  EXPECT_EQ(json["cells"][0]["members"]["name"], "big");
  EXPECT_EQ(json["prints"][0], "ready");
  EXPECT_EQ(json["events"][1]["arguments"]["times"], 1);
  EXPECT_EQ(json["eval"][0], "bell");
  EXPECT_EQ(json["hash"].get<std::string>().size(), 16U);
}

TEST_F(RunCommand, ShowsTheFirstFaultsAndCountsTheRest) {
  folder.write("b.gai", "cell C {\n  var n = 0\n  update { next n = 1 / n }\n}\nspawn C c { }\n");
  const ProcessResult result = gai("run b.gai --eval iteration");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.output, "100\n");
  EXPECT_TRUE(contains(result.errors, "error: division by zero (in c, iteration 4)"));
  EXPECT_TRUE(contains(result.errors, "update { next n = 1 / n }"));
  EXPECT_TRUE(result.errors.ends_with("\nand 95 more faults, 100 in all\n")) << result.errors;
}

TEST_F(RunCommand, AFaultInSetupEndsTheRun) {
  folder.write("b.gai", "setup { let xs = [1]; print(xs[xs.len()]) }");
  const ProcessResult result = gai("run b.gai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.output, "");
  EXPECT_TRUE(result.errors.starts_with("b.gai:1:")) << result.errors;
}

TEST_F(RunCommand, JsonTellsOfAFailureToo) {
  folder.write("b.gai", "setup { let xs = [1]; print(xs); print(xs[xs.len()]) }");
  const ProcessResult result = gai("run b.gai --json --hash");
  EXPECT_EQ(result.exit_code, 1);
  const auto json = nlohmann::json::parse(result.output);
  EXPECT_EQ(json["prints"][0], "[1]");
  EXPECT_EQ(json["error"]["line"], 1);
  EXPECT_FALSE(json.contains("hash"));
  EXPECT_TRUE(nlohmann::json::parse(gai("run a.gai --json --eval [1][2]").output).contains("error"));
}

TEST_F(RunCommand, AMissingFileIsAnError) {
  const ProcessResult result = gai("run none.gai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.errors, "gai: error: cannot read `none.gai`: No such file or directory\n");
  EXPECT_EQ(gai("run .").exit_code, 1);
}

TEST_F(RunCommand, WrongUsageExitsWithTwo) {
  for (const char* arguments : {"",
                                "walk",
                                "run",
                                "run a.gai b.gai",
                                "run a.gai --fast",
                                "run a.gai --steps -1",
                                "run a.gai --steps 1.5",
                                "run a.gai --steps 2147483648",
                                "run a.gai --dt 0",
                                "run a.gai --dt nan",
                                "run a.gai --dt inf",
                                "run a.gai --dt -1",
                                "run a.gai --threads 0",
                                "run a.gai --threads 257",
                                "run a.gai --seed -1",
                                "run a.gai -O9",
                                "run a.gai --eval",
                                "run a.gai --save a.gai",
                                "run a.gai --trace b.gai",
                                "build a.gai -o a.so --header a.gai",
                                "test --junit a.gai b.gai",
                                "test",
                                "check a.gai --emit c",
                                "build a.gai"}) {
    const ProcessResult result = gai(arguments);
    EXPECT_EQ(result.exit_code, 2) << arguments;
    EXPECT_EQ(result.output, "") << arguments;
    EXPECT_NE(result.errors, "") << arguments;
  }
}

TEST_F(RunCommand, OnlyATerminalGetsColour) {
  folder.write("bad.gai", "const a = b");
  const auto on_terminal = [&](const char* no_color) {
    return run_process(
               {"script", "-qec", "\"$GAI\" run bad.gai", "/dev/null"},
               {.folder = folder.path(), .environment = {"GAI=" + gai_executable(), "TERM=xterm", no_color}})
        .output;
  };
  EXPECT_TRUE(contains(on_terminal("NO_COLOR="), "\033["));
  EXPECT_TRUE(on_terminal("NO_COLOR=1").starts_with("bad.gai:1:11: error: "));
  EXPECT_FALSE(contains(gai("run bad.gai").errors, "\033["));
}

TEST_F(RunCommand, DeepRecursionIsAFaultOnASmallStackToo) {
  folder.write("deep.gai",
               "fn down(n: int) -> int = 1 + down(n + 1) * down(n + 2)\nsetup { print(down(0)) }");
  const ProcessResult result = run_process(
      {"sh", "-c", "ulimit -s 128 && \"$0\" run deep.gai -O0", gai_executable()}, {.folder = folder.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(contains(result.errors, "recursion is too deep"));
}

TEST_F(RunCommand, HelpAndVersionSucceed) {
  EXPECT_TRUE(output_of("--version").starts_with("gai "));
  EXPECT_TRUE(contains(output_of("run --help"), "--steps"));
}

}  // namespace
}  // namespace gai::test
