#include "compiler/source/paths.h"

#include <filesystem>
#include <system_error>

namespace gai::source {

std::string path_beside(const std::string& script, const std::string& written) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(script).parent_path();
  const fs::path relative = fs::path(written).lexically_normal();
  std::string plain = (folder / relative).lexically_normal().generic_string();
  if (relative.empty() || *relative.begin() != "..") return plain;

  // The parent of a linked folder is that of its target. A folder that is not on the disk is a loader's own.
  std::error_code failure;
  const fs::path real = (fs::canonical(folder, failure) / relative).lexically_normal();
  if (failure || identity_of(plain) == identity_of(real.string())) return plain;
  // A relative path stays one, as it ends up in the messages of a shipped game.
  const fs::path here = folder.is_relative() ? fs::current_path(failure) : fs::path();
  return real.lexically_proximate(here).generic_string();
}

std::string identity_of(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return (failure ? fs::path(path) : resolved).lexically_normal().generic_string();
}

}  // namespace gai::source
