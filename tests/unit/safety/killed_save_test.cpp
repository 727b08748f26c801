// A limit on the size of files has the system kill a process in the middle of its write, at a byte of our
// choice.
#include <csignal>
#include <filesystem>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/api/scripts.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

constexpr const char* kScript =
    "cell A { var n = 0; update { next n += 1 } }; setup { for i in 0..5000 { spawn A { } } }";

using KilledWhileSaving = Command;

TEST_F(KilledWhileSaving, TheCommandLeavesTheOldSave) {
  folder.write("a.gai", kScript);
  output_of("run -O0 --steps 3 --hash --save a.sav a.gai");
  const std::string old = folder.read("a.sav");
  const ProcessResult killed = run_process(
      {"sh", "-c", R"(ulimit -c 0; ulimit -f 20; exec "$0" run -O0 --load a.sav --save a.sav a.gai)",
       gai_executable()},
      {.folder = folder.path()});
  EXPECT_EQ(killed.exit_code, 128 + SIGXFSZ);
  EXPECT_EQ(find_files(folder.path(), ".tmp").size(), 1U);
  EXPECT_TRUE(folder.read("a.sav") == old);
  EXPECT_EQ(output_of("run -O0 --steps 1 --load a.sav --save a.sav --eval iteration a.gai"), "4\n");
}

void save_and_die(World& world, const std::string& path, rlim_t bytes) {
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, [](int /*signal*/) { std::raise(SIGKILL); });
  gai_world_save_file(world.get(), path.c_str());
}

TEST_F(KilledWhileSaving, AGameLeavesTheOldSave) {
  World world = started(module_of(kScript));
  const std::string path = folder.path("a.sav");
  world.save_file(path.c_str());
  const std::string old = world.save();
  world.step(0.1F);
  for (const size_t bytes : {size_t{0}, size_t{1}, old.size() / 2, old.size() - 1}) {
    EXPECT_EXIT(save_and_die(world, path, bytes), testing::KilledBySignal(SIGKILL), "");
    EXPECT_TRUE(read_file(path) == old) << "at byte " << bytes;
  }
  world.load_file(path.c_str());
  EXPECT_EQ(world.iteration(), 0);
}

}  // namespace
}  // namespace gai::test
