// The paths of the files that scripts name. Where a folder is a link, they mean what they do to the system.
#pragma once

#include <string>

namespace gai::source {

// The path of a file that `script` names as `written`. It has no `..` but at the start.
std::string path_beside(const std::string& script, const std::string& written);

// A key that is the same for every spelling of a path.
std::string identity_of(const std::string& path);

}  // namespace gai::source
