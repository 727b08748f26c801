// No optimisation may change a bit. GAI_SEEDS=N tries more scripts than the default.
#include <cstdlib>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/process.h"
#include "tests/support/random_blocks.h"
#include "tests/support/temp_folder.h"
#include "tests/unit/equivalence/script_generator.h"

namespace gai::test {
namespace {

uint32_t seed_count() {
  const char* wanted = std::getenv("GAI_SEEDS");
  return wanted == nullptr ? 16 : static_cast<uint32_t>(std::stoul(wanted));
}

class RandomScript : public testing::TestWithParam<uint32_t> {
 protected:
  // The prints, the hash and how many faults there were.
  std::string outcome(const std::string& file, std::vector<std::string> flags,
                      const std::string& vectors = "") const {
    flags.insert(flags.begin(), {"run", file, "--steps", "8", "--hash"});
    const ProcessResult result =
        run_gai(flags, {.folder = folder_.path(), .environment = {"GAI_VECTORS=" + vectors}});
    if (result.output.find("hash ") == std::string::npos) return result.output + result.errors;
    // Only a script gets the compiler's warnings, so of stderr just the count of faults is compared.
    const std::string last_line =
        result.errors.substr(result.errors.rfind('\n', result.errors.size() - 2) + 1);
    return result.output + (last_line.starts_with("and ") ? last_line : "");
  }

  void compare_tiers_and_a_save(const std::string& script) const;

  TempFolder folder_;
};

TEST_P(RandomScript, GivesTheSameBitsOnEveryTierAndThreadCount) {
  const std::string script = random_world(GetParam());
  SCOPED_TRACE(script);
  folder_.write("world.gai", script);
  const std::string unoptimised = outcome("world.gai", {"-O0", "--threads", "1"});
  ASSERT_THAT(unoptimised, testing::HasSubstr("hash "));
  EXPECT_EQ(outcome("world.gai", {"-O2", "--threads", "2"}), unoptimised);

  ASSERT_EQ(run_gai({"build", "world.gai", "-o", "world.so"}, {.folder = folder_.path()}).exit_code, 0);
  EXPECT_EQ(outcome("world.so", {"--threads", "1"}), unoptimised);
  EXPECT_EQ(outcome("world.so", {"--threads", "8"}, "avx2"), unoptimised);
  EXPECT_EQ(outcome("world.so", {"--threads", "2"}, "baseline"), unoptimised);
}

void RandomScript::compare_tiers_and_a_save(const std::string& script) const {
  SCOPED_TRACE(script);
  folder_.write("town.gai", script);
  const auto hash_after = [&](const std::string& file, uint32_t steps, std::vector<std::string> flags,
                              const std::string& vectors = "") {
    flags.insert(flags.begin(), {"run", file, "--steps", std::to_string(steps), "--hash"});
    const ProcessResult result =
        run_gai(flags, {.folder = folder_.path(), .environment = {"GAI_VECTORS=" + vectors}});
    const size_t hash = result.output.rfind("hash ");
    return hash != std::string::npos ? result.output.substr(hash) : result.errors;
  };
  constexpr uint32_t kSteps = 20;
  const std::string unoptimised = hash_after("town.gai", kSteps, {"-O0", "--threads", "1"});
  ASSERT_THAT(unoptimised, testing::StartsWith("hash "));

  ASSERT_EQ(run_gai({"build", "town.gai", "-o", "town.so"}, {.folder = folder_.path()}).exit_code, 0);
  EXPECT_EQ(hash_after("town.so", kSteps, {"--threads", "8"}), unoptimised);
  EXPECT_EQ(hash_after("town.so", kSteps, {"--threads", "1"}, "avx2"), unoptimised);

  // The save falls on another iteration for each seed, and so catches brains in every phase.
  const uint32_t saved_at = 1 + (GetParam() % (kSteps - 1));
  hash_after("town.so", saved_at, {"--threads", "1", "--save", "town.sav"}, "baseline");
  EXPECT_EQ(hash_after("town.gai", kSteps - saved_at, {"-O2", "--threads", "2", "--load", "town.sav"}),
            unoptimised);
}

TEST_P(RandomScript, BrainsGiveTheSameBitsOnEveryTierAndThroughASave) {
  compare_tiers_and_a_save(random_society(GetParam()));
}

TEST_P(RandomScript, BlocksGiveTheSameBitsOnEveryTierAndThroughASave) {
  compare_tiers_and_a_save(random_blocks(GetParam(), 600));
}

TEST_P(RandomScript, CellCodeAgreesWithHostCode) {
  const std::string script = random_twins(GetParam());
  const ProcessResult result = run_gai({"test", "-O2", folder_.write("twins.gai", script)});
  EXPECT_EQ(result.exit_code, 0) << result.output << result.errors << script;
}

TEST(Kernel, WithBranchesLoopsAndEffectsIsVectorised) {
  const TempFolder folder;
  const std::string script = folder.write("herd.gai", R"(
    cell Wolf { var pos: point }
    cell Sheep {
      var pos: point
      var fear = 0.0
      lazy danger = all(Wolf).map(wolf => 1 / (1 + distance(pos, wolf.pos))).sum()
      update {
        if danger > 0.5 { next fear += danger * dt } else { next fear *= 0.9 }
        if fear > 10 { despawn self }
      }
    })");
  const auto code = [&](const char* tier) {
    std::vector<std::string> arguments{"check", script, "--emit", "llvm"};
    if (tier != nullptr) arguments.emplace_back(tier);
    return run_gai(arguments).output;
  };
  EXPECT_THAT(code(nullptr), testing::ContainsRegex("llvm.sqrt.v(16|32)f32"));
  EXPECT_THAT(code("-O0"), testing::Not(testing::HasSubstr(" x float>")));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomScript, testing::Range(0U, seed_count()));

}  // namespace
}  // namespace gai::test
