// What planning costs a world in memory, and that what it keeps changes no result.
#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

// Each traveller plans anew in each iteration, from one of many states, over bits, numbers and a list.
constexpr const char* kTravellers = R"(
cell Traveller {
  var miles = 0
  var sights: [int] = []
  var has_boots = false
  var is_home = false
  var plans = 0
  update { next miles = random(0, 6); next has_boots = random() < 0.5; next sights = [random(0, 3)] }
  goal tour { for day in [iteration]; wants is_home && sights.len() > 2; start { next plans += 1 } }
  action shop { effects has_boots = true; until false }
  action hike { requires has_boots; effects miles += 2; cost 0.5; until false }
  action look { for sight in 0..2; requires sights.len() < 3; effects sights += [sight]; until false }
  action arrive { requires miles >= 8; effects is_home = true; until false }
}
setup { for i in 0..600 { spawn Traveller { } } }
)";

struct CountingHeap {
  size_t allowed = SIZE_MAX;
  size_t asked = 0;

  gai_world_def def() {
    gai_world_def def = gai_default_world_def();
    def.allocator.user = this;
    def.allocator.allocate = [](void* user, size_t size, size_t alignment) -> void* {
      auto& heap = *static_cast<CountingHeap*>(user);
      return heap.asked++ < heap.allowed ? operator new(size, std::align_val_t{alignment}) : nullptr;
    };
    def.allocator.free = [](void* /*user*/, void* block, size_t /*size*/, size_t alignment) {
      operator delete(block, std::align_val_t{alignment});
    };
    return def;
  }
};

TEST(PlannerMemory, ASteadyWorldAllocatesNothing) {
  const Module module = module_of(kTravellers);
  CountingHeap heap;
  World world = started(module, heap.def());
  for (int i = 0; i < 60; ++i) world.step(0.1F);
  const size_t warmed_up = heap.asked;
  for (int i = 0; i < 100; ++i) world.step(0.1F);  // long enough for the cache to fill
  EXPECT_EQ(heap.asked, warmed_up);
}

TEST(PlannerMemory, AFailedAllocationLeavesAWorldThatCanBeDestroyed) {
  const Module module = module_of(kTravellers);
  CountingHeap counted;
  World whole = started(module, counted.def());
  const size_t before_planning = counted.asked;
  whole.step(0.1F);
  ASSERT_GT(counted.asked, before_planning);

  for (size_t allowed = before_planning; allowed < counted.asked; ++allowed) {
    CountingHeap heap{.allowed = allowed};
    const World world = started(module, heap.def());
    const gai_status status = gai_step(world.get(), 0.1F);
    EXPECT_TRUE(status == GAI_OK || status == GAI_ERROR_MEMORY) << "after " << allowed << " allocations";
  }
}

}  // namespace
}  // namespace gai::test
