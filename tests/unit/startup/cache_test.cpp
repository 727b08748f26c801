// The cache of machine code on the disk.
#include <filesystem>
#include <future>
#include <map>

#include <fcntl.h>
#include <sys/stat.h>

#include "compiler/link/disk_cache.h"
#include "gai/jit.hpp"
#include "tests/support/files.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

namespace fs = std::filesystem;

// The inode of each entry. An entry that is written again gets another.
using Entries = std::map<std::string, ino_t>;

Entries entries_in(const std::string& folder) {
  Entries entries;
  std::error_code missing;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, missing)) {
    struct stat status{};
    stat(file.path().c_str(), &status);
    if (file.path().filename().string().starts_with("llvmcache-")) entries[file.path()] = status.st_ino;
  }
  return entries;
}

class Cache : public testing::Test {
 protected:
  Cache() { folder_.write("a.gai", "global n = 7\nsetup { print(n * 6) }"); }

  ProcessResult gai(const std::string& arguments, const std::string& variable = "GAI_CACHE=") const {
    return run_gai(split_arguments(arguments),
                   {.folder = folder_.path(),
                    .environment = {"GAI_CACHE=", "XDG_CACHE_HOME=" + folder_.path("cache"), variable},
                    .merge_errors = true});
  }
  std::string run(const std::string& variable = "GAI_CACHE=") const {
    return gai("run a.gai --steps 0 --eval 0", variable).output;
  }
  Entries entries() const { return entries_in(folder_.path("cache/gai/code")); }

  TempFolder folder_;
};

TEST_F(Cache, ServesTheSecondStartWithTheSameWarnings) {
  folder_.write("a.gai", "setup { let half: float = 1 / 2; print([half][3]) }");
  const ProcessResult cold = gai("run a.gai");
  const Entries stored = entries();
  EXPECT_EQ(stored.size(), 1U);
  EXPECT_TRUE(contains(cold.output, "warning"));
  const ProcessResult cached = gai("run a.gai");
  EXPECT_EQ(cached.output, cold.output);
  EXPECT_EQ(cached.exit_code, 1);
  EXPECT_EQ(entries(), stored);
}

TEST_F(Cache, GivesOptimisedCodeToALaterRun) {
  const std::string script =
      "import std.damage\nimport std.threat\ncell C: DamageResponse, ThreatResponse {}\n"
      "cell D: ThreatResponse {}\nspawn C c { pos: point(1, 2) }";
  folder_.write("a.gai", script);
  const ProcessResult cold = gai("run a.gai --hash -O2");
  ASSERT_EQ(cold.exit_code, 0) << cold.output;
  const Entries stored = entries();
  EXPECT_EQ(gai("run a.gai --hash").output, cold.output);
  EXPECT_EQ(entries(), stored);
}

TEST_F(Cache, TellsOptionsApart) {
  folder_.write("a.gai", "test \"one\" { expect true }");
  EXPECT_EQ(gai("run a.gai --steps 0").exit_code, 0);
  EXPECT_EQ(gai("test a.gai").output, "ok    one\n1 passed\n");
  EXPECT_EQ(gai("run a.gai --steps 0 --eval 1").output, "1\n");
  EXPECT_EQ(gai("run a.gai --steps 0 --eval 2").output, "2\n");
  EXPECT_EQ(gai("run a.gai --steps 0 --eval 2 -O2").output, "2\n");
  EXPECT_EQ(entries().size(), 5U);
}

TEST_F(Cache, NoticesAnEditOfAnyFileThatWasRead) {
  folder_.write("a.gai", R"(
    import "b.gai"
    struct Row { cost: int }
    const ROWS: [Row] = load_table("rows.csv")
    graph ground = load_map("ground.map")
    setup { print([B, ROWS[0].cost, ground.nodes().len()]) })");
  folder_.write("b.gai", "const B = 1");
  folder_.write("rows.csv", "cost\n2\n");
  const std::string header = "type octile\nheight 1\nwidth 3\nmap\n";
  folder_.write("ground.map", header + "...\n");
  EXPECT_EQ(run(), "[1, 2, 3]\n0\n");
  folder_.write("b.gai", "const B = 4");
  EXPECT_EQ(run(), "[4, 2, 3]\n0\n");
  folder_.write("rows.csv", "cost\n5\n");
  EXPECT_EQ(run(), "[4, 5, 3]\n0\n");
  folder_.write("ground.map", header + "..@\n");
  EXPECT_EQ(run(), "[4, 5, 2]\n0\n");
  fs::remove(folder_.path("b.gai"));
  EXPECT_TRUE(contains(run(), "error"));
}

TEST_F(Cache, ReplacesADamagedEntry) {
  run();
  const std::string path = entries().begin()->first;
  const std::string whole = read_file(path);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, 9), whole.substr(0, 999), flipped, whole + "x"}) {
    write_file(path, damaged);
    EXPECT_EQ(run(), "42\n0\n");
    EXPECT_EQ(read_file(path), whole);
  }
}

TEST_F(Cache, IsSharedByProcessesThatStartTogether) {
  std::vector<std::future<std::string>> runs;
  for (int i = 0; i < 6; ++i) runs.push_back(std::async(std::launch::async, [this] { return run(); }));
  for (std::future<std::string>& output : runs) EXPECT_EQ(output.get(), "42\n0\n");
  EXPECT_EQ(entries().size(), 1U);
}

TEST_F(Cache, CanBeTurnedOffOrMoved) {
  EXPECT_EQ(run("GAI_CACHE=off"), "42\n0\n");
  EXPECT_EQ(run("GAI_CACHE_MB=0"), "42\n0\n");
  EXPECT_EQ(run("GAI_CACHE=elsewhere"), "42\n0\n");
  EXPECT_FALSE(fs::exists(folder_.path("cache")));
  EXPECT_EQ(entries_in(folder_.path("elsewhere")).size(), 1U);
  EXPECT_TRUE(contains(run("GAI_CACHE_MB=lots"), "GAI_CACHE_MB takes a whole number"));
}

TEST_F(Cache, IsPassedOverIfItsFolderIsNoUse) {
  EXPECT_EQ(run("GAI_CACHE=a.gai/below"), "42\n0\n");
  fs::create_directory(folder_.path("public"));
  fs::permissions(folder_.path("public"), fs::perms::all);
  EXPECT_EQ(run("GAI_CACHE=public"), "42\n0\n");
  EXPECT_TRUE(fs::is_empty(folder_.path("public")));
}

TEST_F(Cache, ServesAGameOnlyIfItAsks) {
  gai_program_def def = gai_default_program_def();
  EXPECT_EQ(def.cache_folder, nullptr);
  def.text = "global n = 7";
  def.cache_folder = folder_.path().c_str();
  Program(def).jit();
  const Entries stored = entries_in(folder_.path());
  EXPECT_EQ(stored.size(), 1U);
  EXPECT_EQ(Program(def).jit().schema().global_count, 1U);
  EXPECT_EQ(entries_in(folder_.path()), stored);
}

TEST_F(Cache, EvictsWhatWasUsedLongestAgo) {
  const link::DiskCache cache(folder_.path(), 3500);
  const std::string contents(1000, 'x');
  const auto make_all_older = [&] {
    for (const auto& entry : entries_in(folder_.path())) {
      struct stat status{};
      stat(entry.first.c_str(), &status);
      const timespec earlier{.tv_sec = status.st_atime - 60};
      const timespec times[] = {earlier, earlier};
      utimensat(AT_FDCWD, entry.first.c_str(), times, 0);
    }
  };
  for (const uint8_t key : {1, 2, 3}) {
    cache.store({key}, contents);
    make_all_older();
  }
  EXPECT_EQ(cache.find({1}), contents);
  cache.store({4}, contents);
  EXPECT_FALSE(cache.find({2}));
  for (const uint8_t key : {1, 3, 4}) EXPECT_EQ(cache.find({key}), contents);
  EXPECT_TRUE(fs::exists(folder_.path("a.gai")));
}

}  // namespace
}  // namespace gai::test
