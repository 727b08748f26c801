// Modules and private names: which namespace each file's declarations go to, and what saves, the API and
// messages call them.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Gives the file its scope, in the module that its first declaration names.
void declare_file(Context& cx, const ast::File& file);

// A declaration at the top of a file, once it has a place in the program's tables.
struct TopLevelName {
  const ast::Name* name = nullptr;
  bool is_private = false;
  Symbol symbol{};  // Broken for a `removed`
  bool is_removed = false;
};

// Gives each declaration the name that is its own in the whole program: `bees.Hive` in a module,
// `farm.crops.count` if it is private to farm/crops.gai, and `std.Body` if the script hides it. Former names
// and `removed` names are spelled out in the same way.
void qualify_names(Context& cx, const std::vector<TopLevelName>& declarations);

}  // namespace gai::check
