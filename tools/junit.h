// The results of `gai test`, and their conversion to the JUnit XML that CI servers read.
#pragma once

#include <string>
#include <vector>

namespace gai::tools {

struct TestResult {
  std::string name;
  unsigned line = 0;
  double seconds = 0;
  std::string failure;  // empty if it passed
};

struct SuiteResult {
  std::string file;
  std::string error;  // why its tests could not run, or empty
  std::vector<TestResult> tests;
};

std::string junit_xml(const std::vector<SuiteResult>& suites);

}  // namespace gai::tools
