// Each allocation of each kind of call fails in turn, alone and with all that follow it.
#include <functional>

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/api/scripts.h"
#include "tests/unit/reload/counting_allocator.h"

namespace gai::test {
namespace {

// With the village, this has every part of the runtime at work in each iteration.
constexpr const char* kBustle = R"(
  graph plain = grid(20, 20, wrap: true)
  signal rumour(words: [string], about: Drifter?)
  global diary: [int: [int]] = [:]
  cell Drifter {
    var pos: point tracks lanes = point(random(0.0, 4.0), random(0.0, 4.0))
    var heard: [[string]] = []
    var friends: [Drifter] = []
    var luck = 0
    lazy close = within(Drifter, pos, 2)
    result route = plain.path(0, random(1, 400))
    on rumour(words, about) { next heard += [words] }
    update {
      next friends = close + lanes.around(5, Drifter)
      next diary[random(0, 30)] = [iteration]
      send rumour(["psst"], self) to close
      emit rumour(["aloud"], self)
      print(heard)
      lanes.remove_edge(random(0, 16), random(0, 16))
      plain.add_edge(random(0, 400), random(0, 400))
      plain.claim(random(0, 9))
      if random() < 0.5 { spawn Drifter { heard: heard } } else { despawn self }
      next luck = 1 / random(0, 8)
    }
    extern action visit(other: Drifter, gifts: [int]) { duration 0.2s }
    choice call { for other in close; claims other for #guest slots 2; do visit(other, [1, 2]) }
  }
  setup { for i in 0..14 { spawn Drifter { } } }
)";

struct Stage {
  std::string script = read_file(source_dir() + "/tests/fixtures/saves/village.gai") + kBustle;
  Module module =
      module_of(script.c_str(), {{"host", "spawn Drifter { heard: [[\"new\"]] }; step(); diary[99] = [1]"}});
  Module edited = module_of(
      (script + "global added = [[1]]\ngraph more = lanes.invert()\nspawn Drifter extra { }").c_str());
  std::string save = [this] {
    World world = started(module);
    for (int i = 0; i < 4; ++i) world.step(0.1F);
    return world.save();
  }();
};

const Stage& stage() {
  static const Stage kStage;
  return kStage;
}

// What it has cached or counted must agree with its state, or a world that loads that state would part from
// it.
void expect_sound(World& world) {
  World twin(const_cast<gai_module*>(gai_world_module(world.get())));  // NOLINT(*-const-cast)
  twin.bind_action("visit", "(Drifter, [int])");
  twin.load(world.save());
  for (int i = 0; i < 3; ++i) {
    ASSERT_EQ(world.hash(), twin.hash()) << i << " iterations later";
    world.step(0.1F);
    twin.step(0.1F);
  }
}

enum class Failure : uint8_t { ChangesNothing, MayChange };
using Call = std::function<gai_status(World&)>;

// Tells whether the call got as far as that allocation.
bool fail_allocation(int64_t number, bool is_alone, Failure failure, const Call& call, const Call& prepare) {
  CountingAllocator allocator;
  bool was_reached = false;
  {
    World world(stage().module, allocator.world_def());
    world.bind_action("visit", "(Drifter, [int])");
    world.load(stage().save);
    if (prepare) world.check(prepare(world));
    const uint64_t hash = world.hash();

    allocator.fails_from = allocator.allocations + number;
    if (is_alone) allocator.fails_up_to = allocator.fails_from;
    const gai_status status = call(world);
    was_reached = allocator.allocations > allocator.fails_from;
    allocator.fails_from = INT64_MAX;

    const gai_fault* fault = gai_world_failure(world.get());
    // A call succeeds without what only speeds up routes.
    if (status != GAI_OK && (status != GAI_ERROR_FAULT || fault->kind != GAI_FAULT_OUT_OF_MEMORY)) {
      EXPECT_EQ(status, was_reached ? GAI_ERROR_MEMORY : GAI_OK) << gai_world_error(world.get());
    }
    if (status != GAI_OK && failure == Failure::ChangesNothing) {
      EXPECT_EQ(world.hash(), hash);
    }
    expect_sound(world);
  }
  EXPECT_EQ(allocator.bytes, 0);
  return was_reached;
}

void fail_each_allocation(Failure failure, const Call& call, const Call& prepare = nullptr) {
  for (const bool is_alone : {true, false}) {
    int64_t number = 0;
    for (bool goes_on = true; goes_on && !testing::Test::HasFailure(); ++number) {
      SCOPED_TRACE(testing::Message() << "allocation " << number << (is_alone ? " alone" : " and the rest"));
      ASSERT_NO_THROW(goes_on = fail_allocation(number, is_alone, failure, call, prepare));
    }
    if (testing::Test::HasFailure()) return;
    EXPECT_GT(number, 1) << "the call allocates nothing";
  }
}

gai_status repeat(int count, const std::function<gai_status()>& call) {
  gai_status status = GAI_OK;
  for (int done = 0; done < count && status == GAI_OK; ++done) status = call();
  return status;
}

TEST(FailedAllocation, InAStep) {
  fail_each_allocation(Failure::MayChange,
                       [](World& world) { return repeat(6, [&] { return gai_step(world.get(), 0.1F); }); });
}

// Each refusal takes microseconds, and a step may have millions of reasons to ask.
TEST(FailedAllocation, IsNotRepeatedWithoutEnd) {
  for (const std::string member :
       {"update { if is_on { send s to self } }", "update { if is_on { g.claim(0) }; print(is_on) }",
        "on s { if is_on { send s to all(A) } }; update { send s to self }",
        "update { next list = if is_on { [1, 2] } else { [] } }",
        "update { if is_on { next n = (0..1_000_000).map(i => i + n).sort_by(i => -i)[n] } }"}) {
    const Module module = module_of(("signal s; graph g = grid(2, 2); global is_on = false\n"
                                     "cell A { var n = 0; var list: [int] = []; " +
                                     member + " }\nsetup { for i in 0..20_000 { spawn A { } } }")
                                        .c_str(),
                                    {{"on", "is_on = true"}, {"off", "is_on = false"}});
    CountingAllocator allocator;
    World world = started(module, allocator.world_def());
    for (int i = 0; i < 2; ++i) world.step(0.1F);
    world.check(gai_run_snippet(world.get(), 0, nullptr));

    allocator.fails_from = allocator.allocations;
    EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_ERROR_MEMORY) << member;
    EXPECT_LT(allocator.allocations - allocator.fails_from, 2000) << member;

    allocator.fails_from = INT64_MAX;
    world.check(gai_run_snippet(world.get(), 1, nullptr));
    EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_OK) << member;
  }
}

// The stage's grid wraps, as one with subgoals takes too long to build for each of its allocations.
TEST(FailedAllocation, InTheRoutesOfAGrid) {
  const Module module = module_of(R"(
    graph g = grid(17, 17, diagonal: true, cost: n => if n % 17 == 8 && n < 250 { none } else { 1.0 })
    global length = 0
    cell Digger { update { g.unblock(8); next length = g.path(0, 16).len() } }
    spawn Digger digger { })");
  const auto play = [&](World& world) { return repeat(2, [&] { return gai_step(world.get(), 0.1F); }); };
  for (int64_t number = 0;; ++number) {
    CountingAllocator allocator;
    World world = started(module, allocator.world_def());
    allocator.fails_from = allocator.fails_up_to = allocator.allocations + number;
    play(world);
    if (allocator.allocations <= allocator.fails_from) break;
    world.check(play(world));
    ASSERT_EQ(world.read<int32_t>(module.global("length")), 17) << "allocation " << number;
  }
}

TEST(FailedAllocation, InHostCode) {
  fail_each_allocation(Failure::MayChange,
                       [](World& world) { return gai_run_snippet(world.get(), 0, nullptr); });
}

TEST(FailedAllocation, InASpawn) {
  fail_each_allocation(Failure::MayChange, [](World& world) {
    const std::vector<gai_list> lists(40);
    const gai_list heard{lists.data(), 40, 0};
    const gai_init var = init(stage().module.member("Drifter", "heard", "[[string]]"), heard);
    return repeat(
        100, [&] { return gai_spawn(world.get(), stage().module.cell_type("Drifter"), &var, 1, nullptr); });
  });
}

TEST(FailedAllocation, InAnExplanation) {
  fail_each_allocation(Failure::ChangesNothing, [](World& world) {
    std::array<gai_cell, 64> cells{};
    size_t count = 0;
    gai_status status =
        gai_list_cells(world.get(), stage().module.cell_type("Cell"), cells.data(), cells.size(), &count);
    const char* text = nullptr;
    for (size_t i = 0; i < std::min(count, cells.size()) && status == GAI_OK; ++i)
      status = gai_explain(world.get(), cells[i], GAI_FORMAT_TEXT, &text);
    return status;
  });
}

TEST(FailedAllocation, InAReload) {
  fail_each_allocation(Failure::ChangesNothing,
                       [](World& world) { return gai_world_reload(world.get(), stage().edited.get()); });
}

TEST(FailedAllocation, InALoad) {
  fail_each_allocation(
      Failure::ChangesNothing,
      [](World& world) { return gai_world_load(world.get(), stage().save.data(), stage().save.size()); },
      [](World& world) { return gai_step(world.get(), 0.1F); });
}

TEST(FailedAllocation, InASave) {
  fail_each_allocation(Failure::ChangesNothing, [](World& world) {
    gai_bytes bytes{};
    return gai_world_save(world.get(), &bytes);
  });
}

TEST(FailedAllocation, InASnapshotAndItsRestore) {
  fail_each_allocation(Failure::MayChange, [](World& world) {
    gai_snapshot* made = nullptr;
    gai_status status = gai_snapshot_create(world.get(), &made);
    const Snapshot snapshot(made);
    if (status == GAI_OK) status = gai_world_snapshot(world.get(), made);
    if (status == GAI_OK) status = gai_step(world.get(), 0.1F);
    return status == GAI_OK ? gai_world_restore(world.get(), made) : status;
  });
}

}  // namespace
}  // namespace gai::test
