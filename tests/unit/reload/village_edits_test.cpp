// The scripts in tests/fixtures/edits, each after 1,000 iterations of before.gai: through a reload, through a
// load, and through the load of a version 1 save.
#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

using testing::HasSubstr;

std::string path_of_edit(const std::string& name) { return source_dir() + "/tests/fixtures/edits/" + name; }

enum class Way : uint8_t { Reload, Load, LoadVersion1 };

class VillageEdits : public testing::TestWithParam<Way> {
 protected:
  gai_status change_to(const std::string& text, const std::string& question) {
    const Module module = compiled(text, {question});
    if (GetParam() == Way::Reload) return gai_world_reload(world_.get(), module.get());
    const std::string save =
        GetParam() == Way::Load ? world_.save() : read_file(path_of_edit("version-1.sav"));
    world_ = World(module);
    return gai_world_load(world_.get(), save.data(), save.size());
  }

  static std::string script(const char* name) { return read_file(path_of_edit(name)); }

  World world_ = stepped(compiled(script("before.gai")), 1000);
};

constexpr const char* kIsHungerRight =
    "step(600); all(Villager).all(v => v.hunger >= 158 && v.hunger <= 161)";

TEST_P(VillageEdits, AForgottenWasIsRefused) {
  EXPECT_EQ(change_to(script("forgot_was.gai"), "1"), GAI_ERROR_MISMATCH);
  EXPECT_THAT(gai_world_error(world_.get()),
              testing::AllOf(HasSubstr("51 cells"), HasSubstr("`cell Peasant was Villager`"),
                             HasSubstr("`removed Villager`")));
}

TEST_P(VillageEdits, ARemovedTypeLosesItsCells) {
  ASSERT_EQ(change_to(script("removed.gai"), "all(Cell).len()"), GAI_OK);
  EXPECT_EQ(answer(world_), "0");
}

TEST_P(VillageEdits, RenamesKeepEverything) {
  ASSERT_EQ(change_to(script("renamed.gai"),
                      "[all(Cell).len(), all(Peasant).count(p => p.faction == Side.wildlife), chief.life]"),
            GAI_OK);
  EXPECT_EQ(answer(world_), "[51, 51, 90]");
}

// A version 1 save does not have the old defaults.
TEST_P(VillageEdits, ANewDefaultReachesLivingCells) {
  ASSERT_EQ(change_to(script("retuned.gai"), "[all(Villager).count(v => v.sight == 50), int(elder.sight)]"),
            GAI_OK);
  EXPECT_EQ(answer(world_), GetParam() == Way::LoadVersion1 ? "[0, 12]" : "[50, 12]");
}

TEST_P(VillageEdits, TheBlockThatIsLeftKeepsItsOwnTimer) {
  ASSERT_EQ(change_to(script("retuned.gai"), kIsHungerRight), GAI_OK);
  EXPECT_EQ(answer(world_), "true");
}

TEST_P(VillageEdits, BlocksThatChangePlacesKeepTheirTimers) {
  const std::string daily = "update every 600s { next days += 1 }";
  const std::string swapped = replaced(replaced(script("before.gai"), daily, ""), "dt }", "dt }\n" + daily);
  ASSERT_EQ(change_to(swapped, kIsHungerRight), GAI_OK);
  EXPECT_EQ(changes_of(world_), "");
  EXPECT_EQ(answer(world_), "true");
}

TEST_P(VillageEdits, NoEditChangesNothing) {
  const uint64_t hash = world_.hash();
  ASSERT_EQ(change_to(script("before.gai") + " ", "1"), GAI_OK);
  EXPECT_EQ(changes_of(world_), "");
  EXPECT_EQ(world_.hash(), hash);
}

INSTANTIATE_TEST_SUITE_P(Ways, VillageEdits, testing::Values(Way::Reload, Way::Load, Way::LoadVersion1));

TEST(LoadCommand, ShowsChangesAndRefusalsAsJsonAndKeepsARefusedSave) {
  const TempFolder folder;
  const std::string before = read_file(path_of_edit("version-1.sav"));
  const std::string save = folder.write("slot.sav", before);
  const auto run = [&](const char* script) {
    return run_gai(
        {"run", path_of_edit(script), "-O0", "--steps", "0", "--load", save, "--save", save, "--json"});
  };
  const ProcessResult refused = run("forgot_was.gai");
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.output, testing::AllOf(HasSubstr("\"error\""), HasSubstr("51 cells would be lost")));
  EXPECT_TRUE(read_file(save) == before);

  const ProcessResult renamed = run("renamed.gai");
  EXPECT_EQ(renamed.exit_code, 0);
  EXPECT_THAT(renamed.output,
              HasSubstr(R"({"kind": "renamed", "name": "Peasant", "message": "`Peasant` was `Villager`"})"));
}

}  // namespace
}  // namespace gai::test
