// `gai fmt` on real files.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using namespace std::string_literals;

TEST(FmtCommand, CheckListsWhatWouldChangeAndWritesNothing) {
  const TempFolder folder;
  const std::string messy = folder.write("deep/a.gai", "const A=1");
  folder.write("b.gai", "const B = 1\n");
  const ProcessResult result = run_gai({"fmt", "--check", folder.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.output, messy + "\n");
  EXPECT_EQ(folder.read("deep/a.gai"), "const A=1");

  EXPECT_EQ(run_gai({"fmt", folder.path()}).exit_code, 0);
  EXPECT_EQ(folder.read("deep/a.gai"), "const A = 1\n");
  EXPECT_EQ(run_gai({"fmt", "--check", folder.path()}).exit_code, 0);
}

TEST(FmtCommand, LeavesABrokenFileAndGoesOn) {
  const TempFolder folder;
  const ProcessResult result = run_gai({"fmt", folder.write("a.gai", "const A=("), folder.path("gone.gai"),
                                        folder.write("b.gai", "const B=1")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.errors, HasSubstr("a.gai:1:"));
  EXPECT_THAT(result.errors, HasSubstr("gone.gai"));
  EXPECT_EQ(folder.read("a.gai"), "const A=(");
  EXPECT_EQ(folder.read("b.gai"), "const B = 1\n");
  EXPECT_EQ(run_gai({"fmt"}).exit_code, 2);
}

TEST(FmtCommand, KeepsPermissionsAndLinks) {
  const TempFolder folder;
  const std::string file = folder.write("a.gai", "const A=1");
  const fs::perms permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(file, permissions);
  fs::create_symlink(file, folder.path("link.gai"));
  EXPECT_EQ(run_gai({"fmt", folder.path("link.gai")}).exit_code, 0);
  EXPECT_EQ(folder.read("a.gai"), "const A = 1\n");
  EXPECT_TRUE(fs::is_symlink(folder.path("link.gai")));
  EXPECT_EQ(fs::status(file).permissions(), permissions);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(FmtCommand, KeepsTheEncodingAndLineEnds) {
  const auto through = [](const std::string& bytes) {
    return run_gai({"fmt", "-"}, {.input = bytes}).output;
  };
  EXPECT_EQ(through("\xEF\xBB\xBF const A=1\r\nconst B=2\n"),
            "\xEF\xBB\xBF"s + "const A = 1\r\nconst B = 2\r\n");
  EXPECT_EQ(through("\xFF\xFE \0/\0/\0\x3D\xD8\x00\xDE\r\0\n\0"s), "\xFF\xFE/\0/\0\x3D\xD8\x00\xDE\r\0\n\0"s);
  EXPECT_EQ(through("\xFE\xFF\0 \0/\0/"s), "\xFE\xFF\0/\0/\0\n"s);
}

TEST(FmtCommand, RefusesEndlessNesting) {
  const ProcessResult result = run_gai({"fmt", "-"}, {.input = "const A = " + std::string(100'000, '(')});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.output, "");
}

}  // namespace
}  // namespace gai::test
