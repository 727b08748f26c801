// Saves of scripts with several files, loaded under other imports.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/temp_folder.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

class Imports : public testing::Test {
 protected:
  Module script(const char* name, const std::string& text, const char* question = "0") const {
    const std::string path = folder_.write(name, text);
    const gai_snippet snippet{"snippet", question};
    gai_program_def def = gai_default_program_def();
    def.path = path.c_str();
    def.snippets = &snippet;
    def.snippet_count = 1;
    return Program(def).jit(GAI_TIER_UNOPTIMISED);
  }

  static std::string answer_after_load(const Module& module, const std::string& save) {
    World world(module);
    if (gai_world_load(world.get(), save.data(), save.size()) != GAI_OK) return gai_world_error(world.get());
    return answer(world);
  }

  TempFolder folder_;
};

TEST_F(Imports, PrivateNamesDoNotDependOnOtherImports) {
  folder_.write("a/util.gai", "private global count = 1; setup { count += 10 }; fn a() = count");
  folder_.write("b/util.gai", "private global count = 2; setup { count += 1000 }; fn b() = count");
  const std::string save =
      stepped(script("game.gai", R"(import "a/util.gai"; import "b/util.gai")"), 0).save();
  EXPECT_EQ(answer_after_load(script("game.gai", R"(import "b/util.gai")", "b()"), save), "1002");
  EXPECT_EQ(answer_after_load(script("game.gai", R"(import "b/util.gai"; import "a/util.gai")", "[a(), b()]"),
                              save),
            "[11, 1002]");
  EXPECT_EQ(answer_after_load(script("tests/b.gai", R"(import "../b/util.gai")", "b()"), save), "1002");
  folder_.write("far/away", "");
  std::filesystem::create_directory_symlink("../tests", folder_.path("far/link"));
  EXPECT_EQ(answer_after_load(script("far/link/b.gai", R"(import "../b/util.gai")", "b()"), save), "1002");
}

TEST_F(Imports, ARemovedModuleTakesItsVarsWithIt) {
  folder_.write("base.gai", "cell Farmer { }; spawn Farmer fred { }");
  folder_.write("bees.gai", R"(module bees; import "base.gai"; behaviour Keeper { var stings = 1 }
                               extend cell Farmer: Keeper { var jars = 2 }; setup { fred.jars = 5 })");
  folder_.write("cows.gai",
                R"(module cows; import "base.gai"; extend cell Farmer { var milk = 3; var jars = 4 })");
  const std::string save = stepped(script("game.gai", R"(import "bees.gai")"), 0).save();
  EXPECT_THAT(answer_after_load(script("game.gai", R"(import "cows.gai")"), save),
              testing::HasSubstr("the values of `Farmer.stings` would be lost"));
  EXPECT_EQ(answer_after_load(
                script("game.gai", R"(import "cows.gai"; removed bees)", "[fred.milk, fred.jars]"), save),
            "[3, 4]");
  const char* adopted = R"(import "base.gai"; removed bees; extend cell Farmer { var jars = 0 })";
  EXPECT_EQ(answer_after_load(script("game.gai", adopted, "fred.jars"), save), "5");
}

}  // namespace
}  // namespace gai::test
