// A built module on older x86-64 CPUs, under QEMU, which refuses every instruction that its model lacks.
#include <gtest/gtest.h>

#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

#ifdef __x86_64__

namespace gai::test {
namespace {

TEST(OlderCpus, PickAVersionThatTheyCanRun) {
  if (run_process({"qemu-x86_64", "--version"}).exit_code != 0) GTEST_SKIP() << "QEMU is not installed";
  const TempFolder folder;
  const ProcessOptions there{.folder = folder.path()};
  folder.write("pack.gai", R"(
    cell Wolf {
      var pos = point(random(0.0, 9.0), random(0.0, 9.0))
      var bites = 0
      action bite(other: Wolf) { start { next bites += 1 } }
      choice fight { for other in within(Wolf, pos, 4); weight 1 / (1 + distance(pos, other.pos)); do bite(other) }
      update { next pos += normalize(point(bites, 1) - pos) * dt }
    }
    setup { for i in 0..100 { spawn Wolf {} } })");
  ASSERT_EQ(run_gai({"build", "pack.gai", "-o", "pack.so"}, there).errors, "");
  const std::string symbols = run_process({"nm", "pack.so"}, there).output;
  for (const char* name : {"kernel.Wolf.avx2", "fight.score_best.avx512"})
    EXPECT_NE(symbols.find(name), std::string::npos) << symbols;

  const std::string expected = run_gai({"run", "pack.gai", "-O0", "--steps", "9", "--hash"}, there).output;
  ASSERT_TRUE(expected.starts_with("hash "));
  for (const char* cpu : {"Nehalem", "SandyBridge", "Haswell", "Haswell,-xsave"}) {
    const ProcessResult result = run_process(
        {"qemu-x86_64", "-cpu", cpu, gai_executable(), "run", "pack.so", "--steps", "9", "--hash"}, there);
    EXPECT_EQ(result.output, expected) << cpu << "\n" << result.errors;
  }
}

}  // namespace
}  // namespace gai::test

#endif
