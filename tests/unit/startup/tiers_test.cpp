// Worlds that start on unoptimised code and change tier as they run.
#include "compiler/driver/tiers.h"

#include <chrono>
#include <thread>

#include "tests/unit/api/scripts.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

constexpr const char* kHerd = R"(
  cell Sheep {
    var pos: point
    var fear = 0.0
    lazy company = within(Sheep, pos, 2).len()
    action graze { duration 0.3s; finish { next fear += random(0.0, 1.0) } }
    choice eat { consider 0.5; do { graze(); graze() } }
    update { next pos += arrow(random(-1.0, 1.0), company) * dt }
  }
  setup { for i in 0..40 { spawn Sheep { pos: point(i, 0) } } }
  test "steps" {
    step(3)
    print("waits")
    step(20)
    expect all(Sheep).any(sheep => sheep.fear > 0)
  })";

class Tiers : public testing::Test {
 protected:
  // The optimiser's thread may outlast its result by a moment.
  void TearDown() override {
    tiers_.reset();
    while (driver::has_abandoned_optimiser()) std::this_thread::yield();
  }

  void await_optimised_code() const {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
    while (tiers_->module() == unoptimised_ && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }

  std::shared_ptr<Program> program_ = std::make_shared<Program>(program_of(kHerd));
  std::optional<driver::Tiers> tiers_{std::in_place, std::shared_ptr<gai_program>(program_, program_->get()),
                                      gai_default_world_def().limits};
  gai_module* const unoptimised_ = tiers_->module();
  World plain_ = started(module_of(kHerd));
};

TEST_F(Tiers, ChangeBetweenStepsAndKeepTheHash) {
  World world(unoptimised_, gai_default_world_def());
  tiers_->follow(*world.get());
  world.start();
  for (int step = 0; step < 20; ++step) {
    if (step == 4) await_optimised_code();
    world.step(0.1F);
    plain_.step(0.1F);
    ASSERT_EQ(world.hash(), plain_.hash()) << step;
  }
  EXPECT_NE(gai_world_module(world.get()), unoptimised_);
}

TEST_F(Tiers, ChangeInTheMiddleOfATest) {
  const std::function<void()> wait = [this] { await_optimised_code(); };
  gai_world_def def = gai_default_world_def();
  def.on_print = [](void* user, const gai_print*) { (*static_cast<const std::function<void()>*>(user))(); };
  def.user = const_cast<std::function<void()>*>(&wait);
  World world(unoptimised_, def);
  tiers_->follow(*world.get());
  world.start();
  ASSERT_EQ(gai_run_test(world.get(), 0), GAI_OK);
  ASSERT_EQ(gai_run_test(plain_.get(), 0), GAI_OK);
  EXPECT_NE(gai_world_module(world.get()), unoptimised_);
  EXPECT_EQ(world.hash(), plain_.hash());
}

TEST_F(Tiers, StartNoOptimiserForAWorldThatDoesNotStep) {
  World world(unoptimised_, gai_default_world_def());
  tiers_->follow(*world.get());
  world.start();
  EXPECT_FALSE(driver::has_abandoned_optimiser());
}

using TieredCommand = Command;

TEST_F(TieredCommand, GivesOneHashWhereverTheRunEnds) {
  folder.write("a.gai", kHerd);
  // These end before the optimiser starts, about while it runs, and after it.
  for (const std::string steps : {"5", "4000", "30000"}) {
    const std::string run = "run a.gai --hash --threads 1 --steps " + steps;
    EXPECT_EQ(output_of(run), output_of(run + " -O2")) << steps;
  }
}

TEST_F(TieredCommand, EndsAWatchedRunWhileItsOptimiserWorks) {
  folder.write("a.gai", kHerd);
  const std::string run = "run a.gai --hash --dt 0.001 --steps 3";
  EXPECT_EQ(output_of(run + " --watch"), output_of(run));
}

TEST_F(TieredCommand, RecursesAsDeeplyAsOptimisedCode) {
  std::string script = "fn down(n: int) -> int {\n  if n == 0 { return 0 }\n  var sum = down(n - 1)\n";
  for (int i = 0; i < 100; ++i) script += "  if n > " + std::to_string(i) + " { var one = 1; sum += one }\n";
  folder.write("a.gai",
               script + "  sum\n}\ncell C { var x = 0; update { next x = down(20000) } }\nspawn C c {}\n");
  EXPECT_EQ(output_of("run a.gai --steps 1 --limit recursion_depth=30000 --eval c.x"), "1995050\n");
}

TEST_F(TieredCommand, CallsTheRightOneOfManyTypes) {
  std::string script =
      "behaviour B { var n = 0; const K = 0; lazy twice = 2 * K; fn plus(x: int) = K + n + x }\n";
  for (int i = 1; i <= 12; ++i) {
    const std::string n = std::to_string(i);
    script += "cell Other" + n + " {}\ncell C" + n + ": B { override const K = " + n + " }\nspawn C" + n +
              " c" + n + " { n: 100 }\n";
  }
  folder.write("a.gai",
               script + "cell Asker { result got = all(B).map(b => b.plus(b.twice)) }\nspawn Asker asker {}");
  for (const std::string tier : {"-O0", "-O2"}) {
    EXPECT_EQ(output_of("run a.gai --steps 1 --eval asker.got " + tier),
              "[103, 106, 109, 112, 115, 118, 121, 124, 127, 130, 133, 136]\n");
  }
}

}  // namespace
}  // namespace gai::test
