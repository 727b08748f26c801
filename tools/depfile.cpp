#include "tools/depfile.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

namespace gai::tools {
namespace {

namespace fs = std::filesystem;

enum class Role : uint8_t { Target, Prerequisite };

// Make takes `=` for an assignment and `%` for a pattern, and Ninja reads none of its escapes for them.
bool depends_on_syntax(char letter) { return letter == '=' || letter == '%'; }

bool has_no_escape(char letter) {
  return letter == ';' || letter == '|' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
}

bool can_spell(const std::string& path, DepfileSyntax syntax) {
  return std::ranges::none_of(path, has_no_escape) &&
         (syntax != DepfileSyntax::Common || std::ranges::none_of(path, depends_on_syntax));
}

std::string escaped(const std::string& path, DepfileSyntax syntax, Role role) {
  if (!can_spell(path, syntax)) {
    throw UsageError(fmt::format("--depfile: a rule cannot name `{}`, as {}", path,
                                 std::ranges::any_of(path, has_no_escape)
                                     ? "it has a `;`, `|`, `\\` or control character"
                                     : "Make and Ninja spell `=` and `%` differently. Add `--depfile-syntax "
                                       "make`, or `ninja` for Ninja and CMake"));
  }
  const bool is_for_make = syntax == DepfileSyntax::Make;
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
    if (letter == '%' && is_for_make && role == Role::Target) text += '\\';
    if (letter == '$') text += '$';
    // Make looks for an assignment before it expands a line.
    text += letter == '=' && is_for_make ? "$(strip =)" : std::string(1, letter);
  }
  return text;
}

}  // namespace

gai_loader Depfile::loader() {
  return {[](void* self, const char* path) { return static_cast<Depfile*>(self)->load(path); }, this};
}

gai_file Depfile::load(const char* path) {
  latest_ = folder_.empty() ? source::read_file(path) : source::read_file_within(folder_, path);
  if (!latest_.bytes) return {.error = latest_.error.c_str()};
  paths_.insert(fs::absolute(path).generic_string());
  return {latest_.bytes->data(), latest_.bytes->size()};
}

std::string Depfile::rule_for(const std::string& output, DepfileSyntax syntax) const {
  // A build system that names the output by a relative path has this working folder, whose own name can then
  // be left out.
  const bool may_be_relative = fs::path(output).is_relative();
  std::string rule = escaped(output, syntax, Role::Target) + ":";
  // With an empty rule for a file, Make builds again when that file is gone, where it would otherwise stop.
  std::string empty_rules;
  for (std::string path : paths_) {
    if (may_be_relative && !can_spell(path, syntax))
      path = fs::path(path).lexically_proximate(fs::current_path()).generic_string();
    rule += " \\\n  " + escaped(path, syntax, Role::Prerequisite);
    empty_rules += escaped(path, syntax, Role::Target) + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace gai::tools
