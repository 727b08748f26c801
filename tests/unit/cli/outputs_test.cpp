// No subcommand loses a file, or its own work, to a mistaken output.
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
