// Checks a script whose files are in memory.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/check.h"

namespace gai::check {

struct Input {
  std::string script;
  std::map<std::string, std::string> files{};
  std::vector<std::string> snippets{};
  std::vector<Variable> variables{};  // for every snippet
  std::vector<std::string> amendments{};
  bool with_tests = true;
};

class Checked {
 public:
  explicit Checked(const Input& input);
  explicit Checked(const std::string& script) : Checked(Input{script}) {}

  const Program& program() const { return *program_; }
  // The names of the diagnostics, with spaces between them.
  std::string problems() const;
  // The diagnostics as a user sees them.
  std::string messages() const;
  // A tree as `(op detail operand...)`, for the ops that tests look at.
  std::string show(const Expr* code) const;

  template <typename Items>
  static const auto& find(const Items& items, std::string_view name) {
    for (const auto& item : items) {
      if (item.name == name) return item;
    }
    throw std::out_of_range("nothing is named " + std::string(name));
  }

  source::Sources sources;
  Index index;

 private:
  source::Diagnostics diagnostics_;
  std::unique_ptr<Program> program_;
};

// The type of a host expression, or the problems with it.
std::string type_of(const std::string& expression, const std::string& script = {});
std::string problems_of(const std::string& script);

}  // namespace gai::check
