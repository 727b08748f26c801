// The typed C# of a script: its types, a struct for each cell type, and a class for what belongs to the
// world. It builds on the library in bindings/csharp.
#pragma once

#include <string>

#include "gai/gai.hpp"

namespace gai::tools {

// The namespace is `name` in C#'s style, with "Script" after it.
std::string csharp_source(const Module& module, const std::string& name);

}  // namespace gai::tools
