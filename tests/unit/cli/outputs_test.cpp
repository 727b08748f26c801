// No subcommand loses a file, or its own work, to a mistaken output.
#include <filesystem>
#include <map>

#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

constexpr const char* kScript = "setup { print(\"begun\") }\ntest \"t\" { }\n";

class Outputs : public Command {
 protected:
  Outputs() {
    folder.write("a.gai", kScript);
    folder.write("folder/kept", "kept");
  }
};

TEST_F(Outputs, ReplaceNoScriptInputOrOtherOutput) {
  folder.write("a.txt", kScript);
  for (const char* arguments :
       {"run a.gai --save a.gai", "run a.gai --trace a.gai", "test a.gai --junit a.gai",
        "build a.gai -o a.o --header a.gai", "build a.gai -o a.o --depfile a.gai", "run a.txt --save ./a.txt",
        "test a.txt --junit a.txt", "run a.gai --load folder/kept --trace folder/kept",
        "run a.gai --save new --trace folder/../new", "build a.gai -o a.o --header a.o",
        "build a.gai -o a.o --header --depfile a.h"}) {
    const ProcessResult result = gai(arguments);
    EXPECT_EQ(result.exit_code, 2) << arguments;
    EXPECT_TRUE(contains(result.errors, "would be overwritten")) << arguments;
  }
  EXPECT_EQ(folder.read("a.gai") + folder.read("a.txt") + folder.read("folder/kept"),
            std::string(kScript) + kScript + "kept");
}

TEST_F(Outputs, ReplaceNothingThatTheScriptReads) {
  const std::map<std::string, std::string> files = {{"rows.csv", "n\n1\n"},
                                                    {"tested.csv", "n\n2\n"},
                                                    {"part.o", "struct Row { n: int }\n"},
                                                    {"b.h", "const B = 1\n"}};
  for (const auto& [name, text] : files) folder.write(name, text);
  const std::string script = R"(import "part.o"
import "b.h"
const ROWS: [Row] = load_table("rows.csv")
test "t" { let rows: [Row] = load_table("tested.csv"); expect rows != ROWS }
)";
  folder.write("b.gai", script);
  folder.write("broken.gai", script + "const C: int = true");
  output_of("run -O0 a.gai --steps 1 --save-replay a.replay");
  for (const char* arguments :
       {"run b.gai --save rows.csv", "run b.gai --save tested.csv", "run b.gai --trace folder/../rows.csv",
        "run b.gai --save-replay part.o", "run b.gai --watch --steps 1 --save-replay rows.csv",
        "test b.gai --junit tested.csv", "test broken.gai --junit rows.csv", "build b.gai -o part.o",
        "build b.gai -o part.o --watch", "build b.gai -o b.o --header",
        "build b.gai -o b.o --csharp rows.csv", "build b.gai -o b.o --depfile rows.csv",
        "replay b.gai a.replay --save rows.csv", "replay a.gai a.replay --old b.gai --trace rows.csv"}) {
    const ProcessResult result = gai(arguments);
    EXPECT_EQ(result.exit_code, 2) << arguments;
    EXPECT_TRUE(contains(result.errors, "would be overwritten")) << arguments;
  }
  const ProcessResult prompt =
      run_gai({"repl", "b.gai"}, {.folder = folder.path(), .input = ":save rows.csv"});
  EXPECT_TRUE(contains(prompt.errors, "would be overwritten"));
  for (const auto& [name, text] : files) EXPECT_EQ(folder.read(name), text);
}

TEST_F(Outputs, AreFollowedThroughLinks) {
  folder.write("other.gai", kScript);
  std::filesystem::create_symlink("other.gai", folder.path("script.sav"));
  std::filesystem::create_symlink("new.replay", folder.path("dangling.sav"));
  EXPECT_EQ(gai("run a.gai --save script.sav").exit_code, 2);
  EXPECT_EQ(gai("run a.gai --save dangling.sav --save-replay new.replay").exit_code, 2);
  EXPECT_EQ(folder.read("other.gai"), kScript);
}

TEST_F(Outputs, AreTriedBeforeTheWork) {
  for (const char* arguments :
       {"run a.gai --save none/a.sav", "run a.gai --trace none/a.html", "run a.gai --save folder",
        "run a.gai --save folder/kept/a.sav", "test a.gai --junit none/a.xml"}) {
    const ProcessResult result = gai(arguments);
    EXPECT_EQ(result.exit_code, 1) << arguments;
    EXPECT_EQ(result.output, "") << arguments;
    EXPECT_TRUE(contains(result.errors, "cannot write")) << arguments;
  }
}

TEST_F(Outputs, MayReplaceTheSaveThatWasLoaded) {
  output_of("run -O0 a.gai --steps 2 --save a.sav");
  output_of("run -O0 a.gai --steps 3 --load a.sav --save a.sav");
  EXPECT_EQ(output_of("run -O0 a.gai --steps 0 --load a.sav --eval iteration"), "5\n");
}

}  // namespace
}  // namespace gai::test
