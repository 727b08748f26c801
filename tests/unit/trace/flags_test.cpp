// The --trace flags of `gai run`.
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

class TraceFlags : public Command {
 protected:
  TraceFlags() { folder.write("a.gai", "cell A { var n = 0; update { next n += 1 } }\nspawn A a {}\n"); }
};

TEST_F(TraceFlags, WriteAPageAndChangeNoOutput) {
  EXPECT_EQ(output_of("run a.gai --hash --trace run.html"), output_of("run a.gai --hash"));
  EXPECT_TRUE(folder.read("run.html").starts_with("<!doctype html>"));
}

TEST_F(TraceFlags, WarnOfASpanThatTheRunDoesNotReach) {
  EXPECT_TRUE(
      contains(gai("run a.gai --steps 5 --trace run.html --trace-from 9").errors, "holds no iteration"));
}

TEST_F(TraceFlags, RefuseWrongUse) {
  for (const std::string flags :
       {"--trace-cells A", "--trace run.html --trace-cells B", "--trace run.html --trace-size 0",
        "--trace run.html --trace-from 3 --trace-to 2"}) {
    EXPECT_EQ(gai("run a.gai " + flags).exit_code, 2) << flags;
  }
  const ProcessResult result = gai("run a.gai --trace missing/run.html");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(contains(result.errors, "missing/run.html"));
}

}  // namespace
}  // namespace gai::test
