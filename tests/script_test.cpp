// Runs each script in tests/scripts and tests/acceptance as a test case of its own. Folders named `data` hold
// what scripts import, and are skipped.
//
// A script whose first line is `// run: ARGS` is run as `gai ARGS FILE`, and what that prints must equal the
// `//> ` lines at the script's end. Set GAI_UPDATE=1 to rewrite those lines. Any other script must have
// tests, and pass them with and without optimisation.
#include "tests/support/script.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace gai::test {
namespace {

std::vector<std::string> scripts_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string& name : find_files(source_dir() + "/tests/" + folder, ".gai")) {
    const std::string path = folder + "/" + name;
    if (path.find("/data/") == std::string::npos) paths.push_back(path);
  }
  return paths;
}

bool is_updating() {
  const char* value = std::getenv("GAI_UPDATE");
  return value != nullptr && std::string_view(value) == "1";
}

// Left to themselves, short runs never reach optimised code.
std::vector<std::string> optimised(std::vector<std::string> arguments) {
  const bool has_level =
      std::ranges::any_of(arguments, [](const std::string& word) { return word.starts_with("-O"); });
  if (!has_level && (arguments.at(0) == "run" || arguments.at(0) == "test"))
    arguments.insert(arguments.begin() + 1, "-O2");
  return arguments;
}

class Script : public testing::TestWithParam<std::string> {
 protected:
  // The script is named without a folder, so that messages are the same in every checkout.
  ProcessResult run(std::vector<std::string> arguments) const {
    const size_t slash = path_.rfind('/');
    arguments.push_back(path_.substr(slash + 1));
    return run_gai(arguments, {.folder = path_.substr(0, slash), .merge_errors = true});
  }

  std::string transcript(const std::vector<std::string>& arguments) const {
    ProcessResult result = run(arguments);
    EXPECT_LE(result.exit_code, 2) << "gai crashed or did not start on " << path_ << "\n" << result.output;
    if (!result.output.empty() && !result.output.ends_with('\n')) result.output += '\n';
    if (result.exit_code != 0) result.output += "exit " + std::to_string(result.exit_code) + "\n";
    return result.output;
  }

  void check_output(const std::vector<std::string>& arguments) const {
    if (is_updating()) {
      const std::string output = transcript(arguments);
      if (!HasFailure()) write_file(path_, with_expected_output(read_file(path_), output));
    }
    EXPECT_EQ(transcript(arguments), expected_output(read_file(path_)))
        << "in " << path_ << "\nIf the new output is right, run again with GAI_UPDATE=1.";
  }

  void check_tests(const std::vector<std::string>& arguments) const {
    const ProcessResult result = run(arguments);
    EXPECT_EQ(result.exit_code, 0) << "in " << path_ << " with `" << arguments.back() << "`\n"
                                   << result.output;
  }

  const std::string path_ = source_dir() + "/tests/" + GetParam();
};

TEST_P(Script, Passes) {
  const std::string text = read_file(path_);
  if (const auto arguments = run_arguments(text)) {
    check_output(optimised(*arguments));
    return;
  }
  ASSERT_TRUE(has_tests(text)) << path_ << " has neither a test nor a first line `// run: ARGS`";
  check_tests({"test", "-O2"});
  check_tests({"test", "-O0"});
}

std::string script_case_name(const testing::TestParamInfo<std::string>& info) {
  const size_t start = info.param.find('/') + 1;
  return case_name(info.param.substr(start, info.param.rfind('.') - start));
}

INSTANTIATE_TEST_SUITE_P(Scripts, Script, testing::ValuesIn(scripts_in("scripts")), script_case_name);
INSTANTIATE_TEST_SUITE_P(Acceptance, Script, testing::ValuesIn(scripts_in("acceptance")), script_case_name);

TEST(Examples, PassTheirTests) {
  const ProcessResult result =
      run_gai({"test", "-O2", "examples"}, {.folder = source_dir(), .merge_errors = true});
  EXPECT_EQ(result.exit_code, 0) << result.output;
}

}  // namespace
}  // namespace gai::test
