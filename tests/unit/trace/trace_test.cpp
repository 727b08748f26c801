// The recorder through the C API. What the page makes of a recording is tested in tests/inspector.
#include <atomic>
#include <new>
#include <string>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

// It draws, plans, claims, signals, faults, spawns and despawns.
constexpr const char* kCrowd = R"(
global count = 40
signal poke(force: float)
fn wobble(x: float) -> float = x * random()
cell Bench { var pos: point }
cell Walker {
  var pos: point
  var rested = false
  var mood = 0.5
  var tally: [int] = []
  on poke(force) { next mood = force }
  update {
    if random() < 0.1 { send poke(random()) to self }
    if random() < 0.01 { next mood = 1 / tally.len() }
    if random() < 0.01 { despawn self; spawn Walker { pos: pos } }
  }
  action sit { for bench in all(Bench); claims bench; effects rested = true; duration 0.3s }
  action stroll { tick { next pos += arrow(random(), random()) }; until elapsed > 0.2s; finish { next rested = false } }
  pick weighted
  goal relax { priority mood; wants rested }
  choice wander { for speed in [0.2, 0.7]; consider "speed" speed * mood curve wobble(); do stroll }
}
spawn Bench oak { pos: point(0, 0) }
spawn Walker ann { pos: point(1, 1) }
setup { for i in 0..count { spawn Walker { pos: point(i, 0) } } }
)";

const Module& crowd() {
  static const Module module = module_of(kCrowd);
  return module;
}

void run(World& world, int iterations) {
  for (int done = 0; done < iterations; ++done) world.step(0.1F);
}

std::string page_of(World& world) {
  gai_bytes page{};
  world.check(gai_trace_page(world.get(), &page));
  return {page.data, page.size};
}

gai_trace_report report_of(const gai_trace_def& def, int iterations) {
  World world = started(crowd());
  world.start_trace(def);
  run(world, iterations);
  const size_t size = page_of(world).size();
  const gai_trace_report report = gai_trace_status(world.get());
  EXPECT_LE(size, report.bytes);
  EXPECT_LE(report.bytes, def.max_bytes);
  return report;
}

TEST(Trace, ChangesNoHash) {
  World plain = started(crowd());
  World traced = started(crowd());
  traced.start_trace();
  for (int iteration = 0; iteration < 100; ++iteration) {
    run(plain, 1);
    run(traced, 1);
    ASSERT_EQ(traced.hash(), plain.hash()) << "iteration " << iteration;
    ASSERT_EQ(gai_world_faults(traced.get()).count, gai_world_faults(plain.get()).count);
  }
  page_of(traced);
  EXPECT_EQ(traced.hash(), plain.hash());
  EXPECT_EQ(gai_trace_status(traced.get()).iterations, 100);
}

TEST(Trace, ChangesNoHashOnThreads) {
  std::string script = kCrowd;
  script.replace(script.find("40"), 2, "1500");
  const Module module = module_of(script.c_str());
  const Jobs jobs(3);
  gai_world_def def = gai_default_world_def();
  def.jobs = jobs.get();
  World plain = started(module);
  World traced = started(module, def);
  traced.start_trace();
  run(plain, 8);
  run(traced, 8);
  EXPECT_EQ(traced.hash(), plain.hash());
  EXPECT_EQ(gai_trace_status(traced.get()).iterations, 8);
}

TEST(Trace, KeepsToItsSpan) {
  gai_trace_def def = gai_default_trace_def();
  def.first_iteration = 5;
  def.last_iteration = 7;
  World world = started(crowd());
  world.start_trace(def);
  run(world, 5);
  EXPECT_EQ(gai_trace_status(world.get()).iterations, 0);
  EXPECT_TRUE(gai_trace_status(world.get()).is_recording);
  run(world, 10);
  EXPECT_EQ(gai_trace_status(world.get()).iterations, 3);
  EXPECT_FALSE(gai_trace_status(world.get()).is_recording);
}

TEST(Trace, ThinsExplanationsBeforeItEnds) {
  gai_trace_def def = gai_default_trace_def();
  def.last_iteration = 299;
  const gai_trace_report whole = report_of(def, 300);
  EXPECT_FALSE(whole.is_thinned);

  def.max_bytes = whole.bytes * 3 / 4;
  const gai_trace_report thinned = report_of(def, 300);
  EXPECT_TRUE(thinned.is_thinned);
  EXPECT_FALSE(thinned.is_cut_short);
  EXPECT_EQ(thinned.iterations, 300);

  def.max_bytes = GAI_TRACE_LEAST_BYTES;
  const gai_trace_report cut = report_of(def, 300);
  EXPECT_TRUE(cut.is_cut_short);
  EXPECT_GT(cut.iterations, 0);
  EXPECT_LT(cut.iterations, 300);
}

TEST(Trace, TakesCellsByIdAndByName) {
  const auto bytes_of = [](std::vector<const char*> names, bool has_ann) {
    World world = started(crowd());
    const gai_cell ann = world.cell("ann");
    gai_trace_def def = gai_default_trace_def();
    def.names = names.data();
    def.name_count = static_cast<uint32_t>(names.size());
    def.cells = &ann;
    def.cell_count = has_ann ? 1 : 0;
    world.start_trace(def);
    page_of(world);  // Without an iteration it holds no times, so its size is certain.
    return gai_trace_status(world.get()).bytes;
  };
  EXPECT_EQ(bytes_of({"ann"}, false), bytes_of({}, true));
  EXPECT_EQ(bytes_of({"Walker#2"}, false), bytes_of({}, true));
  EXPECT_LT(bytes_of({"ann"}, false), bytes_of({"oak"}, true));
  EXPECT_LT(bytes_of({"Walker"}, false), bytes_of({}, false));
  EXPECT_EQ(bytes_of({"Walker", "Bench"}, false), bytes_of({}, false));
}

TEST(Trace, GoesOnThroughLoadsRestoresAndReloads) {
  World world = started(crowd());
  const std::string save = world.save();
  world.start_trace();
  Snapshot snapshot;
  world.snapshot(snapshot);
  run(world, 20);
  world.restore(snapshot);
  run(world, 5);
  world.load(save);
  run(world, 5);
  world.reload(
      module_of("removed Bench\ncell Walker { var pos: point; var age = 0; update { next age += 1 } }"));
  run(world, 5);
  EXPECT_TRUE(page_of(world).ends_with("</html>\n"));
  EXPECT_EQ(gai_trace_status(world.get()).iterations, 35);
}

TEST(Trace, EndsWithItsPage) {
  World world = started(crowd());
  world.start_trace();
  run(world, 3);
  const std::string page = page_of(world);
  run(world, 3);
  EXPECT_TRUE(page_of(world) == page);
  ASSERT_EQ(gai_trace_discard(world.get()), GAI_OK);
  EXPECT_EQ(gai_trace_status(world.get()).bytes, 0U);
}

TEST(Trace, TakesNoneOfTheWorldsMemoryAndGivesAllBack) {
  std::atomic<size_t> held = 0;
  gai_world_def def = gai_default_world_def();
  def.allocator.user = &held;
  def.allocator.allocate = [](void* sum, size_t size, size_t alignment) {
    *static_cast<std::atomic<size_t>*>(sum) += size;
    return operator new(size, std::align_val_t{alignment});
  };
  def.allocator.free = [](void* sum, void* block, size_t size, size_t alignment) {
    *static_cast<std::atomic<size_t>*>(sum) -= size;
    operator delete(block, std::align_val_t{alignment});
  };
  World world = started(crowd(), def);
  const size_t beside_the_world = held - gai_world_memory(world.get());
  world.start_trace();
  run(world, 20);
  EXPECT_GT(held - gai_world_memory(world.get()), beside_the_world + 10'000);
  gai_trace_discard(world.get());
  EXPECT_EQ(held - gai_world_memory(world.get()), beside_the_world);
}

TEST(Trace, RefusesWhatMakesNoSense) {
  World world(crowd());
  gai_bytes page{};
  EXPECT_EQ(gai_trace_start(world.get(), nullptr), GAI_ERROR_STATE);
  world.start();
  EXPECT_EQ(gai_trace_page(world.get(), &page), GAI_ERROR_STATE);

  const auto start_with = [&](const auto& change) {
    gai_trace_def def = gai_default_trace_def();
    change(def);
    return gai_trace_start(world.get(), &def);
  };
  EXPECT_EQ(start_with([](auto& def) { def = {}; }), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(start_with([](auto& def) { def.max_bytes = GAI_TRACE_LEAST_BYTES - 1; }), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(start_with([](auto& def) { def.last_iteration = -1; }), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(start_with([](auto& def) { def.cell_count = 1; }), GAI_ERROR_ARGUMENT);
  for (const char* name : {"Nobody", "Walker#", "Walker#1x", "#1", ""}) {
    const auto name_it = [&](auto& def) {
      def.names = &name;
      def.name_count = 1;
    };
    EXPECT_EQ(start_with(name_it), GAI_ERROR_NOT_FOUND) << name;
  }
  ASSERT_EQ(gai_trace_start(world.get(), nullptr), GAI_OK);
  EXPECT_EQ(gai_trace_write(world.get(), "no/such/folder/run.html"), GAI_ERROR_FILE);
}

}  // namespace
}  // namespace gai::test
