// Tab completion at the prompt. The typed code is put into a copy of the script, where the language server's
// completion can see it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gai::tools::repl {

// All that a prompt can name.
struct Scope {
  std::string file;          // the script's, or empty
  std::string declarations;  // made at the prompt
  std::string variables;     // as `let` statements
  std::vector<std::string> cell_types;
};

struct Candidates {
  std::vector<std::string> words;  // sorted
  size_t typed = 0;                // the bytes of each that are there already
};

// `typed` is the entry up to the cursor.
Candidates complete(const Scope& scope, std::string_view typed);

}  // namespace gai::tools::repl
