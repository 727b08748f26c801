// Compiles the GAI code in README.md and docs/, one block at a time, and runs the tests in it.
//
// A block that opens with ```gai must compile, and one that opens with ```gai error must not. Any block with
// `file=NAME` on its opening line is saved under that name, for the blocks of its page to import or load.
#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/script.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

struct CodeBlock {
  size_t line = 0;
  std::vector<std::string> marks;  // The words after the opening fence.
  std::string text;

  bool is_marked(std::string_view mark) const { return std::count(marks.begin(), marks.end(), mark) > 0; }

  std::string file_name() const {
    constexpr std::string_view kFileMark = "file=";
    for (const std::string& mark : marks) {
      if (mark.starts_with(kFileMark)) return mark.substr(kFileMark.size());
    }
    return "line_" + std::to_string(line) + ".gai";
  }
};

std::vector<CodeBlock> code_blocks(std::string_view page) {
  constexpr std::string_view kFence = "```";
  std::vector<CodeBlock> blocks;
  bool inside = false;
  size_t number = 0;
  for (const std::string& line : split_lines(page)) {
    ++number;
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    if (std::string_view(line).substr(indent).starts_with(kFence)) {
      inside = !inside;
      if (inside)
        blocks.push_back({.line = number, .marks = split_arguments(line.substr(indent + kFence.size()))});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

std::vector<std::string> pages() {
  std::vector<std::string> paths{"README.md"};
  for (const std::string& name : find_files(source_dir() + "/docs", ".md")) paths.push_back("docs/" + name);
  return paths;
}

class Page : public testing::TestWithParam<std::string> {};

TEST_P(Page, HasCodeThatWorks) {
  const std::vector<CodeBlock> blocks = code_blocks(read_file(source_dir() + "/" + GetParam()));
  const TempFolder folder;
  for (const CodeBlock& block : blocks) folder.write(block.file_name(), block.text);

  for (const CodeBlock& block : blocks) {
    if (!block.is_marked("gai")) continue;
    // A page may show several versions of one file.
    folder.write(block.file_name(), block.text);
    const bool is_wrong = block.is_marked("error");
    const char* command = has_tests(block.text) && !is_wrong ? "test" : "check";
    const ProcessResult result =
        run_gai({command, block.file_name()}, {.folder = folder.path(), .merge_errors = true});
    EXPECT_EQ(result.exit_code, is_wrong ? 1 : 0) << GetParam() << ":" << block.line << "\n" << result.output;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()),
                         [](const auto& page) { return case_name(page.param); });

}  // namespace
}  // namespace gai::test
