// What `gai build` writes for each system, as that system's loader and linker would read it.
#include <tuple>

#include "tests/support/paths.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

class Targets : public Command {
 protected:
  std::string shell(const std::string& script) const {
    const ProcessResult result = run_process(
        {"sh", "-ec", script},
        {.folder = folder.path(),
         .environment = {"GAI=" + gai_executable(), "INCLUDE=" + source_dir() + "/runtime/include"},
         .merge_errors = true});
    EXPECT_EQ(result.exit_code, 0) << script << "\n" << result.output;
    return result.output;
  }

  void build(const std::string& target, const std::string& output) const {
    output_of("build a.gai -O0 --target " + target + " -o " + output);
  }

  const std::string script = folder.write("a.gai", "cell C { var x = 1.0\n update { next x = x % 0.3 } }\n");
};

class Vectors : public Targets {
 protected:
  std::string code_for(const std::string& flags) const {
    folder.write("b.gai", "cell C { var x = 1.0\n update { next x = sqrt(x) + 1 } }\n");
    return shell("$GAI build b.gai -o b.o " + flags + "; llvm-objdump-19 -d b.o");
  }
};

TEST_F(Vectors, CodeForAnyX86HasThreeWidths) {
  for (const std::string system :
       {"linux-gnu", "linux-android", "windows-msvc", "windows-gnu", "apple-macos"}) {
    const std::string code = code_for("--target x86_64-" + system);
    for (const char* part : {"\tsqrtps", "%ymm", "%zmm"}) EXPECT_TRUE(contains(code, part)) << system;
  }
}

TEST_F(Vectors, ANamedCpuGetsItsOwnWidthAlone) {
  const auto widest = [&](const std::string& cpu) -> std::string {
    const std::string code = code_for("--target x86_64-linux-gnu --cpu " + cpu);
    EXPECT_FALSE(contains(code, ".avx")) << cpu;
    if (contains(code, "%zmm")) return "zmm";
    return contains(code, "%ymm") ? "ymm" : "xmm";
  };
  EXPECT_EQ(widest("x86-64-v2"), "xmm");
  EXPECT_EQ(widest("znver3"), "ymm");
  EXPECT_EQ(widest("x86-64-v4"), "zmm");
  EXPECT_EQ(widest("znver4"), "zmm");
}

TEST_F(Vectors, ArmAndTheWebUseTheirs) {
  EXPECT_TRUE(contains(code_for("--target aarch64-linux-gnu"), "fsqrt\tv"));
  EXPECT_TRUE(contains(code_for("--target wasm32-unknown-emscripten"), "f32x4.sqrt"));
}

// The script has no use for each node's cells, so they are put in order only now.
TEST_F(Targets, ASnippetListsTheCellsOfAGraphThatTheScriptNeverDoes) {
  folder.write("b.gai", R"(
    graph line = grid(3, 1)
    cell C { var at: int tracks line; var id: int; update { next at = (at + id) % 3 } }
    setup { for i in 0..9 { spawn C { at: 0, id: i } } })");
  EXPECT_EQ(shell("printf 'step(4)\\nline.cells_at(0).map(c => (c as C)!.id)\\n' | $GAI repl b.gai"),
            "[0, 1, 2, 3, 4, 5, 6, 7, 8]\n");
}

TEST_F(Targets, AnEnvironmentMustFitItsSystem) {
  for (const char* target : {"x86_64-windows-musl", "x86_64-windows-android", "aarch64-linux-msvc",
                             "arm64-apple-macos-simulator", "arm64-apple-ios-gnu", "arm64-apple-ios99999"}) {
    EXPECT_EQ(gai(std::string("build a.gai -o a.o --target ") + target).exit_code, 2) << target;
  }
}

TEST_F(Targets, AppleCodeNamesItsPlatformAndVersion) {
  for (const auto& [target, platform, version] :
       {std::tuple<std::string, std::string, std::string>{"arm64-apple-macos", "macos", "11.0"},
        {"x86_64-apple-darwin", "macos", "11.0"},
        {"arm64-apple-ios17.2", "ios", "17.2"},
        {"arm64-apple-ios-simulator", "iossimulator", "14.0"}}) {
    for (const std::string output : {"a.o", "a.dylib"}) {
      build(target, output);
      const std::string commands = shell("llvm-objdump-19 --macho --private-headers " + output);
      EXPECT_TRUE(contains(commands, "platform " + platform + "\n")) << target;
      EXPECT_TRUE(contains(commands, "minos " + version + "\n")) << target;
    }
  }
}

TEST_F(Targets, AnAndroidLibraryNamesWhatItNeedsAndFitsLargePages) {
  for (const char* target : {"aarch64-linux-android24", "x86_64-linux-android"}) {
    build(target, "liba.so");
    const std::string dynamic = shell("readelf -d liba.so");
    for (const char* entry : {"library: [libc.so]", "library: [libm.so]", "soname: [liba.so]"})
      EXPECT_TRUE(contains(dynamic, entry)) << target;
    EXPECT_EQ(shell("readelf -lW liba.so | awk '$1 == \"LOAD\" { print $NF }' | sort -u"), "0x4000\n");
  }
}

TEST_F(Targets, AMinGwLibraryMayHaveALargeFrame) {
  const std::string build = "$GAI build " + source_dir() + "/tests/fixtures/cross/large_frame.gai -O0";
  EXPECT_TRUE(contains(shell(build + " --target x86_64-windows-gnu -o a.o; llvm-nm-19 a.o"), "___chkstk_ms"));
  shell(build + " --target x86_64-windows-gnu -o a.dll");
}

TEST_F(Targets, CodeHasUnwindTables) {
  build("x86_64-windows-msvc", "a.dll");
  EXPECT_TRUE(contains(shell("llvm-objdump-19 -h a.dll"), ".pdata"));
  build("arm64-apple-macos", "a.dylib");
  EXPECT_TRUE(contains(shell("llvm-objdump-19 -h a.dylib"), "__unwind_info"));
  build("aarch64-linux-gnu", "a.so");
  EXPECT_TRUE(contains(shell("readelf -l a.so"), "GNU_EH_FRAME"));
}

TEST_F(Targets, TheHeadersCompileBesideOtherLibrariesNames) {
  folder.write("b.gai", "struct Bag { slots: int, signals: int }\nsignal check(bag: Bag, slots: int)\n");
  folder.write("game.cpp", R"(
    #include <netdb.h>
    #define signals public
    #define slots
    #define emit
    #define check(condition) { if (!(condition)) __builtin_trap(); }
    #include <gai/console.h>
    #include <gai/jit.hpp>
    #include "b.h"
    struct Widget { signals: void changed(); void change() { emit changed(); check(true) } };
  )");
  shell(
      "$GAI build b.gai -O0 -o b.o --header; c++ -std=c++17 -fsyntax-only -Wall -Werror -I$INCLUDE game.cpp");
}

// tests/platforms/csharp compiles and runs what it writes.
TEST_F(Targets, CSharpIsWrittenOnlyWhenItChanges) {
  folder.write("2 camps.gai", "cell Guard { var hit_points = 1\n var guard = 2 }\n");
  const std::string build = "$GAI build 2*.gai -O0 -o b.o --csharp\n";
  shell(build + "touch -d yesterday b.cs; echo '// an edit' >>'2 camps.gai'\n" + build +
        "test b.cs -ot a.gai");
  for (const char* line : {"namespace N2CampsScript {", "public int HitPoints {", "public int Guard_ {"})
    EXPECT_TRUE(contains(folder.read("b.cs"), line));
}

TEST_F(Targets, MakeFollowsARenamedImportInAFolderWithAColon) {
  folder.write("a:b #1/main.gai", "import \"old.gai\"\n");
  folder.write("a:b #1/old.gai", "const A = 1\n");
  folder.write("a:b #1/Makefile",
               "main.o:\n\t$(GAI) build main.gai -O0 -o main.o --depfile main.d\n-include main.d\n");
  shell(R"(cd a:b*
    make; make -q
    mv old.gai new.gai; echo 'import "new.gai"' >main.gai
    make; make -q; grep -q new.gai main.d
    touch -d tomorrow new.gai; ! make -q)");
}

TEST_F(Targets, MakeFollowsImportsInFoldersThatLookLikeItsSyntax) {
  shell(R"(follow() (
      mkdir "$1"; cd "$1"; echo 'import "old.gai"' >main.gai; echo 'const A = 1' >old.gai
      echo "$2" >Makefile; printf '\t$(GAI) build main.gai -O0 -o "$@" --depfile main.d %s\n-include main.d\n' "$3" >>Makefile
      make; make -q
      mv old.gai new.gai; echo 'import "new.gai"' >main.gai
      make; make -q
      touch -d tomorrow new.gai; ! make -q)
    for name in a=b a%b 'a;b' 'a|b'; do follow "$name" main.o: ''; done
    follow c=d%e "all: \$(CURDIR)/main.o
\$(subst %,\%,\$(CURDIR))/main.o:" '--depfile-syntax make')");
}

TEST_F(Targets, ADepfileIsRefusedWhereItCannotNameAFile) {
  for (const std::string name : {"a=b", "a;b"}) {
    folder.write(name + "/main.gai", "");
    const ProcessResult result = gai("build " + name + "/main.gai -O0 -o main.o --depfile main.d");
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_TRUE(contains(result.errors, "a rule cannot name `" + name + "/main.gai`"));
  }
  shell("test ! -e main.o");
  output_of("build a=b/main.gai -O0 -o main.o --depfile main.d --depfile-syntax ninja");
  EXPECT_TRUE(contains(folder.read("main.d"), "/a=b/main.gai\n"));
}

TEST_F(Targets, AnImportLeavesALinkedFolderAsTheSystemDoes) {
  folder.write("real/common.gai", "import \"scripts/part.gai\"\nconst A = B + 1\n");
  folder.write("real/scripts/part.gai", "const B = 6\n");
  folder.write("real/scripts/main.gai", "import \"../common.gai\"\nimport \"part.gai\"\n");
  EXPECT_EQ(shell("ln -s real/scripts link; $GAI run link/main.gai --eval A"), "7\n");
  EXPECT_EQ(shell("$GAI run \"$PWD/link/main.gai\" --eval A"), "7\n");
  EXPECT_TRUE(contains(gai("run link/main.gai --confine link").errors, "outside the folder"));
}

TEST_F(Targets, AnOutputIsWrittenThroughALinkToNothing) {
  shell(R"(mkdir links kept; ln -s ../kept/a.sav links/b; ln -s b links/a.sav; ln -s ../kept/a.so links/a.so
    $GAI run a.gai --save links/a.sav; $GAI build a.gai -O0 -o links/a.so
    test -L links/a.sav -a -L links/b -a -L links/a.so
    $GAI run kept/a.so --load kept/a.sav)");
  EXPECT_TRUE(contains(shell("ln -s c.sav c.sav; ! $GAI run a.gai --save c.sav"), "links form a circle"));
}

TEST_F(Targets, JunitHoldsOnlyWhatXmlAllows) {
  folder.write("caf\xE9 \uFFFF é.gai", "test \"a\" { expect true }\n");
  shell("$GAI test caf* --junit out.xml");
  EXPECT_TRUE(contains(folder.read("out.xml"), "name=\"caf? ? é.gai\""));
}

TEST_F(Targets, WatchBuildsEachEditAndRepeatsAFailedWrite) {
  folder.write("w.gai", "import \"pace.gai\"\nsetup { print(PACE) }\n");
  folder.write("pace.gai", "const PACE = 1\n");
  const std::string log = shell(R"(mkdir out
    timeout --foreground 100 $GAI build w.gai -O0 -o out/w.so --watch 2>log & builder=$!
    await() { timeout 60 sh -c "until test \$(grep -c '$1' log) = $2; do sleep 0.05; done"; }
    await '^built' 1; $GAI run out/w.so --steps 0 | head -n 1
    echo 'const PACE = oops' >pace.gai; await 'stays as it is' 1; $GAI run out/w.so --steps 0 | head -n 1
    rm -r out; echo 'const PACE = 2' >pace.gai; await 'trying again' 1
    mkdir out; await '^built' 2; $GAI run out/w.so --steps 0 | head -n 1
    kill $builder; wait $builder; ls -A out)");
  EXPECT_EQ(log, "1\n1\n2\nw.so\n");
  EXPECT_TRUE(contains(folder.read("log"), "pace.gai:1:14: error"));
  EXPECT_EQ(gai("build none.gai -o a.so --watch").exit_code, 1);
  EXPECT_EQ(gai("build w.gai -o a.o --watch --cpu banana").exit_code, 2);
}

}  // namespace
}  // namespace gai::test
