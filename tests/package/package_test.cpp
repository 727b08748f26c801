// Builds game/, outside the checkout, in each way that a game can get GAI.
#include <filesystem>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>

#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPlayed = "walked 3 of 4\n";

class Package : public testing::Test {
 protected:
  Package() {
    fs::copy(source_dir() + "/tests/package/game", folder.path("game"), fs::copy_options::recursive);
  }

  ProcessResult attempt(const std::string& script) const {
    return run_process({"sh", "-ec", script},
                       {.folder = folder.path(),
                        .environment = {"SOURCE=" + source_dir(), "BUILD=" + build_dir(),
                                        "GAI=" + gai_executable(), "CCACHE_BASEDIR=" + folder.path()},
                        .merge_errors = true,
                        .timeout_seconds = 900});
  }

  // The output of shell commands that must succeed.
  std::string shell(const std::string& script) const {
    const ProcessResult result = attempt(script);
    if (result.exit_code != 0) throw std::runtime_error(script + "\n" + result.output);
    return result.output;
  }

  // The prefix is moved, as that of an unpacked tarball is.
  void install() const { shell("cmake --install \"$BUILD\" --prefix first; mv first prefix"); }

  void expect_rebuilds_after_edits() const {
    EXPECT_THAT(shell("cmake --build out"), Not(HasSubstr("Building")));

    folder.write("game/scripts/guard pace.gai", "const PACE = 5\n");
    EXPECT_THAT(shell("cmake --build out"), Not(HasSubstr("main.c")));
    EXPECT_EQ(shell("out/shipped"), "walked 15 of 4\n");

    folder.write("game/scripts/yard.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    shell("cmake --build out");
    EXPECT_EQ(shell("out/shipped"), "walked 15 of 2\n");
    EXPECT_EQ(shell("out/loading"), "walked 15 of 2\n");
  }

  TempFolder folder;
};

TEST_F(Package, AGameBuildsWithFindPackage) {
  install();
  shell("cmake -S game -B out -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"; cmake --build out");
  for (const char* game : {"out/shipped", "out/loading", "out/compiling", "out/sharing", "out/sharing_jit"})
    EXPECT_EQ(shell(game), kPlayed) << game;
  EXPECT_THAT(folder.read("out/shipped"), Not(HasSubstr(folder.path("game/scripts"))));
  expect_rebuilds_after_edits();

  folder.write("game/scripts/guard pace.gai", "const PACE = fast\n");
  const ProcessResult broken = attempt("cmake --build out");
  EXPECT_NE(broken.exit_code, 0);
  EXPECT_THAT(broken.output, HasSubstr("guard pace.gai:1:14: error"));
}

TEST_F(Package, OnlyTheJitNeedsTheCompilersLibraries) {
  install();
  const std::string configure =
      "cmake -S game -B out -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON";
  shell(configure + "; cmake --build out");
  EXPECT_EQ(shell("out/shipped"), kPlayed);
  EXPECT_FALSE(fs::exists(folder.path("out/compiling")));
  EXPECT_THAT(attempt(configure + " -DGAI_COMPONENTS=jit").output,
              HasSubstr("The component jit needs oneTBB."));
}

TEST_F(Package, AGameBuildsWithPkgConfig) {
  install();
  const std::string search =
      "export PKG_CONFIG_PATH=\"$(dirname \"$(find \"$PWD/prefix\" -name gai.pc)\"):$PKG_CONFIG_PATH\"\n";
  shell(search + R"sh(
    "$(pkg-config --variable=bindir gai)/gai" build game/scripts/patrol.gai -o patrol.o --symbol patrol --header
    cc -std=c99 -I. game/main.c patrol.o $(pkg-config --cflags --libs gai) -o shipped
    cc -std=c99 -I. -DSCRIPT='"game/scripts/patrol.gai"' game/main.c $(pkg-config --cflags --libs gai-jit) -o jit
  )sh");
  EXPECT_EQ(shell("./shipped"), kPlayed);
  EXPECT_EQ(shell("./jit"), kPlayed);
}

TEST_F(Package, APlugInCompilesScriptsAndTracesThroughThem) {
  install();
  folder.write("look.gai", "extern fn look() -> int\nsetup { print(look() + 1) }\n");
  folder.write("host.c",
               "int trace_script(const char*);\nint main(int n, char** v) { return trace_script(v[1]); }");
  shell(R"sh(
    export PKG_CONFIG_PATH="$(dirname "$(find "$PWD/prefix" -name gai.pc)"):$PKG_CONFIG_PATH"
    cc -shared -fPIC -Wl,-Bsymbolic game/tracer.c $(pkg-config --cflags --libs gai-jit) -o plug_in.so
    cc host.c ./plug_in.so -o host
    "$GAI" build look.gai -o look.so
  )sh");
  EXPECT_EQ(shell("./host look.gai; ./host look.so"), "whole trace\nwhole trace\n");
}

TEST_F(Package, AGameServesTheInspectorWithoutTheCompiler) {
  install();
  shell(R"sh(
    "$GAI" build "$SOURCE/tests/inspector/yard.gai" -o yard.so
    cmake -S "$SOURCE/tests/package/served" -B out -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix"; cmake --build out
    export PKG_CONFIG_PATH="$(dirname "$(find "$PWD/prefix" -name gai.pc)"):$PKG_CONFIG_PATH"
    cc -std=c99 "$SOURCE/tests/package/served/main.c" $(pkg-config --cflags --libs gai-live) -o out/configured
  )sh");
  for (const char* game : {"out/linked", "out/sharing", "out/configured"})
    EXPECT_EQ(shell(std::string(game) + " ./yard.so"), "http://127.0.0.1: after 1\n") << game;
  EXPECT_THAT(shell("readelf -d out/linked | grep NEEDED"), Not(HasSubstr("LLVM")));
}

TEST_F(Package, TheSharedLibrariesExportTheApiAndNothingElse) {
  const auto names = [&](const std::string& command) {
    return shell("cd \"$BUILD/lib\"; " + command + " | awk '{ print $3 }' | sort");
  };
  const std::string api = " | grep ' T gai_'";
  EXPECT_EQ(names("nm -D --defined-only libgai_runtime_shared.so"), names("nm libgai_runtime.a" + api));
  EXPECT_EQ(names("nm -D --defined-only libgai_jit_shared.so"),
            names("nm libgai_runtime.a libgai_jit.a" + api));
}

TEST_F(Package, TheRuntimeStandsAloneAndIsSmall) {
  install();
  // An empty game that keeps every function of the runtime.
  shell(R"sh(
    echo 'int main() {}' >empty.cpp
    c++ -s empty.cpp -Wl,--whole-archive "$(find prefix -name libgai_runtime.a)" -Wl,--no-whole-archive -ldl
  )sh");
  EXPECT_LT(fs::file_size(folder.path("a.out")), 2'200'000U);
  const std::string needed = shell("readelf -d a.out | grep NEEDED");
  for (const char* library : {"LLVM", "antlr", "civetweb", "fmt", "tbb"})
    EXPECT_THAT(needed, Not(HasSubstr(library)));
}

TEST_F(Package, AGameFetchesTheRuntimeAloneFromGit) {
  // The compiler's folders are left out of the repository, which shows that the runtime uses nothing of them.
  shell(R"sh(
    mkdir gai; cd gai
    cp -R "$SOURCE/CMakeLists.txt" "$SOURCE/cmake" "$SOURCE/runtime" .
    rm -rf runtime/inspector/node_modules
    export GIT_CONFIG_GLOBAL=/dev/null
    unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    git init -q -b main; git add .; git -c user.name=test -c user.email=test commit -q -m Runtime
    cd ..
    cmake -S game -B out -G 'Unix Makefiles' -DGAI_URL="file://$PWD/gai" -DGAI_EXECUTABLE="$GAI" \
      -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    cmake --build out
  )sh");
  EXPECT_EQ(shell("out/shipped"), kPlayed);
  for (const char* search : {"LLVM", "ANTLR", "fmt_DIR", "TBB"}) {
    EXPECT_THAT(folder.read("out/CMakeCache.txt"), Not(HasSubstr(std::string("\n") + search)));
  }
  expect_rebuilds_after_edits();
}

TEST_F(Package, TheTarballsCommandHasItsStandardLibrary) {
  shell("cpack --config \"$BUILD/CPackConfig.cmake\" -G TGZ -B packages; tar xf packages/gai-*.tar.gz");
  EXPECT_EQ(shell("gai-*/bin/gai run game/scripts/patrol.gai --eval 'stance(90)'"), "Stance.ally\n");
}

TEST_F(Package, TheDebNamesWhatItNeeds) {
  if (attempt("command -v dpkg-shlibdeps").exit_code != 0) GTEST_SKIP() << "this system does not use dpkg";
  shell(
      "cpack --config \"$BUILD/CPackConfig.cmake\" -G DEB -B packages; dpkg-deb -x packages/gai_*.deb root");
  EXPECT_THAT(shell("dpkg-deb -f packages/gai_*.deb Depends"), HasSubstr("libstdc++6"));
  shell("cmake -S game -B out -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/root/usr\"; cmake --build out -t shipped");
  EXPECT_EQ(shell("out/shipped"), kPlayed);
}

}  // namespace
}  // namespace gai::test
