// One entry typed at a console's prompt. An entry may mix declarations, which amend the script, with
// statements, which run once, so it is split into those parts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gai::driver {

struct Line {
  struct Declaration {
    std::string name;  // empty for an import
    uint32_t begin = 0;
    uint32_t end = 0;
    bool is_plain_function = false;
  };

  // Removes the declaration of that name, and moves no other text. Tells whether there was one.
  bool erase(std::string_view declared);

  std::string name;
  std::string text;
  std::vector<Declaration> declarations{};
  bool has_statements = false;
};

// Errors are left for the checker to report. A `setup` block or a test becomes a plain block, which runs at
// once.
Line read_line(std::string name, std::string_view text);

// The names that a script's file declares.
// Of a file other than the root, only the names that all files share.
std::vector<std::string> names_declared_in(std::string_view text, bool is_root);

}  // namespace gai::driver
