// Rewrites a file so that a crash or a full disk leaves either the old bytes or the new.
#pragma once

#include <string>
#include <string_view>

namespace gai::tools {

// The file must exist and be writable. It keeps its permissions, and a link to it stays a link. A failure
// throws.
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace gai::tools
