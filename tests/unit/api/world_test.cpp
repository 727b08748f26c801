// A world's life, its output, and the hooks for memory and threads.
#include <cmath>
#include <new>
#include <set>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

const Module& crowd() {
  static const Module module = module_of(R"(
    global total = 0.0
    signal counted(n: int)
    cell Walker {
      var x = 0.0
      var trail: [int] = []
      update { next x += random(); next total += x; next trail = [iteration] }
    }
    cell Clock { update { emit counted(iteration); print("tick", iteration) } }
    setup { spawn Clock { }; for i in 0..5000 { spawn Walker { } } })");
  return module;
}

uint64_t crowd_hash(const gai_world_def& def) {
  World world = started(crowd(), def);
  for (int i = 0; i < 5; ++i) world.step(0.1F);
  return world.hash();
}

// Counts what it gives out, and fails once `allowed` blocks have been asked for.
struct Heap {
  size_t allowed = SIZE_MAX;
  size_t asked = 0;
  size_t bytes = 0;

  gai_world_def def() {
    gai_world_def def = gai_default_world_def();
    def.allocator.user = this;
    def.allocator.allocate = [](void* user, size_t size, size_t alignment) -> void* {
      Heap& heap = *static_cast<Heap*>(user);
      if (heap.asked++ >= heap.allowed) return nullptr;
      heap.bytes += size;
      return operator new(size, std::align_val_t{alignment});
    };
    def.allocator.free = [](void* user, void* block, size_t size, size_t alignment) {
      static_cast<Heap*>(user)->bytes -= size;
      operator delete(block, std::align_val_t{alignment});
    };
    return def;
  }
};

TEST(World, BlamesTheSendThatCannotLand) {
  gai_world_def def = gai_default_world_def();
  def.limits.signals = 1;
  const Module module = module_of(R"(signal ping
    cell Bat {
      update {
        send ping to self
        send ping to self
      }
    }
    spawn Bat bat { })");
  World world = started(module, def);
  world.step(0.1F);
  const gai_faults faults = gai_world_faults(world.get());
  ASSERT_EQ(faults.count, 1U);
  EXPECT_EQ(faults.items[0].location.line, 5U);
}

TEST(World, IsStartedOnceBeforeItSteps) {
  World world(crowd());
  EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_ERROR_STATE);
  EXPECT_STREQ(gai_world_error(world.get()), "the world has not been started: call gai_world_start first");
  world.start();
  EXPECT_EQ(gai_world_start(world.get()), GAI_ERROR_STATE);
  EXPECT_EQ(gai_step(world.get(), NAN), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_step(world.get(), -1), GAI_ERROR_ARGUMENT);
  world.step(0.25F);
  EXPECT_EQ(world.iteration(), 1);
  EXPECT_EQ(world.time(), 250'000);
}

TEST(World, ThatFailedToStartRefusesAllElse) {
  const World world(module_of("fn zero() -> int = 0\nglobal g = 1 / zero()"));
  EXPECT_EQ(gai_world_start(world.get()), GAI_ERROR_FAULT);
  EXPECT_EQ(gai_world_failure(world.get())->location.line, 2U);
  EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_ERROR_STATE);
  EXPECT_EQ(gai_world_failure(world.get()), nullptr);
}

TEST(World, NullIsAnErrorAndNoCrash) {
  gai_world* world = nullptr;
  EXPECT_EQ(gai_step(nullptr, 0.1F), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_world_create(nullptr, nullptr, &world, nullptr), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_world_events(nullptr).count, 0U);
  EXPECT_EQ(gai_world_hash(started(crowd()).get(), nullptr), GAI_ERROR_ARGUMENT);
}

TEST(World, OutputIsThatOfTheLatestStepAndSurvivesChanges) {
  World world = started(crowd());
  world.step(0.1F);
  world.step(0.1F);
  for (const gai_cell cell : world.cells()) world.despawn(cell);
  ASSERT_EQ(world.events().size(), 1U);
  EXPECT_EQ(world.events()[0].signal.id, crowd().signal("counted").id);
  EXPECT_EQ(*static_cast<const int32_t*>(world.events()[0].arguments.data), 1);
  ASSERT_EQ(world.prints().size(), 1U);
  EXPECT_STREQ(world.prints()[0].text, "tick 1");
}

TEST(World, AFaultIsReportedAndTheStepGoesOn) {
  World world = started(module_of("cell C { var n = 0; update { next n = 1 / n } }\nspawn C c { }"));
  world.step(0.1F);
  world.step(0.1F);
  ASSERT_EQ(world.faults().size(), 1U);
  const gai_fault& fault = world.faults()[0];
  EXPECT_EQ(fault.kind, GAI_FAULT_DIVISION_BY_ZERO);
  EXPECT_STREQ(fault.cell_name, "c");
  EXPECT_EQ(fault.iteration, 1);
  EXPECT_STREQ(fault.location.file, "test.gai");
}

TEST(World, TheHashDependsOnTheSeedAndNotOnTheJobSystem) {
  gai_world_def def = gai_default_world_def();
  const uint64_t alone = crowd_hash(def);
  const Jobs pool(8);
  def.jobs = pool.get();
  EXPECT_EQ(crowd_hash(def), alone);
  def.jobs = {[](void*, uint32_t count, gai_task* task, void* context) {
                while (count-- > 0) task(context, count);
              },
              nullptr, 3};
  EXPECT_EQ(crowd_hash(def), alone);
  def.seed = 1;
  EXPECT_NE(crowd_hash(def), alone);
}

TEST(World, ManyShareAModuleAcrossThreads) {
  uint64_t other = 0;
  std::thread thread([&] { other = crowd_hash(gai_default_world_def()); });
  const uint64_t own = crowd_hash(gai_default_world_def());
  thread.join();
  EXPECT_EQ(own, other);
}

TEST(World, TakesAllMemoryFromTheHostAndNoneWhenSteady) {
  Heap heap;
  {
    World world = started(crowd(), heap.def());
    for (int i = 0; i < 5; ++i) world.step(0.1F);
    const size_t asked = heap.asked;
    for (int i = 0; i < 5; ++i) world.step(0.1F);
    EXPECT_EQ(heap.asked, asked);
    EXPECT_GE(heap.bytes, gai_world_memory(world.get()));
  }
  EXPECT_EQ(heap.bytes, 0U);
}

TEST(World, SurvivesAFailureOfEachAllocation) {
  const Module module = module_of(R"(
    cell C { var xs = [1]; update { next xs += [2]; print(xs); spawn C { } } }
    spawn C c { })");
  for (size_t allowed = 0;; ++allowed) {
    Heap heap{.allowed = allowed};
    try {
      World world = started(module, heap.def());
      for (int i = 0; i < 3; ++i) world.step(0.1F);
    } catch (const Error& error) {
      EXPECT_TRUE(error.status() == GAI_ERROR_MEMORY || error.status() == GAI_ERROR_FAULT) << error.what();
    }
    ASSERT_EQ(heap.bytes, 0U) << "after " << allowed << " allocations";
    if (heap.asked <= allowed) break;
  }
}

TEST(World, KeepsToItsLimits) {
  const Module module = module_of("cell C { }");
  gai_world_def def = gai_default_world_def();
  def.limits.cells = 1;
  World world = started(module, def);
  world.spawn(module.cell_type("C"));
  EXPECT_EQ(gai_spawn(world.get(), module.cell_type("C"), nullptr, 0, nullptr), GAI_ERROR_LIMIT);
  def.limits.cells = 0;
  EXPECT_THROW(World(module, def), Error);
}

TEST(World, AnInterruptEndsOneStep) {
  World world = started(crowd());
  gai_world_interrupt(world.get());
  EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_ERROR_INTERRUPTED);
  EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_OK);
}

TEST(World, RunsTestsAndSnippets) {
  const Module module = module_of(R"(
    global n = 2
    cell Faulty { update { next n = 1 / (n - n) } }
    test "passes" { expect n == 2 }
    test "fails" { expect n + 1 == 7 }
    test "leaves faults" { spawn Faulty { }; step(3) })",
                                  {{"<one>", "[n, n * 2]"}});
  EXPECT_EQ(gai_run_test(started(module).get(), 0), GAI_OK);
  EXPECT_EQ(gai_run_test(started(module).get(), 3), GAI_ERROR_NOT_FOUND);

  World world = started(module);
  EXPECT_EQ(gai_run_test(world.get(), 1), GAI_ERROR_FAULT);
  const gai_fault& failure = *gai_world_failure(world.get());
  std::set<std::string> notes;
  for (const gai_note& note : Items(failure.notes, failure.note_count)) {
    notes.insert(std::string(note.source) + " is " + note.value);
  }
  EXPECT_TRUE(notes.contains("n + 1 is 3"));

  EXPECT_EQ(gai_run_test(world.get(), 2), GAI_ERROR_FAULT);
  EXPECT_EQ(gai_world_failure(world.get()), nullptr);
  EXPECT_EQ(gai_world_faults(world.get()).total, 3U);

  gai_value value;
  world.check(gai_run_snippet(world.get(), 0, &value));
  EXPECT_EQ(world.format(value), "[2, 4]");
}

}  // namespace
}  // namespace gai::test
