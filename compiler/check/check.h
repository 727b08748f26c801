// The entry point of the checker. It reads a script and all that it imports, resolves names, infers types,
// applies the rules about the whole program, and returns the typed program that the later stages work on.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "compiler/check/index.h"
#include "compiler/check/program.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"

namespace gai::check {

// A local that an earlier snippet left behind. It is left out if the script no longer has its type.
struct Variable {
  std::string name;
  std::string type;  // as `type_name` writes it, because types do not outlive their program
  bool is_mutable = false;
};

// Host code beside the script, for `--eval` and the REPL.
struct Snippet {
  source::FileId text{};
  std::vector<Variable> variables{};
};

struct Request {
  // A path for the loader, or text that is in the sources already.
  std::variant<std::string, source::FileId> root;
  // Each becomes an entry, in order and after all others. They change no id of what the script declares.
  std::vector<Snippet> snippets{};
  // Text typed at a prompt. Its declarations join the script's and replace earlier ones of the same name;
  // its statements count only if it is a snippet too. No other snippet may declare anything.
  std::vector<source::FileId> amendments{};
  bool with_tests = false;
};

// Returns null after an error. If an index is asked for, the program is returned even then, because the index
// points at its types, but it must not be compiled. Deeply nested input needs a large stack.
std::unique_ptr<Program> check(source::Sources& sources, const source::Loader& loader, const Request& request,
                               source::Diagnostics& diagnostics, Index* index = nullptr);

}  // namespace gai::check
