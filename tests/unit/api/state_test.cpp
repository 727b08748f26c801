// Cells, members and globals, as the host reads and writes them.
#include <array>
#include <string>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

class State : public testing::Test {
 protected:
  static const Module& module() {
    static const Module compiled = module_of(R"(
      enum Mood { calm, angry }
      struct Item { name: string, weight: float? }
      const LIMIT = 3
      global wood = 5
      lazy guards = all(Guard).len()
      signal heal(amount: float)
      behaviour Mortal { var health: percent = 100; on heal(amount) { next health += amount } }
      cell Guard: Mortal {
        var rank: int
        var pay = 10
        var mood = Mood.calm
        var boss: Guard? = none
        var bag: [Item] = []
        var debts: [string: int] = [:]
        lazy ladder = (0..rank).map(r => r * 2)
        lazy share = 12 / rank
        lazy owed = debts["inn"] ?? 0
        result hurt = health < 50
      }
      cell Dog: Mortal { }
      spawn Guard gate { rank: 2 }
      spawn Dog rex { })");
    return compiled;
  }

  static gai_member of_guard(const char* name) {
    const gai_cell_type_info& guard = module().schema().cell_types[0];
    for (const gai_member_info& member : Items(guard.members, guard.member_count)) {
      if (std::string_view(name) == member.name) return module().member("Guard", name, member.signature);
    }
    return module().member("Guard", name);
  }
  gai_cell spawn_guard(int32_t rank) {
    return world.spawn(module().cell_type("Guard"), {init(of_guard("rank"), rank)});
  }
  std::string message() const { return gai_world_error(world.get()); }

  World world = started(module());
  gai_cell gate = world.cell("gate");
  gai_cell rex = world.cell("rex");
  gai_member health = module().member("Mortal", "health");
};

TEST_F(State, ASpawnTakesDefaultsAndNeedsTheRest) {
  EXPECT_EQ(world.read<int32_t>(spawn_guard(4), of_guard("pay")), 10);
  EXPECT_EQ(gai_spawn(world.get(), module().cell_type("Guard"), nullptr, 0, nullptr), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(message(), "`Guard.rank` has no default, so a spawn must give it");
  EXPECT_EQ(gai_spawn(world.get(), module().cell_type("Mortal"), nullptr, 0, nullptr), GAI_ERROR_WRONG_TYPE);
}

TEST_F(State, AnOldIdStaysStaleWhenItsSlotIsReused) {
  world.despawn(gate);
  const gai_cell next = spawn_guard(1);
  float value = 0;
  EXPECT_EQ(gai_get_float(world.get(), gate, health, &value), GAI_ERROR_STALE_CELL);
  EXPECT_EQ(gai_despawn(world.get(), gate), GAI_ERROR_STALE_CELL);
  EXPECT_EQ(gai_set_cell(world.get(), next, of_guard("boss"), gate), GAI_ERROR_STALE_CELL);
  EXPECT_EQ(gai_named_cell(world.get(), "gate", &gate), GAI_ERROR_STALE_CELL);
  EXPECT_FALSE(world.exists({0x7777'0000'7777}));
  EXPECT_EQ(gai_cell_type_of(world.get(), {0}), nullptr);
}

TEST_F(State, CellsOfABehaviourComeInSpawnOrder) {
  spawn_guard(1);
  std::string names;
  for (const gai_cell cell : world.cells(module().cell_type("Mortal"))) names += world.format(cell) + " ";
  EXPECT_EQ(names, "gate rex Guard#3 ");
}

TEST_F(State, AWrongKindSizeOrOwnerIsRefused) {
  int32_t number = 0;
  EXPECT_EQ(gai_get_int(world.get(), gate, health, &number), GAI_ERROR_WRONG_TYPE);
  EXPECT_EQ(message(), "`health` has the type `percent`, which is GAI_FLOAT and not GAI_INT");
  double wide = 0;
  EXPECT_EQ(gai_get(world.get(), gate, health, GAI_FLOAT, &wide, sizeof wide), GAI_ERROR_WRONG_TYPE);
  EXPECT_EQ(gai_get_int(world.get(), rex, of_guard("rank"), &number), GAI_ERROR_WRONG_TYPE);
  EXPECT_EQ(message(), "the handle is for `Guard.rank`, but the cell's type is `Dog`");
  EXPECT_EQ(gai_get_int(world.get(), gate, {}, &number), GAI_ERROR_NOT_FOUND);
}

TEST_F(State, AValueThatTheScriptCouldNotMakeIsRefused) {
  EXPECT_EQ(gai_set_enum(world.get(), gate, of_guard("mood"), 1), GAI_OK);
  EXPECT_EQ(gai_set_enum(world.get(), gate, of_guard("mood"), 2), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_set_cell(world.get(), gate, of_guard("boss"), rex), GAI_ERROR_WRONG_TYPE);
  const gai_list broken = {nullptr, 2};
  EXPECT_EQ(gai_set(world.get(), gate, of_guard("bag"), GAI_LIST, &broken, sizeof broken),
            GAI_ERROR_ARGUMENT);
}

TEST(Values, OnlyAnOptionalTakesNoCell) {
  const Module module = module_of("cell A { var must: A; var may: A? }\nspawn A a { must: a, may: a }");
  World world = started(module);
  const gai_cell a = world.cells()[0];
  EXPECT_EQ(gai_set_cell(world.get(), a, module.member("A", "may"), {0}), GAI_OK);
  EXPECT_EQ(gai_set_cell(world.get(), a, module.member("A", "must"), {0}), GAI_ERROR_ARGUMENT);
}

TEST_F(State, APercentIsClamped) {
  world.write(gate, health, 250.0F);
  EXPECT_EQ(world.read<float>(gate, health), 100);
}

TEST_F(State, AResultIsAsPublishedAndALazyValAsItIsNow) {
  world.write(gate, health, 10.0F);
  world.write(gate, of_guard("rank"), 4);
  EXPECT_FALSE(world.read<bool>(gate, of_guard("hurt")));
  EXPECT_EQ(world.read<int32_t>(gate, of_guard("share")), 3);
  world.step(0.1F);
  EXPECT_TRUE(world.read<bool>(gate, of_guard("hurt")));
  EXPECT_EQ(gai_set_bool(world.get(), gate, of_guard("hurt"), false), GAI_ERROR_READ_ONLY);
}

TEST_F(State, ALazyValsFaultIsTheCallsFailure) {
  int32_t share = 0;
  EXPECT_EQ(gai_get_int(world.get(), spawn_guard(0), of_guard("share"), &share), GAI_ERROR_FAULT);
  const gai_fault* fault = gai_world_failure(world.get());
  ASSERT_NE(fault, nullptr);
  EXPECT_EQ(fault->kind, GAI_FAULT_DIVISION_BY_ZERO);
  EXPECT_STREQ(fault->cell_name, "Guard#3");
  EXPECT_TRUE(message().starts_with("test.gai:17:"));
}

TEST_F(State, ListsOfStructsAreCopiedInAndOut) {
  struct Item {
    gai_string name;
    struct {
      float value;
      bool present;
    } weight;
  };
  std::array<Item, 2> items = {{{world.intern("axe"), {2.5F, true}}, {world.intern("map"), {}}}};
  world.write(gate, of_guard("bag"), gai_list{items.data(), 2});
  items = {};
  const auto bag = world.read<gai_list>(gate, of_guard("bag"));
  ASSERT_EQ(bag.length, 2);
  EXPECT_STREQ(world.text(static_cast<const Item*>(bag.data)[1].name), "map");
  const gai_type* type = module().schema().cell_types[0].members[5].type;
  EXPECT_EQ(world.format({type, &bag}, GAI_FORMAT_JSON),
            R"([{"name":"axe","weight":2.5},{"name":"map","weight":null}])");

  items[0].name = {12345};
  const gai_list unknown = {items.data(), 1};
  EXPECT_EQ(gai_set(world.get(), gate, of_guard("bag"), GAI_LIST, &unknown, sizeof unknown),
            GAI_ERROR_ARGUMENT);
}

TEST_F(State, AMapIsAListOfEntriesWithDistinctKeys) {
  struct Debt {
    gai_string key;
    int32_t value;
  };
  std::vector<Debt> debts;
  for (int32_t n = 0; n < 20; ++n)
    debts.push_back({world.intern(n == 13 ? "inn" : std::to_string(n).c_str()), n});
  const gai_list map = {debts.data(), 20};
  EXPECT_EQ(gai_set(world.get(), gate, of_guard("debts"), GAI_MAP, &map, sizeof map), GAI_OK);
  EXPECT_EQ(world.read<int32_t>(gate, of_guard("owed")), 13);
  debts[19].key = debts[0].key;
  EXPECT_EQ(gai_set(world.get(), gate, of_guard("debts"), GAI_MAP, &map, sizeof map), GAI_ERROR_ARGUMENT);
}

TEST_F(State, BulkAccessFollowsAStrideAndIsAllOrNothing) {
  struct Actor {
    double unrelated;
    float health;
  };
  std::array<gai_cell, 2> cells = {gate, rex};
  std::array<Actor, 2> actors = {{{1, 30}, {2, 60}}};
  const auto push = [&] {
    return gai_set_many(world.get(), cells.data(), 2, health, GAI_FLOAT, &actors[0].health, sizeof(float),
                        sizeof(Actor));
  };
  EXPECT_EQ(push(), GAI_OK);
  actors = {{{1, 0}, {2, 0}}};
  cells[1] = {};
  EXPECT_EQ(push(), GAI_ERROR_STALE_CELL);
  cells[1] = rex;
  world.check(gai_get_many(world.get(), cells.data(), 2, health, GAI_FLOAT, &actors[0].health, sizeof(float),
                           sizeof(Actor)));
  EXPECT_EQ(actors[0].health, 30);
  EXPECT_EQ(actors[1].health, 60);
  EXPECT_EQ(actors[1].unrelated, 2);
}

TEST_F(State, ABulkReadKeepsTheListsOfEveryLazyVal) {
  const std::array<gai_cell, 2> cells = {spawn_guard(3), spawn_guard(50)};
  std::array<gai_list, 2> lists{};
  world.check(gai_get_many(world.get(), cells.data(), 2, of_guard("ladder"), GAI_LIST, lists.data(),
                           sizeof(gai_list), sizeof(gai_list)));
  ASSERT_EQ(lists[0].length, 3);
  EXPECT_EQ(static_cast<const int32_t*>(lists[0].data)[2], 4);
  EXPECT_EQ(static_cast<const int32_t*>(lists[1].data)[49], 98);
}

TEST_F(State, BulkAccessFindsRowsThatADespawnHasMoved) {
  const std::array<gai_cell, 3> cells = {spawn_guard(1), spawn_guard(2), spawn_guard(3)};
  const std::array<gai_cell, 3> bosses = {gate, cells[2], cells[0]};
  world.check(gai_set_many(world.get(), cells.data(), 3, of_guard("boss"), GAI_CELL, bosses.data(), 8, 8));
  world.despawn(gate);
  const int32_t rank = 6;
  world.check(gai_set_many(world.get(), cells.data(), 2, of_guard("rank"), GAI_INT, &rank, sizeof rank, 0));
  std::array<gai_cell, 3> read{};
  world.check(gai_get_many(world.get(), cells.data(), 3, of_guard("boss"), GAI_CELL, read.data(), 8, 8));
  EXPECT_EQ(read[0].id, 0U);
  EXPECT_EQ(read[1].id, cells[2].id);
  EXPECT_EQ(read[2].id, cells[0].id);
  EXPECT_EQ(world.read<int32_t>(cells[1], of_guard("share")), 2);
  EXPECT_EQ(world.read<int32_t>(cells[2], of_guard("share")), 4);
}

TEST(Queries, SeeWhatTheHostWrote) {
  const Module module = module_of(R"(
    cell Tree { var pos = point(50, 50) }
    spawn Tree oak { }
    setup { for i in 0..200 { spawn Tree { pos: point(100 + i, 0) } } }
    lazy near_home = within(Tree, point(0, 0), 5).len())");
  World world = started(module);
  EXPECT_EQ(world.read<int32_t>(module.global("near_home")), 0);
  world.write(world.cell("oak"), module.member("Tree", "pos"), gai_vec2{1, 1});
  EXPECT_EQ(world.read<int32_t>(module.global("near_home")), 1);
}

TEST_F(State, OnlyAGlobalCanBeWritten) {
  world.write(module().global("wood", "int"), 9);
  EXPECT_EQ(world.read<int32_t>(module().global("wood")), 9);
  EXPECT_EQ(world.read<int32_t>(module().global("LIMIT")), 3);
  EXPECT_EQ(world.read<int32_t>(module().global("guards")), 1);
  const int32_t four = 4;
  EXPECT_EQ(gai_set_global(world.get(), module().global("LIMIT"), GAI_INT, &four, sizeof four),
            GAI_ERROR_READ_ONLY);
}

TEST_F(State, ASignalArrivesInTheNextIteration) {
  world.write(rex, health, 10.0F);
  world.send(rex, module().signal("heal", "(float)"), 5.0F);
  EXPECT_EQ(world.read<float>(rex, health), 10);
  world.step(0.1F);
  EXPECT_EQ(world.read<float>(rex, health), 15);
  EXPECT_EQ(gai_send(world.get(), &rex, 1, module().signal("heal"), nullptr, 0), GAI_ERROR_WRONG_TYPE);
}

}  // namespace
}  // namespace gai::test
