// Reads the root file and all that it imports, each file once.
#pragma once

#include <deque>

#include "compiler/check/check.h"
#include "compiler/check/context.h"

namespace gai::check {

struct Modules {
  std::deque<ast::File> files;  // each after those that it imports
  std::optional<source::FileId> root;
};

// The imports of `amendments` are followed too.
Modules load_modules(Context& cx, const Request& request, const std::vector<const ast::File*>& amendments);

// A path that a script wrote, as the loader takes it.
std::string path_from(const Context& cx, source::FileId script, const std::string& path);
// The bytes of a map or a data file whose path is written at `where`. Nothing after an error.
std::optional<std::string> load_beside(Context& cx, const std::string& path, Span where);

}  // namespace gai::check
