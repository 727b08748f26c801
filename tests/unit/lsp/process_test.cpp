// `gai lsp` as a process, with a real disk and a real editor.
#include "tests/support/process.h"

#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/paths.h"
#include "tests/support/temp_folder.h"
#include "tools/lsp/framing.h"

namespace gai::test {
namespace {

using testing::HasSubstr;
using tools::lsp::framed;

TEST(LspProcess, ServesNeovim) {
  const TempFolder folder;
  folder.write("my lib.gai", "// Doubles.\nfn twice(x: int) = x * 2\n");
  folder.write("main.gai", "import \"my lib.gai\"\nsetup{print(\"é😀\",twise(2))}\n");
  std::filesystem::create_symlink(gai_executable(), folder.path("gai"));
  const ProcessResult result = run_process(
      {"nvim", "--headless", "-n", "-i", "NONE", "-u", source_dir() + "/editors/neovim/gai.lua", "-c",
       "let $PATH = getcwd() . ':' . $PATH", "-S", source_dir() + "/tests/unit/lsp/neovim_session.lua"},
      {.folder = folder.path(),
       .environment = {"XDG_CACHE_HOME=" + folder.path(), "XDG_STATE_HOME=" + folder.path()}});
  ASSERT_EQ(result.output, "ok") << result.errors;
  EXPECT_EQ(folder.read("main.gai"), "import \"my lib.gai\"\nsetup { print(\"é😀\", doubled(2)) }\n");
  EXPECT_EQ(folder.read("my lib.gai"), "// Doubles.\nfn doubled(x: int) = x * 2\n");
}

TEST(LspProcess, ExitsWithZeroOnlyAfterShutdown) {
  const std::string initialize = framed(R"({"id":1,"method":"initialize","params":{}})");
  const std::string shutdown = framed(R"({"id":2,"method":"shutdown"})");
  const std::string exit = framed(R"({"method":"exit"})");
  EXPECT_EQ(
      run_gai({"lsp", "--stdio", "--clientProcessId=1"}, {.input = initialize + shutdown + exit}).exit_code,
      0);
  EXPECT_EQ(run_gai({"lsp"}, {.input = initialize + exit}).exit_code, 1);
  EXPECT_EQ(run_gai({"lsp"}, {.input = initialize + "Content-Length: 9\r\n\r\n{"}).exit_code, 1);
}

TEST(LspProcess, UnpacksTheStandardLibraryAndImportsOnlyPlainFiles) {
  const TempFolder folder;
  const std::string document = R"({"textDocument":{"uri":"file://)" + folder.path("a.gai") + "\"";
  const std::string input = framed(R"({"id":1,"method":"initialize","params":{}})") +
                            framed(R"({"method":"textDocument/didOpen","params":)" + document +
                                   R"(,"text":"lazy a = linear(1)\nimport \"/dev/null\""}}})") +
                            framed(R"({"id":2,"method":"textDocument/definition","params":)" + document +
                                   R"(},"position":{"line":0,"character":10}}})");
  const std::string output =
      run_gai({"lsp"}, {.input = input, .environment = {"XDG_CACHE_HOME=" + folder.path()}}).output;
  EXPECT_THAT(output, HasSubstr("Not a regular file"));
  const size_t begin = output.find(folder.path("gai/"));
  ASSERT_NE(begin, std::string::npos) << output;
  const std::string path = output.substr(begin, output.find('"', begin) - begin);
  EXPECT_THAT(folder.read(path.substr(folder.path().size() + 1)), HasSubstr("fn linear("));
}

}  // namespace
}  // namespace gai::test
