// The watcher, and `gai run --watch`. Every wait is for something that must come, so none depends on speed.
#include <atomic>
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

const gai_update& next_update(Watcher& watcher) {
  const gai_update* update = watcher.poll(120'000);
  if (update == nullptr) throw std::runtime_error("the watcher gave no update");
  return *update;
}

class Watching : public testing::Test {
 protected:
  Watcher watch(const std::string& script, bool optimise = false) {
    const std::string path = folder_.write("main.gai", script);
    const gai_snippet question{"question", "value()"};
    gai_watcher_def def = gai_default_watcher_def();
    def.program.path = path.c_str();
    def.program.snippets = &question;
    def.program.snippet_count = 1;
    def.optimise = optimise;
    return Watcher(def);
  }

  void save_by_renaming(const std::string& name, const std::string& text) const {
    std::filesystem::rename(folder_.write(name + "~", text), folder_.path(name));
  }

  static std::string next_value(Watcher& watcher) {
    const gai_update& update = next_update(watcher);
    if (update.module == nullptr) return update.message;
    World world(update.module);
    world.start();
    return answer(world);
  }

  TempFolder folder_;
};

TEST_F(Watching, GivesEachEditUnoptimisedAndThenOptimised) {
  Watcher watcher = watch("fn value() -> int = 1", true);
  for (const char* script : {"fn value() -> int = 2", "fn value() -> int = 3"}) {
    EXPECT_EQ(next_update(watcher).kind, GAI_UPDATE_EDIT);
    EXPECT_EQ(next_update(watcher).kind, GAI_UPDATE_OPTIMISED);
    EXPECT_EQ(watcher.poll(), nullptr);
    save_by_renaming("main.gai", script);
  }
  EXPECT_EQ(next_value(watcher), "3");
}

TEST_F(Watching, FollowsImportsAndMapsAsTheyComeAndChange) {
  Watcher watcher = watch("import \"part.gai\"");
  EXPECT_THAT(next_value(watcher), testing::HasSubstr("part.gai"));
  save_by_renaming("part.gai", "fn value() -> int = 1");
  EXPECT_EQ(next_value(watcher), "1");

  folder_.write("level.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
  save_by_renaming("part.gai", "graph g = load_map(\"level.map\")\nfn value() -> int = g.nodes().len()");
  EXPECT_EQ(next_value(watcher), "3");
  save_by_renaming("level.map", "type octile\nheight 1\nwidth 3\nmap\n..@\n");
  EXPECT_EQ(next_value(watcher), "2");
}

TEST_F(Watching, FollowsATableAsItIsSaved) {
  folder_.write("units.csv", "name,health\nscout,60\n");
  Watcher watcher = watch(
      "struct Unit { health: int }\nconst UNITS: [Unit] = load_table(\"units.csv\")\n"
      "fn value() -> int = UNITS[0].health");
  EXPECT_EQ(next_value(watcher), "60");
  save_by_renaming("units.csv", "name,health\nscout,lots\n");
  EXPECT_THAT(next_value(watcher), testing::HasSubstr("units.csv:2:7"));
  save_by_renaming("units.csv", "name;health\r\nscout;70\r\n");
  EXPECT_EQ(next_value(watcher), "70");
}

TEST_F(Watching, ReportsAnErrorAndGoesOn) {
  Watcher watcher = watch("fn value() -> int = 1");
  EXPECT_EQ(next_value(watcher), "1");
  save_by_renaming("main.gai", "fn value() -> int = nope");
  const gai_update& error = next_update(watcher);
  EXPECT_EQ(error.kind, GAI_UPDATE_ERROR);
  EXPECT_THAT(error.message, testing::HasSubstr("main.gai:1:21"));
  EXPECT_EQ(gai_program_diagnostics(error.program).error_count, 1U);
  std::filesystem::remove(folder_.path("main.gai"));
  EXPECT_THAT(next_value(watcher), testing::HasSubstr("cannot read"));
  folder_.write("main.gai", "fn value() -> int = 2");
  EXPECT_EQ(next_value(watcher), "2");
}

// The loader plays an editor that empties the file, and writes it a few looks later.
TEST(WatchingALoader, TakesNoFileThatIsBrieflyEmptyForAnEdit) {
  struct Editor {
    std::atomic<int> looks_since_saving = -1;
  } editor;
  gai_watcher_def def = gai_default_watcher_def();
  def.optimise = false;
  def.interval_ms = 1;
  def.program.path = "main.gai";
  def.program.loader.user = &editor;
  def.program.loader.load = [](void* user, const char*) -> gai_file {
    std::atomic<int>& looks = static_cast<Editor*>(user)->looks_since_saving;
    if (looks < 0) return {"cell Old {}", 11};
    return ++looks < 4 ? gai_file{"", 0} : gai_file{"cell New {}", 11};
  };
  Watcher watcher(def);
  next_update(watcher);
  editor.looks_since_saving = 0;
  EXPECT_EQ(gai_module_schema(next_update(watcher).module)->cell_type_count, 1U);
}

TEST_F(Watching, ABuiltLibraryIsLoadedAnewEachTime) {
  const std::string library = folder_.path("game.so");
  const auto build = [&](const std::string& step) {
    const std::string script = "global n = 0\ncell A { update { next n += " + step + " } }\nspawn A a {}";
    const ProcessResult result = run_gai({"build", "-O0", folder_.write("main.gai", script), "-o", library});
    ASSERT_EQ(result.exit_code, 0) << result.errors;
  };
  build("1");
  const Module first = Module::from_library(library.c_str());
  World world = stepped(first, 1);
  gai_watcher_def def = gai_default_watcher_def();
  def.library = library.c_str();
  Watcher watcher(def);
  next_update(watcher);

  build("10");
  world.reload(Module::from_library(library.c_str()));
  advance(world, 1);
  next_update(watcher);
  build("100");
  world.reload(next_update(watcher).module);
  folder_.write("game.so", "overwritten in place");
  advance(world, 1);
  EXPECT_EQ(world.read<int32_t>(first.global("n")), 111);
  EXPECT_EQ(next_update(watcher).kind, GAI_UPDATE_ERROR);
}

TEST_F(Watching, TheCommandReloadsUntilItIsInterruptedAndThenSaves) {
  const std::string script = "cell A { var n = 0; update { next n += 1; print(\"old\") } }\nspawn A a {}";
  folder_.write("main.gai", script);
  folder_.write("broken.gai", "cell A {");
  folder_.write("new.gai", replaced(replaced(script, "old", "new"), "var n", "var m = 5; var n"));
  const char* session = R"sh(
    await() { until grep -q "$1" log; do kill -0 $! || exit 9; sleep 0.02; done; }
    : > log
    "$0" run main.gai --watch --steps 20000 --dt 0.01 --save end.sav --eval "all(A).len()" >> log 2>&1 &
    await old; mv broken.gai main.gai; await "keeps running"; mv new.gai main.gai; await "^new"
    kill $!; wait $!)sh";
  const ProcessResult result =
      run_process({"sh", "-c", session, gai_executable()}, {.folder = folder_.path()});
  const std::string log = folder_.read("log");
  EXPECT_EQ(result.exit_code, 0) << log;
  EXPECT_THAT(log, testing::HasSubstr("main.gai:1:"));
  EXPECT_THAT(log, testing::HasSubstr("note: added `A.m`"));
  EXPECT_THAT(log, testing::EndsWith("new\n1\n"));
  EXPECT_THAT(folder_.read("end.sav"), testing::StartsWith("GAISAVE"));
}

TEST_F(Watching, TheCommandWaitsForAnEndlessLoopToBeMended) {
  const std::string script =
      "cell A { var n = 0.0; update { next n += 1; print(\"old\") } }\nspawn A a { n: 1e6 }";
  folder_.write("main.gai", script);
  folder_.write("endless.gai",
                replaced(script, "next n += 1", "var x = n; while x > 0 { x += 1 }; next n = x"));
  folder_.write("new.gai", replaced(script, "old", "new"));
  const char* session = R"sh(
    await() { until grep -q "$1" log; do kill -0 $! || exit 9; sleep 0.02; done; }
    : > log
    "$0" run main.gai --watch --steps 20000 --dt 0.01 --limit total_steps=100000 --eval "a.n > 1e6" >> log 2>&1 &
    await old; mv endless.gai main.gai; await "waits for the next edit"; mv new.gai main.gai; await "^new"
    kill $!; wait $!)sh";
  const ProcessResult result =
      run_process({"sh", "-c", session, gai_executable()}, {.folder = folder_.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(folder_.read("log"), testing::HasSubstr("new\ntrue\n"));
}

}  // namespace
}  // namespace gai::test
