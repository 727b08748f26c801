// A script reaches no symbol of the process, and no file that the host does not allow.
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "tests/support/paths.h"
#include "tests/unit/api/scripts.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

namespace fs = std::filesystem;

class Reach : public Command {
 protected:
  Reach() {
    folder.write("secret.gai", "const SECRET = 1");
    folder.write("mod-2/secret.gai", "const SECRET = 1");
    folder.write("secret.map", "height 1\nwidth 1\nmap\n.");
    folder.write("mod/lib/open.gai", "const OPEN = 1");
    fs::create_symlink("../secret.gai", folder.path("mod/out.gai"));
    fs::create_symlink("../secret.map", folder.path("mod/out.map"));
    fs::create_directory_symlink("..", folder.path("mod/up"));
    fs::create_symlink("lib/open.gai", folder.path("mod/in.gai"));
    fs::create_symlink("loop.gai", folder.path("mod/loop.gai"));
    fs::create_directory_symlink("mod", folder.path("alias"));
  }

  std::string report(const std::string& script, const std::string& confined_to = "mod") const {
    const std::string path = folder.write("mod/main.gai", script);
    const std::string root = folder.path(confined_to);
    gai_program_def def = gai_default_program_def();
    def.path = path.c_str();
    def.folder = confined_to.empty() ? nullptr : root.c_str();
    return Program(def).report();
  }
};

std::string importing(const std::string& path) { return "import \"" + path + "\"\n"; }

TEST_F(Reach, AFolderAdmitsWhatIsInIt) {
  for (const std::string& path : std::vector<std::string>{"lib/open.gai", "in.gai", "../mod/lib/open.gai",
                                                          "up/mod/in.gai", folder.path("mod/in.gai")}) {
    for (const char* root : {"mod", "mod/", "alias"})
      EXPECT_EQ(report(importing(path) + "const A = OPEN", root), "") << path;
  }
  EXPECT_TRUE(contains(report(importing("missing.gai")), "No such file"));
  EXPECT_TRUE(contains(report(importing("loop.gai")), "cannot read `loop.gai`"));
}

TEST_F(Reach, AFolderRefusesEveryWayOut) {
  for (const std::string& path :
       std::vector<std::string>{"../secret.gai", "lib/../../secret.gai", folder.path("secret.gai"), "out.gai",
                                "up/secret.gai", "../mod-2/secret.gai"}) {
    EXPECT_EQ(report(importing(path), ""), "") << path;
    EXPECT_TRUE(contains(report(importing(path)), "outside the folder"));
  }
  for (const std::string path : {"../secret.map", "out.map"}) {
    EXPECT_TRUE(contains(report("graph g = load_map(\"" + path + "\")"), "outside the folder"));
    EXPECT_TRUE(contains(report("const T: int = load_json(\"" + path + "\")"), "outside the folder"));
  }
  // Whether there is such a file is none of its business either.
  for (const char* path : {"../missing.gai", "up/missing.gai"})
    EXPECT_TRUE(contains(report(importing(path)), "outside the folder"));
  EXPECT_THROW(report("", "mod/lib"), Error);
  EXPECT_THROW(report("", "missing"), Error);
}

TEST_F(Reach, EachCommandCanBeConfined) {
  folder.write("mod/good.gai", importing("in.gai") + "test \"t\" { }");
  folder.write("mod/bad.gai", importing("out.gai"));
  for (const std::string command :
       {"run", "run --watch --steps 1", "test", "check", "repl", "build -o out.o"}) {
    output_of(command + " -O0 --confine mod mod/good.gai");
    const ProcessResult result = gai(command + " -O0 --confine mod mod/bad.gai");
    EXPECT_EQ(result.exit_code, 1) << command;
    EXPECT_TRUE(contains(result.output + result.errors, "outside the folder")) << command;
  }
  const ProcessResult typed =
      run_gai({"repl", "--confine", "mod"}, {.folder = folder.path(), .input = importing("secret.gai")});
  EXPECT_TRUE(contains(typed.output + typed.errors, "outside the folder"));
  EXPECT_EQ(gai("run --confine missing mod/good.gai").exit_code, 2);
}

TEST_F(Reach, PipesAndHugeFilesAreNotRead) {
  ASSERT_EQ(mkfifo(folder.path("mod/pipe").c_str(), 0600), 0);
  fs::resize_file(folder.write("mod/huge", ""), uintmax_t{1} << 34);
  for (const char* root : {"mod", ""}) {
    EXPECT_TRUE(contains(report(importing("pipe"), root), "Not a regular file"));
    EXPECT_TRUE(contains(report("graph g = load_map(\"pipe\")", root), "Not a regular file"));
    EXPECT_TRUE(contains(report(importing("huge"), root), "larger than 64 MiB"));
  }
  EXPECT_TRUE(contains(report(importing("/dev/null"), ""), "Not a regular file"));
}

TEST_F(Reach, TheUserMayPipeAScriptIn) {
  const ProcessResult result =
      run_process({"sh", "-c", R"(echo 'const A = 7' | "$0" run -O0 --eval A /dev/stdin)", gai_executable()});
  EXPECT_EQ(result.output, "7\n") << result.errors;
}

TEST_F(Reach, NoNameInAScriptIsASymbol) {
  folder.write("names.gai", R"(
    extern fn system(command: string) -> int
    extern fn getpid() -> int = -7
    fn memcpy(n: int) -> int = if n == 0 { 1 } else { memcpy(n - 1) }
    fn malloc(n: int) -> int = n + 2
    fn fmodf(n: float) -> float = 3
    fn gai_step() -> int = 4
    global gai_module_table = 5.5
    cell memset {
      var list = [1, 2]
      update { next list += list; print(getpid(), memcpy(3), malloc(0), fmodf(0), gai_step(), gai_module_table % 2) }
    }
    cell Shell { update { print(system("touch reached")) } }
    setup { spawn memset { }; spawn Shell { } })");
  output_of("build names.gai -o names.so");
  for (const std::string what : {"-O2 names.gai", "-O0 names.gai", "./names.so"}) {
    const ProcessResult result = gai("run --steps 1 " + what);
    EXPECT_TRUE(contains(result.output, "-7 1 2 3 4 1.5\n"));
    EXPECT_TRUE(contains(result.errors, "the host has not bound it"));
  }
  EXPECT_FALSE(fs::exists(folder.path("reached")));

  const auto symbols = [&](const char* which) {
    return run_process({"nm", "--dynamic", "--format=just-symbols", which, folder.path("names.so")}).output;
  };
  EXPECT_EQ(symbols("--defined-only"), "gai_module_table\n");
  EXPECT_THAT(symbols("--undefined-only"), testing::Not(testing::ContainsRegex("system|getpid|malloc|gai")));
}

TEST_F(Reach, ABuiltModuleWithAHugeFrameIsRefused) {
  std::string script = "struct Big { ";
  for (int i = 0; i < 100; ++i) script += "f" + std::to_string(i) + ": int = 0, ";
  script += "}\nsignal s(big: Big)\nsetup { let big = Big { }\n";
  for (int i = 0; i < 250; ++i) script += "emit s(big)\n";
  gai_emit_def emit = gai_default_emit_def();
  emit.tier = GAI_TIER_UNOPTIMISED;
  Program program = program_of((script + "}").c_str());
  folder.write("huge.o", std::string(program.emit(emit)));
  ASSERT_EQ(run_process({"cc", "-shared", folder.path("huge.o"), "-o", folder.path("huge.so")}).errors, "");

  const Module module = Module::from_library(folder.path("huge.so").c_str());
  gai_world* refused = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_world_create(module.get(), nullptr, &refused, &error), GAI_ERROR_LIMIT);
  EXPECT_THAT(error.message, testing::HasSubstr("bytes of stack"));
  gai_world_def roomy = gai_default_world_def();
  roomy.limits.stack_bytes = 1 << 20;
  EXPECT_EQ(started(module, roomy).events().size(), 250U);
}

}  // namespace
}  // namespace gai::test
