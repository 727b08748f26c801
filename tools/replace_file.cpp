#include "tools/replace_file.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <tuple>

#include <sys/stat.h>
#include <unistd.h>

namespace gai::tools {
namespace {

bool fill_like(int file, std::string_view bytes, const struct stat& original) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  // Only a privileged user can keep another's ownership.
  std::ignore = ::fchown(file, original.st_uid, original.st_gid);
  return ::fchmod(file, original.st_mode & 07777U) == 0 && ::fsync(file) == 0;
}

}  // namespace

void replace_file(const std::string& path, std::string_view bytes) {
  const auto failure = [&](int code) {
    return std::system_error(code, std::generic_category(), "cannot write `" + path + "`");
  };
  std::error_code unresolved;
  const std::filesystem::path target = std::filesystem::canonical(path, unresolved);
  if (unresolved) throw failure(unresolved.value());
  struct stat original{};
  if (::stat(target.c_str(), &original) != 0 || ::access(target.c_str(), W_OK) != 0) throw failure(errno);
  if (!S_ISREG(original.st_mode)) throw failure(EINVAL);

  std::string temporary = (target.parent_path() / ".gai-XXXXXX").string();
  const int file = ::mkstemp(temporary.data());
  if (file < 0) throw failure(errno);
  const bool is_filled = fill_like(file, bytes, original);
  if (::close(file) != 0 || !is_filled || std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int code = errno;
    ::unlink(temporary.c_str());
    throw failure(code);
  }
}

}  // namespace gai::tools
