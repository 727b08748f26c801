// Runs the real `gai` in a folder of its own.
#pragma once

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {

class Command : public testing::Test {
 protected:
  ProcessResult gai(std::string_view arguments) const {
    return run_gai(split_arguments(arguments), {.folder = folder.path()});
  }

  // The output of a command that must succeed.
  std::string output_of(std::string_view arguments) const {
    const ProcessResult result = gai(arguments);
    EXPECT_EQ(result.exit_code, 0) << "gai " << arguments << "\n" << result.errors;
    return result.output;
  }

  TempFolder folder;
};

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "`" << part << "` is not in:\n" << text;
}

}  // namespace gai::test
