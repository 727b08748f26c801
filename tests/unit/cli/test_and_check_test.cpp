#include <nlohmann/json.hpp>

#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

using TestCommand = Command;
using CheckCommand = Command;

constexpr std::string_view kCounter = R"(global n = 1
test "adds" { n += 1; expect n == 2 }
test "starts <fresh>" { expect n == 2 }
)";

TEST_F(TestCommand, GivesEachTestAFreshWorldAndShowsTheValuesOfAFailure) {
  folder.write("a.gai", kCounter);
  const ProcessResult result = gai("test a.gai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.output.starts_with("ok    adds\nFAIL  starts <fresh>\na.gai:3:")) << result.output;
  EXPECT_TRUE(result.output.ends_with("  n is 1\n1 passed, 1 failed\n")) << result.output;
}

TEST_F(TestCommand, FiltersByName) {
  folder.write("a.gai", kCounter);
  EXPECT_EQ(output_of("test a.gai --filter add -O0 --threads 2 --seed 3"), "ok    adds\n1 passed\n");
  EXPECT_EQ(output_of("test a.gai --filter other"), "no tests have `other` in their name\n");
}

TEST_F(TestCommand, FailsOnUnreadFaults) {
  folder.write("a.gai", R"(cell C { var n = 0; update { next n = 1 / n } }
    spawn C c { }
    test "read" { step(2); expect faults() == 2 }
    test "unread" { step(2) })");
  const ProcessResult result = gai("test a.gai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.output.starts_with("ok    read\nFAIL  unread\n")) << result.output;
  EXPECT_TRUE(contains(result.output, "division by zero (in c, iteration 1)"));
  EXPECT_TRUE(contains(result.output, "the test left 2 faults unread"));
}

TEST_F(TestCommand, SearchesFoldersAndGoesOnAfterABrokenScript) {
  folder.write("ai/a.gai", "const a = b");
  folder.write("ai/deep/b.gai", "test \"works\" { expect true }");
  folder.write("ai/.hidden/c.gai", "not a script");
  folder.write("empty/notes.txt", "");
  const ProcessResult result = gai("test ai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.output, "ai/deep/b.gai\nok    works\n1 passed, 1 script did not compile\n");
  EXPECT_EQ(gai("test empty").exit_code, 1);
}

TEST_F(TestCommand, WritesJunit) {
  folder.write("a.gai", kCounter);
  EXPECT_EQ(gai("test a.gai none.gai --junit out.xml").exit_code, 1);
  const std::string xml = folder.read("out.xml");
  EXPECT_TRUE(contains(xml, R"(<testsuites tests="3" failures="1" errors="1">)"));
  EXPECT_TRUE(
      contains(xml, R"(<testcase name="starts &lt;fresh&gt;" classname="a.gai" file="a.gai" line="3")"));
}

TEST_F(CheckCommand, IsSilentOnAGoodScriptAndRunsNoSetup) {
  folder.write("a.gai", "setup { print(1); while true { } }");
  const ProcessResult result = gai("check a.gai");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.output + result.errors, "");
}

TEST_F(CheckCommand, ComputesTheConsts) {
  folder.write("a.gai", "fn third(xs: [int]) -> int = xs[2]\nconst BAD = third([1])");
  const ProcessResult result = gai("check a.gai");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.errors.starts_with("a.gai:1:")) << result.errors;
}

TEST_F(CheckCommand, DoesNotBlameAScriptForItsMissingHost) {
  folder.write("a.gai", "extern fn height() -> float\nglobal top = height()");
  folder.write("b.gai", "extern graph nav\ncell C { var pos: point }\nspawn C c { pos: nav.position(1) }");
  EXPECT_EQ(output_of("check a.gai b.gai"), "");
}

TEST_F(CheckCommand, GivesDiagnosticsAsJson) {
  folder.write("a.gai", "const speed = 1\nconst twice = sped * 2\n");
  const ProcessResult result = gai("check --json a.gai none.gai");
  EXPECT_EQ(result.exit_code, 1);
  const auto json = nlohmann::json::parse(result.output);
  ASSERT_EQ(json.size(), 2U);
  EXPECT_EQ(json[0]["line"], 2);
  EXPECT_EQ(json[0]["severity"], "error");
  EXPECT_EQ(json[0]["hints"][0], "did you mean `speed`?");
  EXPECT_EQ(json[1]["file"], "none.gai");

  folder.write("empty/notes.txt", "");
  EXPECT_EQ(nlohmann::json::parse(gai("check --json empty").output)[0]["name"], "Unreadable");
}

TEST_F(CheckCommand, SaysOnceThatAFileIsNoScript) {
  folder.write("a.gai", "cell A { var n = 0; update { next n += 1 } }");
  output_of("build -O0 a.gai -o a.o");
  for (const char* arguments : {"check a.o", "test a.o", "run a.o"})
    EXPECT_TRUE(contains(gai(arguments).errors, "`a.o` is built code")) << arguments;

  folder.write("renamed.gai", folder.read("a.o"));
  EXPECT_EQ(nlohmann::json::parse(gai("check --json renamed.gai").output).size(), 1U);
}

TEST_F(CheckCommand, EmitsCodeThatIsVectorisedUnlessToldNotToOptimise) {
  folder.write("a.gai", "cell C { var x = 0.0; update { next x += dt } }");
  EXPECT_TRUE(contains(output_of("check a.gai --emit llvm"), " x float>"));
  EXPECT_FALSE(contains(output_of("check a.gai --emit llvm -O0"), " x float>"));
  EXPECT_TRUE(contains(output_of("check a.gai --emit ir"), "fn lanes.C("));
  EXPECT_FALSE(contains(output_of("check a.gai --emit ir -O0"), "fn lanes.C("));
  EXPECT_TRUE(contains(output_of("check a.gai --emit asm"), "gai_module_table:"));
}

}  // namespace
}  // namespace gai::test
