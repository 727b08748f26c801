#include "tools/junit.h"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "compiler/source/unicode.h"

namespace gai::tools {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const source::Character character = source::decode_utf8(text);
    const char32_t code = character.code;
    // XML has no way to write these.
    const bool is_barred = (code < ' ' && code != '\n' && code != '\t') || code == 0xFFFE || code == 0xFFFF;
    switch (code) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += character.valid && !is_barred ? text.substr(0, character.size) : "?";
    }
    text.remove_prefix(character.size);
  }
  return escaped;
}

// `trouble` is the element that holds the test's failure, if it has one.
std::string xml_case(const std::string& file, const TestResult& test, std::string_view trouble) {
  const std::string opening =
      fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.3f}")",
                  xml_text(test.name), xml_text(file), test.line, test.seconds);
  if (test.failure.empty()) return opening + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening, trouble,
                     xml_text(test.failure.substr(0, test.failure.find('\n'))), xml_text(test.failure));
}

}  // namespace

std::string junit_xml(const std::vector<SuiteResult>& suites) {
  std::string body;
  size_t all_tests = 0;
  size_t all_failures = 0;
  size_t all_errors = 0;
  for (const SuiteResult& suite : suites) {
    const size_t errors = suite.error.empty() ? 0 : 1;
    const size_t tests = suite.tests.size() + errors;
    const auto failures = static_cast<size_t>(
        std::ranges::count_if(suite.tests, [](const TestResult& test) { return !test.failure.empty(); }));
    body += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                        xml_text(suite.file), tests, failures, errors);
    if (errors != 0) body += xml_case(suite.file, {.name = "compiles", .failure = suite.error}, "error");
    for (const TestResult& test : suite.tests) body += xml_case(suite.file, test, "failure");
    body += "  </testsuite>\n";
    all_tests += tests;
    all_failures += failures;
    all_errors += errors;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"{}\" failures=\"{}\" "
      "errors=\"{}\">\n{}"
      "</testsuites>\n",
      all_tests, all_failures, all_errors, body);
}

}  // namespace gai::tools
