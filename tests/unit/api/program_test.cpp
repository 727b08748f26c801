#include <map>
#include <string>

#include <gtest/gtest.h>

#include "runtime/abi/module.h"
#include "tests/unit/api/scripts.h"

extern "C" int play_in_c();

namespace gai::test {
namespace {

TEST(C99, AGamePlays) { EXPECT_EQ(play_in_c(), 0) << "is the line that failed in c_host.c"; }

TEST(Program, GivesDiagnosticsAsDataAndAsText) {
  Program program = program_of("const speed = 1\nconst twice = sped * 2\n");
  ASSERT_EQ(program.diagnostics().size(), 1U);
  const gai_diagnostic& diagnostic = program.diagnostics()[0];
  EXPECT_EQ(diagnostic.severity, GAI_SEVERITY_ERROR);
  EXPECT_STREQ(diagnostic.location.file, "test.gai");
  EXPECT_EQ(diagnostic.location.line, 2U);
  EXPECT_EQ(diagnostic.location.column, 15U);
  EXPECT_EQ(diagnostic.location.end - diagnostic.location.begin, 4U);
  ASSERT_EQ(diagnostic.hint_count, 1U);
  EXPECT_STREQ(diagnostic.hints[0], "did you mean `speed`?");
  EXPECT_TRUE(program.report().starts_with("test.gai:2:15: error: "));
  EXPECT_EQ(program.render(diagnostic), program.report());
}

TEST(Program, WithErrorsGivesNoCode) {
  const Program program = program_of("const a = b");
  gai_module* module = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_program_jit(program.get(), GAI_TIER_OPTIMISED, &module, &error), GAI_ERROR_SCRIPT);
  EXPECT_EQ(module, nullptr);
  EXPECT_TRUE(std::string(error.message).starts_with("test.gai:1:11: error: "));
}

TEST(Program, ReadsAllFilesThroughTheLoader) {
  std::map<std::string, std::string> files = {{"pak/main.gai", "import \"rules.gai\"\nglobal gold = START"},
                                              {"pak/rules.gai", "const START = 12"}};
  gai_program_def def = gai_default_program_def();
  def.path = "pak/main.gai";
  def.loader.user = &files;
  def.loader.load = [](void* user, const char* path) -> gai_file {
    const auto& pak = *static_cast<std::map<std::string, std::string>*>(user);
    const auto file = pak.find(path);
    if (file == pak.end()) return {.error = "it is not in the pak"};
    return {file->second.data(), file->second.size()};
  };
  const Module module = Program(def).jit(GAI_TIER_UNOPTIMISED);
  EXPECT_EQ(started(module).read<int32_t>(module.global("gold")), 12);

  files.erase("pak/rules.gai");
  EXPECT_NE(Program(def).report().find("it is not in the pak"), std::string::npos);
}

TEST(Program, AMissingFileIsNotAScriptError) {
  gai_module* module = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_compile_file("no/such.gai", &module, &error), GAI_ERROR_FILE);
  EXPECT_STREQ(error.message, "cannot read `no/such.gai`: No such file or directory");
}

TEST(Program, RefusesADefinitionThatIsNotFromTheDefaults) {
  const gai_program_def def = {.text = ""};
  gai_program* program = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_program_create(&def, &program, &error), GAI_ERROR_ARGUMENT);
  EXPECT_STREQ(error.message, "the definition does not come from gai_default_program_def()");
}

TEST(Module, RefusesAnotherAbiVersionAndReleasesIt) {
  const abi::Module table{.version = abi::kVersion + 1};
  int releases = 0;
  gai_module_def def = gai_default_module_def();
  def.table = reinterpret_cast<const gai_table*>(&table);
  def.release = [](void* count) { ++*static_cast<int*>(count); };
  def.user = &releases;
  gai_module* module = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_module_create(&def, &module, &error), GAI_ERROR_VERSION);
  EXPECT_NE(std::string(error.message).find("build it again"), std::string::npos);
  EXPECT_EQ(releases, 1);
}

TEST(Module, DescribesItsScript) {
  const Module module = module_of(R"(
    enum Mood { calm, angry }
    struct Tree { age: int, children: [Tree] }
    behaviour Mortal { var health: percent = 100 }
    cell Guard: Mortal { var mood: Mood; var family: Tree? = none; lazy hurt = health < 50; result alarm = hurt }
    extern fn sees(a: point, b: Guard?) -> bool = true
    extern graph nav
    test "first" { expect true })");
  const gai_schema& schema = module.schema();
  ASSERT_EQ(schema.cell_type_count, 1U);
  const gai_cell_type_info& guard = schema.cell_types[0];
  EXPECT_STREQ(guard.behaviours[0], "Mortal");
  std::string members;
  for (const gai_member_info& member : Items(guard.members, guard.member_count)) {
    members += std::string(member.name) + ":" + member.type->name + (member.required ? "! " : " ");
  }
  EXPECT_EQ(members, "health:percent mood:Mood! family:Tree? alarm:bool hurt:bool ");
  EXPECT_STREQ(guard.members[1].type->cases[1], "angry");
  const gai_type* tree = guard.members[2].type->element;
  EXPECT_EQ(tree->fields[1].type->element, tree);
  EXPECT_STREQ(schema.externs[0].signature, "(point, Guard?) -> bool");
  EXPECT_TRUE(schema.graphs[0].is_extern);
  ASSERT_EQ(schema.test_count, 1U);
  EXPECT_EQ(schema.tests[0].location.line, 8U);
}

TEST(Module, ALookUpChecksTheNameAndTheType) {
  const Module module = module_of("cell Guard { var marks: [string: int] = [:] }");
  gai_member member;
  gai_error_info error;
  EXPECT_EQ(gai_find_member(module.get(), "Guard", "marks", "[string:int] ", &member, &error), GAI_OK);
  EXPECT_EQ(gai_find_member(module.get(), "Guard", "marks", "[string", &member, &error),
            GAI_ERROR_WRONG_TYPE);
  EXPECT_STREQ(error.message, "the script declares `marks` as `[string: int]`, not `[string`");
  EXPECT_EQ(member.id, 0U);
  EXPECT_EQ(gai_find_member(module.get(), "Guard", "mark", nullptr, &member, &error), GAI_ERROR_NOT_FOUND);
  EXPECT_EQ(gai_find_member(module.get(), "Thief", "marks", nullptr, &member, &error), GAI_ERROR_NOT_FOUND);
}

TEST(Module, AHandleHoldsInAnEditedScriptUnlessItsTypeChanged) {
  const Module before = module_of("struct P { a: int }\ncell G { var n = 1; var p = P { a: 1 } }");
  const Module after =
      module_of("struct P { a: float }\ncell G { var m = 0; var p = P { a: 1 }; var n = 7 }\nspawn G g {}");
  World world = started(after);
  EXPECT_EQ(world.read<int32_t>(world.cell("g"), before.member("G", "n")), 7);
  int32_t p = 0;
  EXPECT_EQ(gai_get(world.get(), world.cell("g"), before.member("G", "p", "P; struct P { a: int }"),
                    GAI_STRUCT, &p, sizeof p),
            GAI_ERROR_NOT_FOUND);
}

}  // namespace
}  // namespace gai::test
