// A host gets each cell's own version of a member, and knows a module's names with the module in front.
#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

TEST(Variants, AreReadThroughTheBehavioursHandle) {
  const Module module = module_of(R"(module army
    behaviour Guard { const sight = 10; lazy reach = sight / 2 }
    cell Scout: Guard { }
    cell Heavy: Guard { override const sight = 6 }
    spawn Scout scout { }
    spawn Heavy heavy { })");
  World world = started(module);
  gai_cell scout;
  gai_cell heavy;
  ASSERT_EQ(gai_named_cell(world.get(), "army.scout", &scout), GAI_OK);
  ASSERT_EQ(gai_named_cell(world.get(), "army.heavy", &heavy), GAI_OK);
  EXPECT_EQ(world.read<int32_t>(scout, module.member("army.Guard", "sight")), 10);
  EXPECT_EQ(world.read<int32_t>(heavy, module.member("army.Guard", "sight")), 6);
  EXPECT_EQ(world.read<int32_t>(heavy, module.member("army.Guard", "reach")), 3);

  const int32_t value = 1;
  EXPECT_NE(gai_set(world.get(), heavy, module.member("army.Heavy", "sight"), GAI_INT, &value, sizeof value),
            GAI_OK);
  EXPECT_EQ(world.schema().cell_types[1].members[0].role, GAI_ROLE_CONST);
  EXPECT_EQ(world.schema().global_count, 0U);
}

}  // namespace
}  // namespace gai::test
