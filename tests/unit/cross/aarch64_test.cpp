// Builds the runtime and scripts for AArch64, runs them under QEMU, and compares with the JIT on this
// machine.
#include <filesystem>

#include <gtest/gtest.h>

#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

constexpr const char* kSteps = "150";

class Aarch64 : public testing::Test {
 protected:
  ProcessResult run(const std::vector<std::string>& command) const {
    return run_process(command, {.folder = folder.path(), .merge_errors = true, .timeout_seconds = 900});
  }

  std::string output_of(const std::vector<std::string>& command) const {
    const ProcessResult result = run(command);
    EXPECT_EQ(result.exit_code, 0) << command[0] << "\n" << result.output;
    return result.output;
  }

  // It is built inside the checkout, where ccache can tell that the runtime is the same as in another.
  void build_player() const {
    const std::string build = build_dir() + "/cross";
    std::filesystem::remove_all(build);
    output_of({"cmake", "-S", fixture, "-B", build, "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Linux",
               "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
               "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
               // The quickest build in which g++ would fuse multiplies and adds, if the runtime let it.
               "-DCMAKE_CXX_FLAGS=-O1 -fexpensive-optimizations -ffast-math -fno-rtti",
               "-DGAI_EXECUTABLE=" + gai_executable()});
    output_of({"cmake", "--build", build});
    output_of({"cp", build + "/player", "."});
  }

  std::string hash_here(const std::string& script) const {
    const std::string output = output_of({gai_executable(), "run", script, "--steps", kSteps, "--hash"});
    return output.substr(output.rfind("hash "));
  }

  // Of the script that is linked into the player, or of a library.
  std::string hash_there(const std::string& library = "") const {
    std::vector<std::string> command = {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./player", kSteps};
    if (!library.empty()) command.push_back(library);
    return output_of(command);
  }

  const std::string fixture = source_dir() + "/tests/fixtures/cross";
  TempFolder folder;
};

// It is one test because building the runtime takes most of its time.
TEST_F(Aarch64, GivesTheSameHashesAsThisMachine) {
  for (const char* tool : {"aarch64-linux-gnu-g++", "qemu-aarch64"}) {
    if (run({tool, "--version"}).exit_code != 0) GTEST_SKIP() << tool << " is not installed";
  }
  build_player();
  ASSERT_FALSE(HasFailure());
  EXPECT_EQ(hash_there(), hash_here(fixture + "/everything.gai"));

  for (const char* example : {"flock.gai", "village.gai", "farm/beekeeping.gai"}) {
    const std::string script = source_dir() + "/examples/" + example;
    output_of({gai_executable(), "build", script, "--target", "aarch64-linux-gnu", "-o", "example.so"});
    EXPECT_EQ(hash_there("./example.so"), hash_here(script)) << example;
  }
}

}  // namespace
}  // namespace gai::test
