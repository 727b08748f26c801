// Runs each fuzzer on its seeds, and on the inputs in found/ that once showed a fault.
#include <filesystem>

#include <gtest/gtest.h>

#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace gai::fuzz {
namespace {

class Replay : public testing::TestWithParam<const Fuzzer*> {};

TEST_P(Replay, PassesOnSeedsAndTheirMutants) {
  constexpr size_t kMostSeeds = 16;  // Other tests run all of the scripts.
  const Fuzzer& fuzzer = *GetParam();
  const Inputs seeds = fuzzer.seeds();
  ASSERT_FALSE(seeds.empty());
  Random random;
  for (size_t index = 0; index < seeds.size(); index += (seeds.size() / kMostSeeds) + 1) {
    std::string input = seeds[index];
    EXPECT_NO_THROW(fuzzer.run(input)) << testing::PrintToString(input);
    if (fuzzer.mutate == nullptr) continue;
    fuzzer.mutate(input, random);
    EXPECT_NO_THROW(fuzzer.run(input)) << testing::PrintToString(input);
  }
}

TEST_P(Replay, PassesOnWhatItOnceFound) {
  const std::string folder = test::source_dir() + "/tests/fuzz/found/" + std::string(GetParam()->name);
  if (!std::filesystem::exists(folder)) return;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    EXPECT_NO_THROW(GetParam()->run(test::read_file(file.path().string()))) << file.path();
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzzers, Replay, testing::ValuesIn(kFuzzers),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace gai::fuzz
