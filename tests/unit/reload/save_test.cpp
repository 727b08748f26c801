// Saves: that nothing is lost, and that no file does harm.
#include <random>

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

using testing::HasSubstr;

gai_status try_load(World& world, const std::string& save) {
  return gai_world_load(world.get(), save.data(), save.size());
}

TEST(Saves, ARunThatIsSavedAndLoadedAtEveryIterationStaysTheSame) {
  const Module module = compiled(village());
  gai_world_def def = gai_default_world_def();
  def.seed = 5;
  World unbroken = stepped(module, 0, def);
  std::string save = unbroken.save();
  for (int iteration = 0; iteration < 150; ++iteration) {
    World loaded(module);
    loaded.load(save);
    ASSERT_EQ(loaded.hash(), unbroken.hash()) << iteration;
    ASSERT_EQ(changes_of(loaded), "");
    advance(loaded, 1);
    advance(unbroken, 1);
    save = loaded.save();
    ASSERT_TRUE(save == unbroken.save()) << iteration;
  }
}

TEST(Saves, TheBytesDependOnNeitherTheTierNorOtherStrings) {
  World optimised(compiled(village(), {}, GAI_TIER_OPTIMISED));
  optimised.intern("day");
  optimised.intern("unused");
  optimised.start();
  advance(optimised, 40);
  EXPECT_TRUE(optimised.save() == stepped(compiled(village()), 40).save());
}

TEST(Saves, KeepTheHostsRandomStreamAndTellGoneCellsApart) {
  const Module module =
      compiled("cell A {}\nspawn A a {}\nspawn A b {}\nsetup { random(); despawn a; despawn b }",
               {"random()", "let c = spawn A {}; [a == b, a == c, b == c, exists(a)]"});
  World world = stepped(module, 1);
  World loaded(module);
  loaded.load(world.save());
  EXPECT_EQ(answer(loaded), answer(world));
  EXPECT_EQ(answer(loaded, 1), "[false, false, false, false]");
}

TEST(Saves, CellsKeepTheirIds) {
  const Module module = compiled(village());
  World world = stepped(module, 20);
  World loaded = stepped(module, 3);
  loaded.load(world.save());
  for (const gai_cell cell : world.cells()) EXPECT_EQ(loaded.format(cell), world.format(cell));
}

// Never write this file again: every later version must open it.
TEST(Saves, Version1StillOpens) {
  const Module module =
      compiled(village(),
               {"[iteration, barn, ledger[\"rounds\"]!, all(Cell).len()]", "all(Villager).map(v => doing(v))",
                "!lanes.has_edge(0, 1) && lanes.node_of(warden) == 6 && !exists(pet)"});
  World world(module);
  world.load_file((source_dir() + "/tests/fixtures/saves/version-1.sav").c_str());
  EXPECT_EQ(changes_of(world), "");
  EXPECT_EQ(answer(world, 0), "[23, 1, 34, 13]");
  EXPECT_EQ(answer(world, 1), R"(["stroll", "stroll", "chop", "chop", "chop", "stroll"])");
  EXPECT_EQ(answer(world, 2), "true");
  advance(world, 100);
}

// Nor this one, once it is released. It holds the old defaults, so it follows an edit of them.
TEST(Saves, Version2StillOpens) {
  const std::string path = source_dir() + "/tests/fixtures/saves/version-2.sav";
  const std::vector<std::string> questions = {"[iteration, ledger[\"rounds\"]!, all(Cell).len()]",
                                              "all(Tree).map(t => t.logs)"};
  World world(compiled(village(), questions));
  world.load_file(path.c_str());
  EXPECT_EQ(changes_of(world), "");
  EXPECT_EQ(answer(world, 0), "[23, 34, 13]");
  advance(world, 100);

  World retuned(compiled(replaced(village(), "logs = 2", "logs = 5"), questions));
  retuned.load_file(path.c_str());
  EXPECT_EQ(answer(retuned, 1), "[5, 5, 5]");
}

TEST(Saves, Version1TakesAClaimThatItLacks) {
  World world(compiled(replaced(village(), "claims tree", "claims tree, well slots 2")));
  world.load_file((source_dir() + "/tests/fixtures/saves/version-1.sav").c_str());
  EXPECT_EQ(changes_of(world), "ended `Villager.supply` in 1 cell, as what it now claims is not free");
}

TEST(Saves, GoOnInAnotherProcess) {
  const TempFolder folder;
  const std::string script = folder.write("village.gai", village());
  const auto hash_after = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"run", script, "-O0", "--hash"});
    const ProcessResult result = run_gai(arguments);
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    return result.output;
  };
  const std::string save = folder.path("slot.sav");
  const std::string at_saving = hash_after({"--seed", "9", "--steps", "17", "--save", save});
  EXPECT_EQ(hash_after({"--steps", "0", "--load", save}), at_saving);
  EXPECT_EQ(hash_after({"--steps", "60", "--load", save}), hash_after({"--seed", "9", "--steps", "77"}));

  folder.write("slot.sav", folder.read("slot.sav").substr(0, 100));
  const ProcessResult cut = run_gai({"run", script, "-O0", "--load", save});
  EXPECT_EQ(cut.exit_code, 1);
  EXPECT_THAT(cut.errors, HasSubstr("slot.sav`: the save is cut short"));
}

TEST(Saves, FilesAreReplacedWholeOrNotAtAll) {
  const TempFolder folder;
  World world = stepped(compiled(village()), 5);
  const std::string path = folder.write("slot é.sav", "old");
  world.save_file(path.c_str());
  EXPECT_TRUE(read_file(path) == world.save());
  EXPECT_THAT(find_files(folder.path(), ".tmp"), testing::IsEmpty());

  EXPECT_EQ(gai_world_save_file(world.get(), folder.path("no/such/folder").c_str()), GAI_ERROR_FILE);
  EXPECT_EQ(gai_world_save_file(world.get(), folder.path().c_str()), GAI_ERROR_FILE);
  EXPECT_EQ(gai_world_load_file(world.get(), folder.path("missing").c_str()), GAI_ERROR_FILE);
  EXPECT_EQ(gai_world_load_file(world.get(), folder.path().c_str()), GAI_ERROR_FILE);
}

TEST(Saves, WhatIsCutDamagedOrNewerIsRefusedAndChangesNothing) {
  const Module module = compiled(village());
  const std::string save = stepped(module, 23).save();
  World world = stepped(module, 4);
  const std::string before = world.save();
  for (size_t size = 0; size < save.size(); size += 7) {
    ASSERT_EQ(try_load(world, save.substr(0, size)), GAI_ERROR_FILE) << size;
  }
  for (size_t place = 12; place < save.size(); place += 7) {
    std::string damaged = save;
    damaged[place] ^= 0x10;
    ASSERT_EQ(try_load(world, damaged), GAI_ERROR_FILE) << place;
  }
  EXPECT_STREQ(gai_world_error(world.get()), "the save is damaged: its checksum is wrong");
  EXPECT_EQ(try_load(world, save + "x"), GAI_ERROR_FILE);
  EXPECT_EQ(try_load(world, village()), GAI_ERROR_FILE);
  EXPECT_STREQ(gai_world_error(world.get()), "this is not a GAI save");

  std::string newer = save;
  ++newer[8];
  EXPECT_EQ(try_load(world, resealed(newer)), GAI_ERROR_VERSION);
  EXPECT_THAT(gai_world_error(world.get()), HasSubstr("from a newer GAI"));
  EXPECT_TRUE(world.save() == before);
}

TEST(Saves, AnyChangeBehindTheChecksumIsRefusedOrGivesAWorldThatRuns) {
  const Module module = compiled(village());
  const std::string save = stepped(module, 23).save();
  gai_world_def def = gai_default_world_def();
  def.limits.memory_bytes = 16 << 20;
  World world = stepped(module, 0, def);
  std::mt19937 random(1);  // NOLINT(cert-msc*): the same in every run
  int loads = 0;
  for (size_t place = 20; place < save.size() - 4; ++place) {
    std::string hostile = save;
    hostile[place] =
        static_cast<char>(random() % 4 == 0 ? random() : hostile[place] + 1 - (random() % 2 * 2));
    const gai_status status = try_load(world, resealed(hostile));
    ASSERT_THAT(status, testing::AnyOf(GAI_OK, GAI_ERROR_FILE, GAI_ERROR_MISMATCH)) << place;
    if (status != GAI_OK) continue;
    ++loads;
    for (int step = 0; step < 4; ++step) gai_step(world.get(), 0.3F);
    ASSERT_EQ(try_load(world, world.save()), GAI_OK) << place << gai_world_error(world.get());
  }
  EXPECT_GT(loads, 100);
}

TEST(Saves, RespectTheLimitsOfTheWorldThatLoadsThem) {
  const Module module = compiled("cell A {}\nsetup { for i in 0..10 { spawn A {} } }");
  const std::string save = stepped(module, 0).save();
  for (const int32_t limit : {9, 10}) {
    gai_world_def def = gai_default_world_def();
    def.limits.cells = limit;
    World world(module, def);
    EXPECT_EQ(try_load(world, save), limit == 10 ? GAI_OK : GAI_ERROR_LIMIT);
  }
}

TEST(Saves, AWorldThatFillsItsMemoryLimitLoadsItsOwnSave) {
  const char* fillings[] = {
      "while true { spawn A {} }",
      "while true { spawn B {} }",
      "heights = 0..125000; while true { spawn A { xs: 0..1000 } }",
      "var n = 1; while true { n = n * 7 % 5003; spawn A { xs: 0..n } }",
      "var n = 1; while true { n = n * 7 % 40009; spawn A { xs: 0..n }; spawn B { m: [n: [n, n]] } }",
      "for i in 0..4000 { spawn B { m: [i: 0..i % 90] } }; step(3); while true { spawn A { xs: 0..100 } }",
  };
  const std::string script =
      "global heights: [int] = []; global setting = 0..20000; cell A { var xs: [int] = [] }\n"
      "cell B { var m: [int: [int]] = [:]; action go(n: int) { duration 9s }; choice c { do go(1) } }\n";
  for (const char* filling : fillings) {
    const Module module = compiled(script, {filling});
    for (const size_t limit : {3'000'000, 4'300'000, 5'555'555, 8'500'000}) {
      gai_world_def def = gai_default_world_def();
      def.limits.memory_bytes = limit;
      World world = stepped(module, 0, def);
      ASSERT_NE(gai_run_snippet(world.get(), 0, nullptr), GAI_OK);
      const std::string save = world.save();
      World fresh(module, def);
      for (World* loader : {&fresh, &world}) {
        ASSERT_EQ(try_load(*loader, save), GAI_OK) << filling << " in " << limit;
        EXPECT_LE(gai_world_memory(loader->get()), limit) << filling;
      }
      def.limits.memory_bytes = limit / 4;
      World small(module, def);
      EXPECT_EQ(try_load(small, save), GAI_ERROR_MEMORY) << filling << " in " << limit;
    }
  }
}

TEST(Saves, HoldNoDefaultThatNoCellHas) {
  gai_world_def def = gai_default_world_def();
  def.limits.memory_bytes = 2 << 20;
  World world = stepped(
      compiled("cell A { var huge = 0..9000000; var large = 0..60000 }\nspawn A a { huge: [], large: [] }"),
      1, def);
  EXPECT_LT(world.save().size(), 1000U);
  EXPECT_EQ(try_load(world, world.save()), GAI_OK);
}

TEST(Saves, AWorldAtItsMemoryLimitCanBeSaved) {
  gai_world_def def = gai_default_world_def();
  def.limits.memory_bytes = 1 << 20;
  const Module module = compiled("cell A { var n = 1 }", {"while true { spawn A {} }"});
  World world = stepped(module, 0, def);
  ASSERT_NE(gai_run_snippet(world.get(), 0, nullptr), GAI_OK);
  World loaded(module);
  loaded.load(world.save());
  EXPECT_EQ(loaded.hash(), world.hash());
}

}  // namespace
}  // namespace gai::test
