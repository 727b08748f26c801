#include <filesystem>
#include <tuple>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

class BuildCommand : public Command {
 protected:
  BuildCommand() { folder.write("camp.gai", read_file(fixture("camp.gai"))); }

  static std::string fixture(const std::string& name) {
    return source_dir() + "/tests/fixtures/built_game/" + name;
  }

  ProcessResult tool(const std::vector<std::string>& command) const {
    return run_process(command, {.folder = folder.path(), .merge_errors = true});
  }

  void must_run(const std::vector<std::string>& command) const {
    const ProcessResult result = tool(command);
    EXPECT_EQ(result.exit_code, 0) << result.output;
  }

  const std::string includes = "-I" + source_dir() + "/runtime/include";
};

TEST_F(BuildCommand, ALibraryGivesTheSameBitsAsTheJit) {
  const std::string expected = output_of("run camp.gai --hash -O2");
  output_of("build camp.gai -o camp.so");
  EXPECT_EQ(output_of("run camp.so --hash"), expected);
  output_of("build camp.gai -o camp.so -O0 --cpu native --symbol camp");
  EXPECT_EQ(output_of("run camp.so --hash --symbol camp"), expected);
  EXPECT_TRUE(contains(gai("run camp.so").errors, "does not export `gai_module_table`"));
  EXPECT_EQ(gai("run camp.so --eval 1").exit_code, 2);
}

TEST_F(BuildCommand, ALibrarysFaultsHaveTheirPlace) {
  folder.write("a.gai", "cell C {\n  var n = 0\n  update { next n = 1 / n }\n}\nspawn C c { }\n");
  output_of("build a.gai -o a.so");
  const ProcessResult result = gai("run a.so --steps 1");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.errors.starts_with("a.gai:3:")) << result.errors;
}

TEST_F(BuildCommand, RunRefusesAnotherVersionAndWhatIsNoLibrary) {
  folder.write("old.c", "const unsigned gai_module_table = 999;");
  must_run({"cc", "-shared", "-fPIC", "old.c", "-o", "old.so"});
  const ProcessResult old = gai("run old.so");
  EXPECT_EQ(old.exit_code, 1);
  EXPECT_TRUE(contains(old.errors, "built for ABI version 999"));

  folder.write("text.so", "hello");
  EXPECT_EQ(gai("run text.so").exit_code, 1);
  output_of("build camp.gai -o cut.so");
  folder.write("cut.so", folder.read("cut.so").substr(0, 2000));
  EXPECT_EQ(gai("run cut.so").exit_code, 1);
}

TEST_F(BuildCommand, RefusesWhatItCannotMake) {
  for (const char* arguments : {"-o a.exe", "-o a.o --target banana", "-o a.o --cpu banana",
                                "-o a.o --symbol 1-2", "-o a.dll --target x86_64-linux-gnu"}) {
    EXPECT_EQ(gai(std::string("build camp.gai ") + arguments).exit_code, 2) << arguments;
  }
  EXPECT_EQ(gai("build camp.gai -o no/folder/a.so").exit_code, 1);
  folder.write("bad.gai", "const a = b");
  EXPECT_EQ(gai("build bad.gai -o a.o").exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(folder.path("a.o")));
}

TEST_F(BuildCommand, LinksForOtherSystemsWithLld) {
  const std::string elf = "\177ELF";
  const std::string mach_o = "\xCF\xFA\xED\xFE";
  for (const auto& [target, library, magic] :
       {std::tuple<std::string, std::string, std::string>{"x86_64-pc-windows-msvc", "a.dll", "MZ"},
        {"aarch64-pc-windows-msvc", "b.dll", "MZ"},
        {"arm64-apple-macos11", "a.dylib", mach_o},
        {"x86_64-apple-macos11", "b.dylib", mach_o},
        {"aarch64-linux-gnu", "a.so", elf}}) {
    output_of("build camp.gai --target " + target + " -o " + library);
    EXPECT_TRUE(folder.read(library).starts_with(magic)) << target;
  }
}

TEST_F(BuildCommand, RunningALibraryForAnotherCpuSaysSo) {
#ifdef __aarch64__
  output_of("build camp.gai --target x86_64-linux-gnu -o a.so");
#else
  output_of("build camp.gai --target aarch64-linux-gnu -o a.so");
#endif
  EXPECT_TRUE(contains(gai("run a.so").errors, "built for another kind of CPU"));
}

TEST_F(BuildCommand, TwoObjectsAndTheirHeadersMakeAGameWithoutTheCompiler) {
  folder.write("other.gai", "global wood = 77");
  output_of("build camp.gai -o camp.o --header");
  output_of("build other.gai -o other.o --symbol second --header second.h");
  const std::string game = fixture("game.c");
  must_run({"c++", "-std=c++17", "-x", "c++", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", includes, "-I.",
            game});
  must_run({"cc", "-std=c99", "-pedantic", "-c", "-Wall", "-Wextra", "-Werror", includes, "-I.", game});

  const std::string runtime = build_dir() + "/lib/libgai_runtime.a";
  if (contains(read_file(runtime), "san_init")) GTEST_SKIP() << "this runtime needs a sanitizer's library";
  must_run({"c++", "game.o", "camp.o", "other.o", runtime, "-o", "game"});
  EXPECT_EQ(tool({"./game"}).output, "carry to 6, mood 1, load 2.5, shouts 1, chief 0, wood 77\n");
}

}  // namespace
}  // namespace gai::test
