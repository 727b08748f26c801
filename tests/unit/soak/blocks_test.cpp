// Random `do` blocks and channels, watched in every iteration. GAI_SEEDS=N tries more scripts than the
// default.
#include <cstdlib>
#include <random>

#include <gtest/gtest.h>

#include "gai/jit.hpp"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random_blocks.h"
#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/soak/ledger.h"

namespace gai::test {
namespace {

constexpr float kTick = 0.1F;

uint32_t block_seed_count() {
  const char* wanted = std::getenv("GAI_SEEDS");  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return wanted == nullptr ? 16 : static_cast<uint32_t>(std::stoul(wanted));
}

Module compile_text(std::string text) {
  gai_program_def def = gai_default_program_def();
  def.path = "blocks.gai";
  def.loader = {[](void* user, const char* /*path*/) {
                  const auto& script = *static_cast<std::string*>(user);
                  return gai_file{script.data(), script.size(), nullptr};
                },
                &text};
  return Program(def).jit(GAI_TIER_UNOPTIMISED);
}

class RandomBlocks : public testing::TestWithParam<uint32_t> {
 protected:
  static constexpr int kIterations = 80;

  const std::string script_ = random_blocks(GetParam(), 16);
  const testing::ScopedTrace trace_{__FILE__, __LINE__, script_};
  const Module module_ = compile_text(script_);
};

// Each twin takes another way through every iteration, and goes on from there, so what it loses adds up.
TEST_P(RandomBlocks, GoOnAlikeAfterASaveARollbackOrAReloadInAnyIteration) {
  World world(module_);
  World loaded(module_);
  World rolled_back(module_);
  World reloaded(module_);
  const Module same_code = compile_text(script_);
  for (World* one : {&world, &loaded, &rolled_back, &reloaded}) one->start();
  Snapshot snapshot;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    loaded.load(loaded.save());
    rolled_back.snapshot(snapshot);
    for (int ahead = 0; ahead <= iteration % 3; ++ahead) rolled_back.step(kTick);
    rolled_back.restore(snapshot);
    reloaded.reload(iteration % 2 == 0 ? same_code : module_);

    for (World* one : {&world, &loaded, &rolled_back, &reloaded}) one->step(kTick);
    ASSERT_EQ(loaded.hash(), world.hash()) << "in iteration " << iteration;
    ASSERT_EQ(rolled_back.hash(), world.hash()) << "in iteration " << iteration;
    ASSERT_EQ(reloaded.hash(), world.hash()) << "in iteration " << iteration;
  }
}

TEST_P(RandomBlocks, EndAllThatTheyBegin) {
  ActionLedger actions;
  TokenLedger tokens;
  World world(module_);
  world.bind_action("wave");
  world.bind_action("point_at");
  actions.listen_to(world);
  world.start();
  std::mt19937 random(GetParam());
  for (int iteration = 0; iteration < 2 * kIterations; ++iteration) {
    world.step(kTick);
    for (const gai_fault& fault : world.faults())
      FAIL() << fault.message << " in line " << fault.location.line;
    actions.check(world);
    tokens.check(world);
    check_claims(world);
    ASSERT_FALSE(HasFailure()) << "in iteration " << iteration;

    for (int i = 0; i < 4; ++i)
      tokens.answer_one(world, random(), random() % 6 == 0 ? GAI_ANSWER_FAILED : GAI_ANSWER_DONE);
    if (iteration % 20 == 19) world.despawn(world.cells(module_.cell_type("Hand"))[random() % 8]);
    if (iteration % 7 == 6) world.load(world.save());
  }
  EXPECT_GT(actions.starts(), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomBlocks, testing::Range(0U, block_seed_count()));

TEST(Crew, KeepsSeveralGameActionsOpenAndAllocatesNothingOnceSteady) {
  const Module module = compile_text(read_file(source_dir() + "/tests/fixtures/blocks/crew.gai"));
  CountingAllocator allocator;
  TokenLedger tokens;
  World world(module, allocator.world_def());
  world.bind_action("salute");
  world.start();
  const auto count_allocations = [&](size_t iterations) {
    int64_t count = 0;
    for (size_t done = 0; done < iterations && !testing::Test::HasFailure(); ++done) {
      const int64_t before = allocator.allocations;
      world.step(kTick);
      count += allocator.allocations - before;
      tokens.check(world);
      tokens.answer_one(world, done, GAI_ANSWER_DONE);
    }
    return count;
  };
  EXPECT_GT(count_allocations(2000), 0);
  EXPECT_EQ(count_allocations(1000), 0);
  EXPECT_GT(tokens.most_of_one_cell(), 1U);
}

}  // namespace
}  // namespace gai::test
