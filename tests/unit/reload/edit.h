// One kind of edit to a script, and what it must do to a running world or to its save.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace gai::test {

struct Edit {
  std::string name;
  std::string script;                                         // which runs for three iterations
  std::vector<std::pair<std::string, std::string>> replaces;  // parts of it
  std::string question;  // host code for afterwards; empty if it is refused
  std::string answer;    // or the refusal
  std::string changes;
};

inline void PrintTo(const Edit& edit, std::ostream* out) {
  *out << edit.name;
}  // NOLINT(*-identifier-naming)

class Edits : public testing::TestWithParam<Edit> {};

}  // namespace gai::test
